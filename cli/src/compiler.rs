//! Wires the stages together: from a class path to the images of its kernels.

use crate::arguments::Sources;
use crate::images::{self, Resource};
use crate::report::{self, Failure, InFile};
use crate::{jdk, migration, only_variant, progress, rootbeer};
use frontend_jvm::ClassPath;
use kernel_image::{Image, Kernel, Variant};
use lowering::{Diagnostic, KernelSpec, Lowered, Program};
use rayon::prelude::*;
use ssa::Module;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs, slice};

/// An image for each class that holds kernels, in the order of their names, and then those of outdated libraries.
pub fn compile(sources: &Sources) -> Result<Vec<Resource>, Failure> {
    let libraries = libraries(sources)?;
    let images = compile_chosen(&open_with(sources, &libraries)?, |program| Ok(program.kernels()?))?;
    if images.is_empty() {
        report::warn(sources.input.display(), "it has no kernels");
    }
    Ok([images::resources(&images), migration::of_libraries(sources, &libraries)?].concat())
}

pub fn compile_chosen(
    class_path: &ClassPath,
    choose: impl FnOnce(&Program) -> Result<Vec<KernelSpec>, Failure>,
) -> Result<Vec<Image>, Failure> {
    let program = Program::new(class_path)?;
    choose(&program)
        .and_then(|specs| images(&program, &specs))
        .map_err(|failure| failure.placed_in(|class| program.is_input(class)))
}

pub fn images(program: &Program, specs: &[KernelSpec]) -> Result<Vec<Image>, Failure> {
    // All are lowered first, so that nobody waits for code generation to hear of a problem.
    let lowered = lower(program, specs)?;
    let handed_back = |warning: &Diagnostic| Diagnostic {
        message: format!("{}, so the JVM runs each index that comes to it", warning.message),
        ..warning.clone()
    };
    let warnings: Vec<_> = lowered.iter().flat_map(|each| &each.warnings).map(handed_back).collect();
    Failure::from(warnings).placed_in(|class| program.is_input(class)).print_as_warnings();
    let kernels = progress::each("generating code", lowered, |each| &each.kernel.name, generate_code);
    let kernels = Failure::gather(kernels)?;

    let mut by_holder = BTreeMap::<String, Vec<Kernel>>::new();
    for (spec, kernel) in specs.iter().zip(kernels) {
        for other in &spec.other_holders {
            by_holder.entry(other.binary_name()).or_default().push(kernel.clone());
        }
        by_holder.entry(spec.holder.binary_name()).or_default().push(kernel);
    }
    Ok(by_holder.into_iter().map(|(holder, kernels)| Image { holder, kernels }).collect())
}

pub fn open(sources: &Sources) -> Result<ClassPath, Failure> {
    open_with(sources, &libraries(sources)?)
}

fn open_with(sources: &Sources, libraries: &[PathBuf]) -> Result<ClassPath, Failure> {
    let input = slice::from_ref(&sources.input);
    ClassPath::open(&jdk::home(&sources.jdk)?, device_runtime::CLASSES, input, libraries).map_err(Failure::new)
}

fn libraries(sources: &Sources) -> Result<Vec<PathBuf>, Failure> {
    let mut libraries = Vec::new();
    for entry in sources.class_path.iter().flat_map(env::split_paths).filter(|entry| !entry.as_os_str().is_empty()) {
        match entry.parent().filter(|_| entry.ends_with("*")).map(|folder| Path::new(".").join(folder)) {
            Some(folder) if folder.is_dir() => libraries.extend(jars_in(&folder)?),
            _ if entry.exists() => libraries.push(entry),
            // Build tools list folders that they never made, and the JVM passes over those.
            _ => report::warn(entry.display(), "it is on the class path but does not exist"),
        }
    }
    // Without it, a Rootbeer program would seem to have no kernels.
    libraries.extend(jdk::library(rootbeer::JAR).ok());
    Ok(libraries)
}

fn jars_in(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    let files = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut jars: Vec<PathBuf> = files.in_file(folder)?;
    jars.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jar")));
    jars.sort();
    Ok(jars)
}

pub fn lower(program: &Program, specs: &[KernelSpec]) -> Result<Vec<Lowered>, Failure> {
    Failure::gather(progress::each(
        "analysing",
        specs.iter().collect(),
        |spec| &spec.name,
        |spec| Ok(program.lower(spec)?),
    ))
}

pub fn generate_code(lowered: Lowered) -> Result<Kernel, Failure> {
    let Lowered { mut kernel, modules, .. } = only_variant::apply(lowered);
    let generate = |(variant, module): (&mut Variant, &Module)| {
        let entry = &variant.entry;
        let (ptx, object) = rayon::join(|| codegen_ptx::ptx(module, entry), || codegen_ptx::cpu_object(module, entry));
        (variant.ptx, variant.cpu_object) = (ptx?, object?);
        let entry = &kernel_image::block_entry(entry);
        variant.block_schedules.par_iter_mut().zip(&module.mapping.blocks).try_for_each(|(schedule, &code)| {
            let module = codegen_ptx::for_block(module, code);
            schedule.ptx = codegen_ptx::ptx(&module, entry)?;
            if *switches::GPU_SCHEDULES {
                schedule.cpu_object = codegen_ptx::cpu_object(&module, entry)?;
            }
            Ok(())
        })
    };
    let generated = kernel.variants.par_iter_mut().zip(&modules).try_for_each(generate);
    generated.map_err(|cause| code_generation_failure(&kernel, cause))?;
    Ok(kernel)
}

pub fn code_generation_failure(kernel: &Kernel, cause: codegen_ptx::Error) -> Failure {
    Failure::new(format!("cannot generate code for {}: {cause}", kernel.name))
        .with_help("this is a fault in Sassafras, not in your program")
}
