//! Each test optimises a module written as text, in a file or at random, and runs it before and after.

mod files;
mod interpreter;
mod passes;
mod random_loops;
mod random_objects;

use crate::{Statistics, Types};
use interpreter::{Input, Outcome, Run};
use ssa::{Module, TypeName};

const FUEL: u32 = 2_000;

/// No class extends another.
struct Flat;

impl Types for Flat {
    fn is_subtype(&self, sub: TypeName, sup: TypeName) -> bool {
        sub == sup || sup.as_str() == "java/lang/Object"
    }

    fn type_number(&self, class: TypeName) -> i32 {
        class.as_str().as_bytes()[0].into()
    }

    fn first_element(&self) -> u32 {
        passes::FIRST_ELEMENT
    }
}

struct Optimized {
    before: Module,
    after: Module,
    simplifying: Statistics,
    loops: Statistics,
}

/// `text` starts in the body's entry block, whose parameters after the four indices are `params`.
fn optimize(params: &str, text: &str) -> Optimized {
    let head = format!("module body line\nbody = function\nentry(x: i32, y: i32, width: i32, height: i32, {params}):");
    let before = parse(&format!("{head}\n{text}"));
    let mut after = before.clone();
    let simplifying = crate::simplify_module(&mut after, &Flat);
    let loops = crate::optimize_loops(&mut after, &Flat);
    Optimized { before, after, simplifying, loops }
}

/// Spells out `v: TYPE = a[i]`, `a[i]: TYPE = v` and `a[i] = v` with their checks, each at the line that it is on.
fn parse(text: &str) -> Module {
    let expand = |(line, number): (&str, usize)| {
        let (left, right) = line.trim().split_once(" = ").filter(|_| !line.starts_with(';'))?;
        let (name, ty) = left.split_once(": ").unwrap_or((left, "i32"));
        let element = if name.ends_with(']') { name } else { right };
        let (array, index) = element.strip_suffix(']')?.split_once('[')?;
        let access = match (name.ends_with(']'), ty) {
            (true, _) => format!("put element {ty} {array}, {index}, {right}"),
            (false, "i8" | "i16" | "u16") => format!("{name}: i32 = get element {ty} {array}, {index}"),
            (false, _) => format!("{left} = get element {ty} {array}, {index}"),
        };
        Some(format!(
            "check not_null {array} @ access:{number}
            length{number}: i32 = array_length {array}
            check bounds {index}, length{number} @ access:{number}
            {access}"
        ))
    };
    let lines = text.lines().zip(1..).map(|line| expand(line).unwrap_or_else(|| line.0.to_owned()));
    ssa::parse_module(&lines.collect::<Vec<_>>().join("\n")).unwrap()
}

/// Runs both modules and compares them, unless the original takes too long.
fn compare(before: &Module, after: &Module, inputs: &[Input]) -> Option<Run> {
    let expected = interpreter::run(before, &Flat, inputs, FUEL);
    if expected.outcome == Outcome::TooLong {
        return None;
    }
    let actual = interpreter::run(after, &Flat, inputs, 20 * FUEL);
    assert_eq!(actual.outcome, expected.outcome, "on {inputs:?}\n{before}\nbecame\n{after}");
    assert!(actual.allocations <= expected.allocations, "more allocations on {inputs:?} in\n{after}");
    Some(actual)
}

impl Optimized {
    fn compare(&self, inputs: &[Input]) -> Option<Run> {
        compare(&self.before, &self.after, inputs)
    }
}

fn ints(length: i32) -> Input {
    Input::Ints((1..=length).collect())
}
