//! The native methods of `Image`. Each opens the bytes anew, which is cheap, so that Java has nothing to close.

use super::{native, to_java, unsigned};
use crate::{Error, Result};
use jni::objects::{JByteArray, JObject, JString};
use jni::sys::jint;
use jni::{Env, jni_sig, jni_str};
use kernel_image::{Kernel, StoredImage, Variant};

native!(fn NativeLibrary.resourceName(env, _, holder: JString<'a>) -> JString<'a> {
    let name = kernel_image::resource_name(&holder.try_to_string(env)?);
    Ok(env.new_string(name)?)
});

native!(fn NativeLibrary.migratedResourceName(env, _, holder: JString<'a>) -> JString<'a> {
    let name = kernel_image::migrated_resource_name(&holder.try_to_string(env)?);
    Ok(env.new_string(name)?)
});

native!(fn Image.contents(env, this) -> JObject<'a> {
    let bytes = bytes(env, &this)?;
    to_java(env, StoredImage::open(&bytes)?.contents())
});

native!(fn Image.kernel(env, this, kernel: jint) -> JObject<'a> {
    let kernel = read_kernel(&bytes(env, &this)?, kernel)?;
    to_java(env, &kernel)
});

native!(fn Image.traces(env, this, kernel: jint, variant: jint) -> JObject<'a> {
    let variant = read_variant(&bytes(env, &this)?, kernel, variant)?;
    to_java(env, &variant.traces)
});

pub fn bytes(env: &mut Env, image: &JObject) -> Result<Vec<u8>> {
    let array = env.get_field(image, jni_str!("bytes"), jni_sig!("[B"))?.l()?;
    let array = env.cast_local::<JByteArray>(array)?;
    Ok(env.convert_byte_array(array)?)
}

pub fn read_variant(image: &[u8], kernel: jint, variant: jint) -> Result<Variant> {
    let found = read_kernel(image, kernel)?.variants.into_iter().nth(unsigned(variant)?);
    found.ok_or_else(|| Error::Misuse(format!("the kernel has no variant {variant}")))
}

/// The best variant of each other kernel in the image. A `Kernel` is there twice, and is seldom launched both ways.
pub fn siblings(image: &[u8], of: &Variant) -> Result<Vec<Variant>> {
    let image = kernel_image::Image::from_bytes(image)?;
    let best = image.kernels.into_iter().filter_map(|kernel| kernel.variants.into_iter().next());
    Ok(best.filter(|variant| variant.entry != of.entry).collect())
}

fn read_kernel(image: &[u8], kernel: jint) -> Result<Kernel> {
    Ok(StoredImage::open(image)?.kernel(unsigned(kernel)?)?)
}
