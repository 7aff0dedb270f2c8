//! The native methods of `Classes`. A list of members is one text with dots between, since no member has a dot.

use super::{native, to_java, unsigned};
use crate::{Error, Result, jvmti};
use class_file::{ClassFile, LoadedMember};
use jni::Env;
use jni::objects::{JByteArray, JClass, JIntArray, JObject, JObjectArray, JString};
use jni::sys::jint;
use kernel_image::abi;

native!(fn Classes.fingerprintsOfFile(
    env, _, file: JByteArray<'a>, members: JString<'a>, methods: JString<'a>,
) -> JObject<'a> {
    let (members, methods) = (list(env, &members)?, list(env, &methods)?);
    let class = ClassFile::parse(&env.convert_byte_array(file)?);
    to_java(env, &class.and_then(|class| class.fingerprints(&members, &methods)).ok())
});

native!(fn Classes.fingerprintsOfLoaded(
    env, _, class: JClass<'a>, members: JString<'a>, methods: JString<'a>,
) -> JObject<'a> {
    let (members, methods) = (list(env, &members)?, list(env, &methods)?);
    let class = jvmti::classes::read(env, &class, &methods)?;
    let found = class.map(|class| class.into_class_file()?.fingerprints(&members, &methods));
    to_java(env, &found.transpose().map_err(Error::ClassFile)?)
});

native!(fn Classes.fields(env, _, class: JClass<'a>) -> JObject<'a> {
    let class = jvmti::classes::read(env, &class, &[])?;
    to_java(env, &class.map(|class| class.fields))
});

native!(fn Classes.fieldsOfFile(env, _, file: JByteArray<'a>) -> JObject<'a> {
    let fields = ClassFile::parse(&env.convert_byte_array(file)?).map_err(Error::ClassFile)?.fields.into_iter();
    let fields = fields.map(|field| LoadedMember {
        modifiers: field.flags,
        name: field.name,
        descriptor: field.descriptor,
        bytecode: Vec::new(),
    });
    to_java(env, &fields.collect::<Vec<_>>())
});

native!(fn Classes.linked(env, _) -> JObjectArray<'a> {
    let classes = jvmti::classes::linked(env)?;
    let array = JObjectArray::<JObject>::new(env, classes.len(), JObject::null())?;
    for (index, class) in classes.iter().enumerate() {
        array.set_element(env, index, class)?;
    }
    Ok(array)
});

native!(fn Classes.constants(env, _, class: JClass<'a>) -> JObject<'a> {
    let (count, pool) = jvmti::classes::read_pool(env, &class)?;
    to_java(env, &class_file::texts_of_pool(count, &pool).map_err(Error::ClassFile)?)
});

native!(fn Classes.classFile(env, _, class: JClass<'a>) -> JByteArray<'a> {
    let Some(bytes) = jvmti::class_files::reconstitute(env, &class)? else { return Ok(JByteArray::null()) };
    Ok(env.byte_array_from_slice(&bytes)?)
});

native!(fn Classes.mentionedIn(env, _, class: JByteArray<'a>) -> JObject<'a> {
    let class = ClassFile::parse(&env.convert_byte_array(class)?);
    // What is wrong with a class that cannot be read is for the compiler to say.
    let names = class.and_then(|class| Ok(Vec::from_iter(class.mentioned_classes()?.into_iter().map(String::from))));
    to_java(env, &names.unwrap_or_default())
});

native!(fn Classes.layOut(env, _, start: jint, fields: JString<'a>) -> JIntArray<'a> {
    let parts = list(env, &fields)?;
    let fields: Vec<_> = parts.chunks_exact(2).map(|field| (field[0].as_str(), field[1].as_str())).collect();
    let mut offsets = vec![0; fields.len()];
    let end = abi::lay_out(unsigned(start)?, &fields, |field, offset| offsets[field] = offset as jint);
    offsets.push(end as jint);
    let array = env.new_int_array(offsets.len())?;
    array.set_region(env, 0, &offsets)?;
    Ok(array)
});

fn list(env: &Env, text: &JString) -> Result<Vec<String>> {
    Ok(text.try_to_string(env)?.split_terminator('.').map(str::to_owned).collect())
}
