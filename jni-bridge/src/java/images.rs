//! The native methods of `Image`. Each opens the bytes anew, which is cheap, so that Java has nothing to close.

use super::{native, to_java, unsigned};
use crate::{Error, Result};
use jni::Env;
use jni::objects::{JByteArray, JObject, JString};
use jni::sys::jint;
use kernel_image::{Kernel, StoredImage, Variant};

native!(fn Image.resourceNameOf(env, holder: JString<'a>) -> JString<'a> {
    let name = kernel_image::resource_name(&holder.try_to_string(env)?);
    Ok(env.new_string(name)?)
});

native!(fn Image.migratedResourceNameOf(env, holder: JString<'a>) -> JString<'a> {
    let name = kernel_image::migrated_resource_name(&holder.try_to_string(env)?);
    Ok(env.new_string(name)?)
});

native!(fn Image.contentsOf(env, image: JByteArray<'a>) -> JObject<'a> {
    let bytes = env.convert_byte_array(image)?;
    to_java(env, StoredImage::open(&bytes)?.contents())
});

native!(fn Image.kernelOf(env, image: JByteArray<'a>, kernel: jint) -> JObject<'a> {
    let kernel = read_kernel(env, &image, kernel)?;
    to_java(env, &kernel)
});

native!(fn Image.tracesOf(env, image: JByteArray<'a>, kernel: jint, variant: jint) -> JObject<'a> {
    let variant = read_variant(env, &image, kernel, variant)?;
    to_java(env, &variant.traces)
});

pub fn read_variant(env: &Env, image: &JByteArray, kernel: jint, variant: jint) -> Result<Variant> {
    let found = read_kernel(env, image, kernel)?.variants.into_iter().nth(unsigned(variant)?);
    found.ok_or_else(|| Error::Misuse(format!("the kernel has no variant {variant}")))
}

/// The best variant of each other kernel in the image. A `Kernel` is there twice, and is seldom launched both ways.
pub fn siblings(env: &Env, image: &JByteArray, of: &Variant) -> Result<Vec<Variant>> {
    let image = kernel_image::Image::from_bytes(&env.convert_byte_array(image)?)?;
    let best = image.kernels.into_iter().filter_map(|kernel| kernel.variants.into_iter().next());
    Ok(best.filter(|variant| variant.entry != of.entry).collect())
}

fn read_kernel(env: &Env, image: &JByteArray, kernel: jint) -> Result<Kernel> {
    Ok(StoredImage::open(&env.convert_byte_array(image)?)?.kernel(unsigned(kernel)?)?)
}
