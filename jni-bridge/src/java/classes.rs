//! The native methods of `Classes`. A list of members is one text with dots between, since no member has a dot.

use super::{native, to_java};
use crate::{Error, Result, jvmti};
use class_file::ClassFile;
use jni::Env;
use jni::objects::{JByteArray, JClass, JLongArray, JString};

native!(fn Classes.fingerprintsOfFile(
    env, file: JByteArray<'a>, members: JString<'a>, methods: JString<'a>,
) -> JLongArray<'a> {
    let (members, methods) = (list(env, &members)?, list(env, &methods)?);
    let class = ClassFile::parse(&env.convert_byte_array(file)?);
    class.and_then(|class| fingerprints(&class, &members, &methods)).map_or(Ok(JLongArray::null()), |all| longs(env, &all))
});

native!(fn Classes.fingerprintsOfLoaded(
    env, class: JClass<'a>, members: JString<'a>, methods: JString<'a>,
) -> JLongArray<'a> {
    let (members, methods) = (list(env, &members)?, list(env, &methods)?);
    let Some(class) = jvmti::classes::read(env, &class, &methods)? else { return Ok(JLongArray::null()) };
    let all = class.into_class_file().and_then(|class| fingerprints(&class, &members, &methods));
    longs(env, &all.map_err(|error| Error::ClassFile(error.to_string()))?)
});

native!(fn Classes.fieldsOf(env, class: JClass<'a>) -> JByteArray<'a> {
    let Some(class) = jvmti::classes::read(env, &class, &[])? else { return Ok(JByteArray::null()) };
    let fields: Vec<_> = class.fields.iter().map(|field| (&field.name, &field.descriptor, field.modifiers)).collect();
    to_java(env, &(fields,))
});

native!(fn Classes.classFileOf(env, class: JClass<'a>) -> JByteArray<'a> {
    let Some(bytes) = jvmti::class_files::reconstitute(env, &class)? else { return Ok(JByteArray::null()) };
    Ok(env.byte_array_from_slice(&bytes)?)
});

native!(fn Classes.mentionsOf(env, class: JByteArray<'a>) -> JString<'a> {
    let class = ClassFile::parse(&env.convert_byte_array(class)?);
    // No name has a semicolon. What is wrong with a class that cannot be read is for the compiler to say.
    let names = class.and_then(|class| Ok(class.mentioned_classes()?.join(";"))).unwrap_or_default();
    Ok(env.new_string(names)?)
});

fn list(env: &Env, text: &JString) -> Result<Vec<String>> {
    Ok(text.try_to_string(env)?.split_terminator('.').map(str::to_owned).collect())
}

/// In the order that `Fingerprints` expects.
fn fingerprints(
    class: &ClassFile,
    members: &[String],
    methods: &[String],
) -> std::result::Result<Vec<i64>, class_file::Error> {
    let found = class.fingerprints(members, methods)?;
    let methods = found.methods.iter().flat_map(|code| [code.instructions, code.whole]);
    Ok([found.declarations, found.options].into_iter().chain(methods).map(u64::cast_signed).collect())
}

fn longs<'a>(env: &mut Env<'a>, values: &[i64]) -> Result<JLongArray<'a>> {
    let array = env.new_long_array(values.len())?;
    array.set_region(env, 0, values)?;
    Ok(array)
}
