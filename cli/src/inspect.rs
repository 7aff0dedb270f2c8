//! `sassafras inspect`. The list and the PTX come from the stored images; the other views compile the input again.

use crate::arguments::{Sources, View};
use crate::images::Stored;
use crate::report::{self, CallPath, Failure, InFile};
use crate::{compiler, images, kernel_report};
use codegen_ptx::Target;
use kernel_image::{Image, ImageError, Kernel, Operation, Type, Variant, older_kernels};
use lowering::{KernelSpec, Lowered, Program};
use rayon::prelude::*;
use std::io::{self, Write};

/// Shows the kernels whose names contain the filter.
pub fn run(sources: &Sources, filter: &str, view: &View) -> Result<(), Failure> {
    let needs_compiler = view.ssa || view.llvm || view.report || view.why.is_some();
    let parts = if needs_compiler { recompiled(sources, filter, view)? } else { stored(sources, filter, view)? };
    match parts.iter().try_for_each(|part| io::stdout().write_all(part.as_bytes())) {
        // A pager or `head` has seen enough.
        Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.map_err(|cause| Failure::new(format!("cannot print: {cause}"))),
    }
}

fn select<T>(sources: &Sources, mut kernels: Vec<T>, filter: &str, name: fn(&T) -> &str) -> Result<Vec<T>, Failure> {
    kernels.retain(|kernel| name(kernel).contains(filter));
    if kernels.is_empty() && !filter.is_empty() {
        return Err(format!("no kernel's name contains \"{filter}\"")).in_file(&sources.input);
    }
    Ok(kernels)
}

fn stored(sources: &Sources, filter: &str, view: &View) -> Result<Vec<String>, Failure> {
    // Each kernel's name, and what to print of it.
    let mut kernels: Vec<(String, String)> = Vec::new();
    for Stored { file, bytes, .. } in images::read(&sources.input)? {
        match Image::from_bytes(&bytes) {
            Err(error @ ImageError::Older(version)) => {
                report::warn(file.display(), &error.to_string());
                for (name, operation) in older_kernels(&bytes).in_file(&file)? {
                    let text = format!("{name}{}\n    in format {version}, which never runs\n", purpose(operation));
                    kernels.push((name, if view.ptx { String::new() } else { text }));
                }
            }
            image => {
                for kernel in image.in_file(&file)?.kernels {
                    let ptx = || kernel.variants.iter().flat_map(all_ptx).collect();
                    kernels.push((kernel.name.clone(), if view.ptx { ptx() } else { describe(&kernel) }));
                }
            }
        }
    }
    if kernels.is_empty() {
        report::warn(sources.input.display(), "it has no compiled kernels");
    }
    Ok(select(sources, kernels, filter, |(name, _)| name)?.into_iter().map(|(_, text)| text).collect())
}

fn all_ptx(variant: &Variant) -> impl Iterator<Item = &str> {
    [&variant.ptx].into_iter().chain(variant.block_schedules.iter().map(|schedule| &schedule.ptx)).map(String::as_str)
}

fn purpose(operation: Operation) -> &'static str {
    if operation == Operation::Launch { ", for a grid" } else { "" }
}

fn describe(kernel: &Kernel) -> String {
    let variants = kernel.variants.iter().map(|variant| {
        let notes = [(variant.allocates, ", allocates"), (variant.recursive, ", recursive")];
        let notes: String = notes.into_iter().filter_map(|(applies, note)| applies.then_some(note)).collect();
        let (ptx, cpu) = (variant.ptx.len(), variant.cpu_object.len());
        format!("    {}: {ptx} bytes of PTX, {cpu} of x86-64{notes}\n", requirement(variant))
    });
    format!("{}\n{}", title(kernel), variants.collect::<String>())
}

pub fn title(kernel: &Kernel) -> String {
    let purpose = purpose(kernel.operation);
    // A grid's kernel has several subjects only if the last is a carrier.
    let last = kernel.subjects.last().filter(|_| kernel.operation == Operation::Launch && kernel.subjects.len() > 1);
    match last.map(|&subject| &kernel.types[subject as usize]) {
        Some(Type::Named { name: carrier }) => format!("{}{purpose} of {carrier}", kernel.name),
        _ => format!("{}{purpose}", kernel.name),
    }
}

pub fn requirement(variant: &Variant) -> String {
    let arrays = match (variant.separate_arrays, variant.needs_rectangles()) {
        (true, true) => "for separate, rectangular arrays",
        (true, false) => "for separate arrays",
        (false, true) => "for rectangular arrays",
        (false, false) if variant.heap_frames => "for any launch, however deep its recursion",
        (false, false) => "for any launch",
    };
    format!("{arrays}{}", if variant.native_order { ", and little-endian buffers" } else { "" })
}

fn recompiled(sources: &Sources, filter: &str, view: &View) -> Result<Vec<String>, Failure> {
    let class_path = compiler::open(sources)?;
    let program = Program::new(&class_path)?;
    let specs = select(sources, program.kernels()?, filter, |spec| &spec.name)?;
    match &view.why {
        Some(method) => paths_to(&program, &specs, method),
        None if view.report => {
            Failure::gather(compiler::lower(&program, &specs)?.into_par_iter().map(kernel_report::describe).collect())
        }
        None => Failure::gather(compiler::lower(&program, &specs)?.par_iter().map(|each| code(each, view)).collect()),
    }
}

fn code(lowered: &Lowered, view: &View) -> Result<String, Failure> {
    let Lowered { kernel, modules, .. } = lowered;
    let variants = kernel.variants.iter().zip(modules).map(|(variant, module)| {
        let code =
            if view.llvm { codegen_ptx::llvm_ir(module, &variant.entry, Target::Gpu) } else { Ok(module.to_string()) };
        let code = code.map_err(|cause| compiler::code_generation_failure(kernel, cause))?;
        Ok(format!("; {}, {}\n{code}\n", kernel.name.escape_debug(), requirement(variant)))
    });
    variants.collect()
}

fn paths_to(program: &Program, specs: &[KernelSpec], method: &str) -> Result<Vec<String>, Failure> {
    let paths = specs.par_iter().filter_map(|spec| {
        let path = program.why(spec, method);
        (!path.is_empty()).then(|| format!("{}\n{}", spec.name, CallPath(&path)))
    });
    let paths: Vec<String> = paths.collect();
    if paths.is_empty() {
        return Err(Failure::new(format!("no kernel reaches a method whose name contains \"{method}\"")));
    }
    Ok(paths)
}
