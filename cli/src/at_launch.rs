//! Compiles the one kernel that a running program is about to launch. `dev.sassafras.internal.link` is the other side.
//!
//! The file `request` in the working folder names the operation on its first line. Each later line is `subject` or
//! `type`, and a class's name, with a zero byte between. A lambda's class has no lasting name, so it is given as its
//! holder's, followed by the texts of its constant pool. The answer is the file `image`.
//!
//! For a pipeline's kernel, lines `part` and a class's name follow, the kernel's own first. After each, a line `field`
//! gives a field's name and the numbers of the parts that it may hold.

use crate::arguments::Sources;
use crate::compiler;
use crate::report::{Failure, InFile};
use frontend_jvm::ClassPath;
use kernel_image::Operation;
use lowering::{Form, Part};
use ssa::TypeName;
use std::fs;
use std::path::Path;

/// The classes that a part may have, and its fields.
type Requested<'t> = (Vec<TypeName>, Vec<(&'t str, Vec<usize>)>);

pub fn run(sources: &Sources) -> Result<(), Failure> {
    let (request_file, image_file) = (Path::new("request"), Path::new("image"));
    let request = fs::read_to_string(request_file).in_file(request_file)?;
    let mut lines = request.lines();
    let operation = operation(lines.next().unwrap_or_default()).in_file(request_file)?;
    let class_path = compiler::open(sources)?;
    let (mut subjects, mut types, mut parts) = (Vec::new(), Vec::new(), Vec::<Requested>::new());
    for line in lines {
        match &line.split('\0').collect::<Vec<_>>()[..] {
            ["subject", name, pool @ ..] => subjects.extend(classes(&class_path, name, pool)?),
            ["type", name, pool @ ..] => types.extend(classes(&class_path, name, pool)?),
            ["part", name, pool @ ..] => parts.push((classes(&class_path, name, pool)?, Vec::new())),
            ["field", name, numbers @ ..] if let Some((_, fields)) = parts.last_mut() => {
                let numbers: Result<_, _> = numbers.iter().map(|number| number.parse()).collect();
                fields.push((*name, numbers.in_file(request_file)?));
            }
            _ => return Err("it has an unknown line").in_file(request_file),
        }
    }
    let images = compiler::compile_chosen(&class_path, |program| {
        Ok(vec![match parts.is_empty() {
            true => program.kernel_for_launch(operation, &subjects, &types)?,
            false => program.fused_kernel_for_launch(operation, form(&parts), &types),
        }])
    })?;
    fs::write(image_file, images[0].to_bytes()).in_file(image_file)
}

/// A requested lambda may be any of several, and each of those becomes a part.
fn form(requested: &[Requested]) -> Form {
    let numbers = |number: usize| {
        let first: usize = requested.iter().take(number).map(|(classes, _)| classes.len()).sum();
        (first as u32..).take(requested.get(number).map_or(0, |(classes, _)| classes.len()))
    };
    let parts = requested.iter().flat_map(|(classes, fields)| {
        let fields =
            fields.iter().map(|(name, parts)| ((*name).into(), parts.iter().copied().flat_map(numbers).collect()));
        let fields: Vec<_> = fields.collect();
        classes.iter().map(move |&class| Part { class, fields: fields.clone() })
    });
    Form { parts: parts.collect() }
}

/// From the name of Java's enum constant.
fn operation(constant: &str) -> serde_json::Result<Operation> {
    let words = constant.split('_').filter_map(|word| word.split_at_checked(1));
    serde_json::from_value(
        words.map(|(first, rest)| first.to_owned() + &rest.to_lowercase()).collect::<String>().into(),
    )
}

/// The named class, or those of its lambdas whose targets are in the pool.
fn classes(class_path: &ClassPath, name: &str, pool: &[&str]) -> Result<Vec<TypeName>, Failure> {
    let class = TypeName::new(&name.replace('.', "/"));
    if pool.is_empty() {
        return Ok(vec![class]);
    }
    let mut lambdas = class_path.lambdas(class).map_err(Failure::new)?;
    lambdas.retain(|&lambda| {
        let target = class_path.class(lambda).ok().flatten().and_then(|class| Some(class.lambda.as_ref()?.target));
        target.is_some_and(|target| pool.contains(&target.name.as_str()) && pool.contains(&target.descriptor.as_str()))
    });
    Ok(lambdas)
}
