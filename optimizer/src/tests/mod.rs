//! Each test optimises a module written as text, looks at what fired, and runs it before and after.

mod calls;
mod escape;
mod interpreter;
mod loops;
mod random_loops;
mod random_objects;
mod simplify;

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
    let before = ssa::parse_module(&format!("{head}\n{}", expand(text))).unwrap();
    let mut after = before.clone();
    let simplifying = crate::simplify_module(&mut after, &Flat);
    let loops = crate::optimize_loops(&mut after, &Flat);
    Optimized { before, after, simplifying, loops }
}

/// Spells out `v: TYPE = a[i]` and `a[i] = v` with their checks, each at a line of its own.
fn expand(text: &str) -> String {
    let expand_line = |(number, line): (usize, &str)| {
        let Some((left, right)) = line.trim().split_once(" = ") else { return line.to_owned() };
        let element =
            |side: &str| side.strip_suffix(']')?.split_once('[').map(|(array, index)| format!("{array}, {index}"));
        let (operands, access) = match (element(left), element(right), left.split_once(": ")) {
            (Some(operands), ..) => (operands.clone(), format!("put element i32 {operands}, {right}")),
            (_, Some(operands), Some((_, ty))) => (operands.clone(), format!("{left} = get element {ty} {operands}")),
            _ => return line.to_owned(),
        };
        let (array, index) = operands.split_once(", ").unwrap();
        format!(
            "check not_null {array} @ access:{number}
            length{number}: i32 = array_length {array}
            check bounds {index}, length{number} @ access:{number}
            {access}"
        )
    };
    text.lines().enumerate().map(expand_line).collect::<Vec<_>>().join("\n")
}

impl Optimized {
    /// Runs both modules and compares them, unless the original takes too long.
    fn compare(&self, inputs: &[Input]) -> Option<Run> {
        let expected = interpreter::run(&self.before, &Flat, inputs, FUEL);
        if expected.outcome == Outcome::TooLong {
            return None;
        }
        let actual = interpreter::run(&self.after, &Flat, inputs, 20 * FUEL);
        let (before, after) = (&self.before, &self.after);
        assert_eq!(actual.outcome, expected.outcome, "on {inputs:?}\n{before}\nbecame\n{after}");
        assert!(actual.allocations <= expected.allocations, "more allocations on {inputs:?} in\n{after}");
        Some(actual)
    }

    #[track_caller]
    fn finishes(&self, inputs: &[Input]) -> Run {
        let run = self.compare(inputs).unwrap();
        assert!(matches!(run.outcome, Outcome::Finished(_)), "{:?}", run.outcome);
        run
    }

    #[track_caller]
    fn fails(&self, inputs: &[Input]) {
        assert!(matches!(self.compare(inputs).unwrap().outcome, Outcome::Failed(..)));
    }

    /// Asserts on how many lines of the result hold the text.
    #[track_caller]
    fn has(&self, count: usize, text: &str) {
        let printed = self.after.to_string();
        assert_eq!(printed.lines().filter(|line| line.contains(text)).count(), count, "`{text}` in\n{printed}");
    }
}

fn ints(length: i32) -> Input {
    Input::Ints((1..=length).collect())
}
