//! `sassafras inspect --report`: what a kernel costs, and why.

use crate::driver::{Driver, Resources};
use crate::report::Failure;
use crate::{compiler, inspect};
use kernel_image::abi::VIEW_FIELDS;
use kernel_image::{FieldUse, Kernel, Slot, Type, Variant};
use lowering::{Lowered, Remnant, ScheduleNote};
use ssa::Frame;
use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

/// What `ptxas` assembles for, where there is no card to ask.
const DEFAULT_TARGET: &str = "sm_90";

pub fn describe(mut lowered: Lowered) -> Result<String, Failure> {
    let remnants = std::mem::take(&mut lowered.remnants);
    let notes = std::mem::take(&mut lowered.schedule_notes);
    let hand_backs = std::mem::take(&mut lowered.hand_backs);
    let kernel = compiler::generate_code(lowered)?;
    let mut lines = vec![inspect::title(&kernel), "    data".to_owned()];
    lines.extend(data(&kernel).map(|line| format!("        {line}")));
    if !hand_backs.is_empty() && kernel.variants.iter().any(|variant| variant.may_hand_back) {
        lines.push("    may hand back".to_owned());
        lines.extend(hand_backs.iter().map(|line| format!("        {line}")));
    }
    for ((variant, remnants), notes) in kernel.variants.iter().zip(&remnants).zip(&notes) {
        lines.push(format!("    {}", inspect::requirement(variant)));
        let details = [resources(variant)].into_iter().chain(notes.iter().map(schedule)).chain(tally(remnants));
        lines.extend(details.map(|line| format!("        {line}")));
    }
    Ok(lines.join("\n") + "\n\n")
}

fn data(kernel: &Kernel) -> impl Iterator<Item = String> {
    let arguments = kernel.slots.iter().filter_map(|slot| match slot {
        Slot::Argument { role, array_use: array @ Some(_) } => {
            Some(format!("the launch's {}{}", format!("{role:?}").to_lowercase(), elements(kernel, *array)))
        }
        Slot::Static { field } => Some(format!("static {}", field_use(kernel, field))),
        _ => None,
    });
    let identities = kernel.observed_types.iter().map(|observed| {
        let name = if observed.name.starts_with('[') { type_name(&observed.name) } else { observed.name.clone() };
        format!("the identity of {} {name}", if observed.exact { "each" } else { "any kind of" })
    });
    // A view's made-up fields only repeat that it is used.
    let fields = kernel.fields.iter().filter(|field| !VIEW_FIELDS.contains(&(&field.name, &field.descriptor)));
    arguments.chain(fields.map(|field| field_use(kernel, field))).chain(identities)
}

fn field_use(kernel: &Kernel, field: &FieldUse) -> String {
    let name = match &kernel.types[field.owner as usize] {
        Type::Named { name: class } => format!("{class}.{}", field.name),
        Type::Lambda { lambda } => {
            format!("capture {} of {}", field.name.trim_start_matches("arg$"), lambda.target_name)
        }
    };
    format!(
        "{} {name}: {}{}",
        type_name(&field.descriptor),
        usage(field.read, field.written),
        elements(kernel, field.array_use)
    )
}

fn elements(kernel: &Kernel, first: Option<u32>) -> String {
    let mut seen = Vec::new();
    // A use may lead back to itself.
    let uses = std::iter::successors(first, |&index| kernel.array_uses[index as usize].elements).take_while(|index| {
        let is_new = !seen.contains(index);
        seen.push(*index);
        is_new
    });
    let uses = uses.map(|index| &kernel.array_uses[index as usize]);
    uses.map(|array| format!(", its elements {}", usage(array.read, array.written))).collect()
}

fn usage(read: bool, written: bool) -> &'static str {
    match (read, written) {
        (true, true) => "read and written",
        (true, false) => "read",
        (false, true) => "written",
        (false, false) => "unused",
    }
}

fn type_name(descriptor: &str) -> String {
    const PRIMITIVES: [(&str, &str); 8] = [
        ("Z", "boolean"),
        ("B", "byte"),
        ("C", "char"),
        ("S", "short"),
        ("I", "int"),
        ("J", "long"),
        ("F", "float"),
        ("D", "double"),
    ];
    let element = descriptor.trim_start_matches('[');
    let name = PRIMITIVES.iter().find(|(letter, _)| *letter == element).map(|(_, name)| name.to_string());
    let name = name.unwrap_or_else(|| element[1..element.len() - 1].replace('/', "."));
    name + &"[]".repeat(descriptor.len() - element.len())
}

fn schedule(ScheduleNote { what, place }: &ScheduleNote) -> String {
    let Some(frame) = place else { return what.clone() };
    format!("{}{}: {what}", file_of(frame), frame.line.map_or(String::new(), |line| format!(":{line}")))
}

fn file_of(frame: &Frame) -> String {
    frame.file.map_or(frame.method.owner.binary_name(), |file| file.to_string())
}

/// A line for each kind and source line on the usual path, and one for all the rest.
fn tally(remnants: &[Remnant]) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for Remnant { what, place, .. } in remnants.iter().filter(|remnant| !remnant.is_cold) {
        let file = place.as_ref().map(file_of);
        *counts.entry((file, place.as_ref().and_then(|frame| frame.line), what)).or_default() += 1;
    }
    let mut lines: Vec<_> = (counts.into_iter())
        .map(|((file, line, what), count)| {
            let line = line.map_or(String::new(), |line| format!(":{line}"));
            format!("{count} x {what} at {}{line}", file.as_deref().unwrap_or("the runtime"))
        })
        .collect();
    if lines.is_empty() {
        lines.push("no single checks and no allocations on the usual path".to_owned());
    }
    let cold = remnants.iter().filter(|remnant| remnant.is_cold).count();
    lines.extend((cold > 0).then(|| format!("{cold} more where a combined test has failed, or an exception is made")));
    lines
}

fn resources(variant: &Variant) -> String {
    let from_driver = Driver::start().ok().and_then(|driver| driver.resources(&variant.ptx, &variant.entry).ok());
    let recursion = if variant.recursive { " before recursion" } else { "" };
    match from_driver.or_else(|| assemble(variant)) {
        Some(Resources { registers, stack_bytes, target }) => {
            format!("{registers} registers and {stack_bytes} bytes of stack{recursion}, on {target}")
        }
        None => "registers and stack are unknown without a GPU, or ptxas on the PATH".to_owned(),
    }
}

fn assemble(variant: &Variant) -> Option<Resources> {
    let folder = tempfile::tempdir().ok()?;
    fs::write(folder.path().join("kernel.ptx"), &variant.ptx).ok()?;
    let mut ptxas = Command::new("ptxas");
    ptxas
        .args(["-v", "-arch", DEFAULT_TARGET, "-o"])
        .args(["kernel.cubin", "kernel.ptx"].map(|name| folder.path().join(name)));
    let log = String::from_utf8(ptxas.output().ok()?.stderr).ok()?;
    let number_before = |words| log.split_once(words)?.0.split_whitespace().next_back()?.parse().ok();
    Some(Resources {
        registers: number_before(" registers")?,
        stack_bytes: number_before(" bytes cumulative stack size").or_else(|| number_before(" bytes stack frame"))?,
        target: DEFAULT_TARGET.to_owned(),
    })
}
