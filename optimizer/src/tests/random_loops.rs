//! Random nests over arrays, run on values at the edges of the arrays and of the ints.

use super::Input::{Int, Null};
use super::{ints, optimize};
use fastrand::Rng;

const PROGRAMS: u64 = 400;
const RUNS: usize = 25;
const CONDITIONS: [&str; 5] = ["lt", "le", "gt", "ge", "ne"];
const EXTREMES: [i32; 8] = [i32::MAX, i32::MAX - 1, i32::MAX - 4, i32::MIN, i32::MIN + 1, 1 << 30, 1 << 16, -1];

struct Writer {
    random: Rng,
    lines: Vec<String>,
    /// The ints that the current block may use.
    visible: Vec<String>,
}

impl Writer {
    fn name(&self, prefix: &str) -> String {
        format!("{prefix}{}", self.lines.len())
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.usize(..choices.len())]
    }

    fn operand(&mut self) -> String {
        match self.random.u32(..20) {
            0 => EXTREMES[self.random.usize(..EXTREMES.len())].to_string(),
            1..=5 => self.random.i32(0..5).to_string(),
            6..=11 => self.visible[self.visible.len() - 1].clone(),
            _ => self.visible[self.random.usize(..self.visible.len())].clone(),
        }
    }

    fn define(&mut self, expression: String) -> String {
        let name = self.name("v");
        self.lines.push(format!("{name}: i32 = {expression}"));
        name
    }

    fn expression(&mut self, depth: u32) -> String {
        if self.random.u32(..3) >= depth {
            return self.operand();
        }
        let op = self.pick(&[
            "add",
            "add",
            "add",
            "sub",
            "sub",
            "mul",
            "mul",
            "shl",
            "and",
            "min",
            "max",
            "shr",
            "unsigned_shr",
        ]);
        let (left, right) = (self.expression(depth - 1), self.expression(depth - 1));
        self.define(format!("{op} {left}, {right}"))
    }

    /// Writes statements that fold what they read into `sum`, and gives the new sum.
    fn statements(&mut self, mut sum: String, depth: u32) -> String {
        for _ in 0..self.random.u32(1..3) {
            sum = match self.random.u32(..8) {
                0..=2 if depth > 0 => self.counted_loop(&sum, depth - 1),
                3 => self.conditional(&sum),
                _ => self.access(&sum),
            };
        }
        sum
    }

    fn access(&mut self, sum: &str) -> String {
        let (array, index) = (self.pick(&["a", "b"]), self.expression(2));
        if self.random.u32(..4) == 0 {
            self.lines.push(format!("{array}[{index}] = {sum}"));
        }
        let (element, scaled) = (self.define(format!("{array}[{index}]")), self.define(format!("mul {sum}, 31")));
        self.define(format!("add {scaled}, {element}"))
    }

    fn conditional(&mut self, sum: &str) -> String {
        let (condition, left, right) = (self.pick(&CONDITIONS), self.expression(1), self.operand());
        let test = self.define(format!("{condition} {left}, {right}"));
        let (then, merge, merged) = (self.name("then"), self.name("merge"), self.name("merged"));
        let otherwise = if self.random.u32(..3) == 0 { "done" } else { &merge };
        let cold = if self.random.u32(..4) == 0 { " cold" } else { "" };
        self.lines.push(format!("branch {test}, {then}, {otherwise}({sum})\n{then}{cold}:"));
        let inner = self.access(sum);
        self.lines.push(format!("jump {merge}({inner})\n{merge}({merged}: i32):"));
        merged
    }

    fn counted_loop(&mut self, sum: &str, depth: u32) -> String {
        let condition = self.pick(&CONDITIONS);
        let (start, limit) = if self.random.bool() {
            // About the whole array, where being off by one decides.
            let (low, margin) = (self.random.i32(-1..3).to_string(), self.random.i32(0..3));
            let high = self.define(format!("sub length, {margin}"));
            if condition.starts_with('g') { (high, low) } else { (low, high) }
        } else {
            (self.expression(1), self.expression(1))
        };
        let step = match (self.random.u32(..5), condition.starts_with('g')) {
            (0, _) => self.operand(),
            (size, falls) => ((size as i32 - 1).max(1) * if falls { -1 } else { 1 }).to_string(),
        };
        let [head, body, exit, counter, carried, result] =
            ["head", "body", "exit", "k", "sum", "result"].map(|name| self.name(name));
        self.lines.push(format!("jump {head}({start}, {sum})\n{head}({counter}: i32, {carried}: i32):"));
        let tests_first = self.random.u32(..4) > 0;
        if tests_first {
            let test = self.define(format!("{condition} {counter}, {limit}"));
            self.lines.push(format!("branch {test}, {body}, {exit}({carried})\n{body}:"));
        }
        self.visible.push(counter.clone());
        let outer = self.visible.len();
        let total = self.statements(carried, depth);
        let next = self.define(format!("add {counter}, {step}"));
        let test = if tests_first { "1".to_owned() } else { self.define(format!("{condition} {next}, {limit}")) };
        self.lines.push(format!("branch {test}, {head}({next}, {total}), {exit}({total})\n{exit}({result}: i32):"));
        self.visible.truncate(outer - self.random.usize(..2));
        result
    }
}

#[test]
fn random_nests_keep_their_results_and_their_first_failure() {
    let (mut versioned, mut proven, mut compared) = (0, 0, 0);
    for seed in 0..PROGRAMS {
        let visible = ["p", "q", "r", "length"].map(String::from).to_vec();
        let mut writer =
            Writer { random: Rng::with_seed(seed), lines: vec!["length: i32 = array_length a".into()], visible };
        let sum = writer.counted_loop("0", 2);
        writer.lines.push(format!("jump done({sum})\ndone(answer: i32):\nout[0] = answer\nreturn"));
        let kernel = optimize("out: ref, a: ref, b: ref, p: i32, q: i32, r: i32", &writer.lines.join("\n"));
        versioned += kernel.loops.loops_versioned;
        proven += kernel.loops.checks_proven;
        let random = &mut writer.random;
        for _ in 0..RUNS {
            let (a, b) = (ints(random.i32(0..12)), if random.u32(..10) == 0 { Null } else { ints(random.i32(0..60)) });
            let mut int =
                || Int(if random.u32(..6) == 0 { EXTREMES[random.usize(..EXTREMES.len())] } else { random.i32(-1..8) });
            compared += usize::from(kernel.compare(&[ints(1), a, b, int(), int(), int()]).is_some());
        }
    }
    assert!(versioned > 200 && proven > 20 && compared > 5_000, "{versioned} copies, {proven} proofs, {compared} runs");
}
