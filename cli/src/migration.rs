//! Compiles again the kernels of libraries whose images have an older format, since a build cannot change their jars.
//!
//! The new images go into the output under names of their own, so that no merging of jars lets an old one hide them.

use crate::arguments::Sources;
use crate::images::{self, Resource};
use crate::report::{self, Failure};
use crate::{compiler, jdk};
use frontend_jvm::{ClassPath, Source};
use kernel_image::migrated_resource_name;
use lowering::{KernelSpec, Program};
use rayon::prelude::*;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// A library that cannot be compiled is a warning, since the program may never launch its kernels.
pub fn of_libraries(sources: &Sources, libraries: &[PathBuf]) -> Result<Vec<Resource>, Failure> {
    let jdk = jdk::home(&sources.jdk)?;
    let formats: Vec<_> = libraries.par_iter().map(|library| images::formats(library)).collect::<Result<_, _>>()?;
    let mut done: HashSet<_> = formats.iter().flatten().filter(|it| !it.is_older()).map(|it| it.name.clone()).collect();
    let mut resources = Vec::new();
    let mut migrate = |library: &Path, shown: &Path, formats: &[images::Format], class_path: &[PathBuf]| {
        let holders = formats.iter().filter(|it| it.is_older()).filter_map(images::Format::holder);
        let holders: Vec<_> = holders.filter(|holder| done.insert(migrated_resource_name(holder))).collect();
        if holders.is_empty() {
            return;
        }
        let warn = |failure: Failure| {
            report::warn(shown.display(), "it has kernels of an earlier release that cannot be compiled again");
            failure.print_as_warnings();
        };
        compile(&jdk, library, class_path, &holders, &mut resources, &warn).unwrap_or_else(warn);
    };
    for (library, formats) in libraries.iter().zip(&formats) {
        migrate(library, library, formats, libraries);
    }
    for (shown, copy) in images::jar::nested_with_images(&sources.input)? {
        let class_path = [&[copy.to_path_buf(), sources.input.clone()], libraries].concat();
        migrate(&copy, &shown, &images::formats(&copy)?, &class_path);
    }
    Ok(resources)
}

fn compile(
    jdk: &Path,
    library: &Path,
    class_path: &[PathBuf],
    holders: &[&str],
    resources: &mut Vec<Resource>,
    warn: &dyn Fn(Failure),
) -> Result<(), Failure> {
    let source = |path: &Path| if path == library { Source::Input } else { Source::Library };
    let paths = class_path.iter().map(|path| (path.as_path(), source(path)));
    let class_path = ClassPath::open_in_order(jdk, device_runtime::CLASSES, paths).map_err(Failure::new)?;
    let program = Program::new(&class_path)?;
    let specs = program.kernels_of(&|holder| holders.contains(&holder.binary_name().as_str()))?;
    for specs in specs.chunk_by(|a: &KernelSpec, b| a.holder == b.holder) {
        match compiler::images(&program, specs) {
            Ok(images) => resources.extend(images.iter().map(|it| (migrated_resource_name(&it.holder), it.to_bytes()))),
            Err(failure) => warn(failure),
        }
    }
    Ok(())
}
