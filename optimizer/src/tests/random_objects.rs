//! Random programs that make, merge, pass, compare, change and publish objects.

use super::Input::{Array, Int, Null, Object};
use super::{ints, optimize};
use fastrand::Rng;

const PROGRAMS: u64 = 400;
const FUNCTIONS: u32 = 3;

struct Writer {
    random: Rng,
    lines: Vec<String>,
    /// The references that the current block may use.
    objects: Vec<String>,
    /// Folds in all that is read.
    sum: String,
    /// The functions from this one on may be called.
    first_callee: u32,
}

impl Writer {
    fn name(&self, prefix: &str) -> String {
        format!("{prefix}{}", self.lines.len())
    }

    fn define(&mut self, ty: &str, expression: String) -> String {
        let name = self.name("v");
        self.lines.push(format!("{name}: {ty} = {expression}"));
        name
    }

    /// Mostly a recent one.
    fn object(&mut self) -> String {
        let back =
            if self.random.u32(..4) == 0 { self.random.usize(..self.objects.len()) } else { self.random.usize(..2) };
        self.objects[self.objects.len() - 1 - back].clone()
    }

    fn checked_object(&mut self) -> String {
        let object = self.object();
        self.lines.push(format!("check not_null {object} @ use:{}", self.lines.len()));
        object
    }

    fn absorb(&mut self, expression: String) {
        let (value, scaled) = (self.define("i32", expression), self.define("i32", format!("mul {}, 31", self.sum)));
        self.sum = self.define("i32", format!("add {scaled}, {value}"));
    }

    fn allocate(&mut self) {
        let (inner, object) = (self.object(), self.define("ref", "new V".into()));
        self.lines.push(format!("put field V.x:I {object}, {}", self.sum));
        if self.random.u32(..3) == 0 {
            self.lines.push(format!("put field V.inner:LV; {object}, {inner}"));
        }
        self.objects.push(object);
    }

    fn statements(&mut self, depth: u32) {
        for _ in 0..self.random.u32(1..5) {
            match self.random.u32(..32) {
                0..=6 => self.allocate(),
                7..=13 => {
                    let object = self.checked_object();
                    self.absorb(format!("get field V.x:I {object}"));
                }
                14 => {
                    let object = self.checked_object();
                    let inner = self.define("ref", format!("get field V.inner:LV; {object}"));
                    self.objects.push(inner);
                }
                15 | 16 => {
                    let object = self.checked_object();
                    self.absorb(format!("get field V.count:I {object}"));
                    self.lines.push(format!("put field V.count:I {object}, {}", self.sum));
                }
                17 => {
                    let (slot, object) = (self.random.u32(..3), self.object());
                    self.lines.push(format!("put element ref slots, {slot}, {object}"));
                }
                18 | 19 => {
                    let (left, right) = (self.object(), if self.random.bool() { "null".into() } else { self.object() });
                    self.absorb(format!("eq {left}, {right}"));
                }
                20..=23 if self.first_callee < FUNCTIONS => self.call(),
                24..=28 if depth > 0 => self.conditional(depth - 1),
                29..=31 if depth > 0 => self.repeat(depth - 1),
                _ => {}
            }
        }
    }

    fn call(&mut self) {
        let (callee, first, second) = (self.random.u32(self.first_callee..FUNCTIONS), self.object(), self.object());
        let (object, sum) = (self.name("returned"), self.name("sum"));
        self.lines.push(format!("{object}: ref, {sum}: i32 = call f{callee} slots, {first}, {second}, {}", self.sum));
        self.objects.push(object);
        self.sum = sum;
    }

    /// The arguments that hand an object and the sum on.
    fn state(&mut self) -> String {
        let object = if self.random.u32(..16) == 0 { "null".into() } else { self.object() };
        format!("{object}, {}", self.sum)
    }

    /// Starts a block that takes an object and the sum, and perhaps more.
    fn receive(&mut self, block: &str, more: &str) {
        self.sum = format!("{block}_sum");
        self.objects.push(format!("{block}_object"));
        self.lines.push(format!("{block}({block}_object: ref, {}: i32{more}):", self.sum));
    }

    fn conditional(&mut self, depth: u32) {
        let mask = 1 << self.random.u32(..3);
        let test = self.define("i32", format!("and {}, {mask}", self.sum));
        let [then, otherwise, merge] = ["then", "otherwise", "merge"].map(|name| self.name(name));
        self.lines.push(format!("branch {test}, {then}, {otherwise}"));
        let (visible, sum) = (self.objects.len(), self.sum.clone());
        for arm in [then, otherwise] {
            self.lines.push(format!("{arm}:"));
            self.statements(depth);
            let state = self.state();
            self.lines.push(format!("jump {merge}({state})"));
            self.objects.truncate(visible);
            self.sum = sum.clone();
        }
        self.receive(&merge, "");
    }

    fn repeat(&mut self, depth: u32) {
        let trips = self.define("i32", format!("and {}, 3", self.sum));
        let ([head, body, exit, left], state) =
            (["head", "body", "exit", "left"].map(|name| self.name(name)), self.state());
        self.lines.push(format!("jump {head}({state}, {trips})"));
        self.receive(&head, &format!(", {left}: i32"));
        self.lines.push(format!("branch {left}, {body}, {exit}\n{body}:"));
        let (visible, sum) = (self.objects.len(), self.sum.clone());
        self.statements(depth);
        let (fewer, state) = (self.define("i32", format!("sub {left}, 1")), self.state());
        self.lines.push(format!("jump {head}({state}, {fewer})\n{exit}:"));
        self.objects.truncate(visible);
        self.sum = sum;
    }

    fn function_body(&mut self, first_callee: u32) {
        (self.objects, self.sum, self.first_callee) =
            (vec!["first".into(), "second".into()], "seed".into(), first_callee);
        self.allocate();
        self.statements(2);
    }
}

#[test]
fn random_programs_keep_their_object_graphs() {
    let (mut unboxed, mut sunk, mut lent) = (0, 0, 0);
    for seed in 0..PROGRAMS {
        let random = Rng::with_seed(seed);
        let mut writer = Writer { random, lines: Vec::new(), objects: Vec::new(), sum: String::new(), first_callee: 0 };
        writer.function_body(0);
        writer.lines.push(format!("out[0] = {}\nreturn", writer.sum));
        for function in 0..FUNCTIONS {
            let inlining = if writer.random.bool() { "inline_never" } else { "" };
            writer.lines.push(format!("f{function} = function {inlining} -> ref, i32"));
            writer.lines.push("entry(slots: ref, first: ref, second: ref, seed: i32):".into());
            writer.function_body(function + 1);
            let state = writer.state();
            writer.lines.push(format!("return {state}"));
        }
        let kernel = optimize("out: ref, slots: ref, first: ref, second: ref, seed: i32", &writer.lines.join("\n"));
        unboxed += kernel.simplifying.references_unboxed;
        lent += kernel.simplifying.objects_lent;
        sunk += kernel.simplifying.allocations_sunk;
        for sum in 0..16 {
            let second = if sum == 15 { Null } else { Object("V", vec![("x", 2)]) };
            kernel.compare(&[ints(1), Array(vec![Null; 3]), Object("V", vec![("x", 5)]), second, Int(sum)]);
        }
    }
    assert!(unboxed > 200 && sunk > 50 && lent > 0, "{unboxed} unboxed, {sunk} sunk, {lent} lent");
}
