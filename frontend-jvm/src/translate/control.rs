//! The instructions that end a region, and comparisons.

use super::{Result, Translator, invalid, value_type};
use class_file::{Instruction, Kind, Operands, Test};
use ssa::{Condition, Constant, Op, Terminator, Type, Value};

fn condition(test: Test) -> Condition {
    match test {
        Test::Eq => Condition::Eq,
        Test::Ne => Condition::Ne,
        Test::Lt => Condition::Lt,
        Test::Ge => Condition::Ge,
        Test::Gt => Condition::Gt,
        Test::Le => Condition::Le,
    }
}

/// For a three-way comparison and a test of its result that a NaN passes: the condition under which the test fails.
/// No ordering holds for a NaN, so such a test is the negation of one.
fn failing_condition(kind: Kind, nan_is_greater: bool, test: Test) -> Option<Condition> {
    match (kind, nan_is_greater, test) {
        (Kind::Long, ..) => None,
        (_, false, Test::Lt) => Some(Condition::Ge),
        (_, false, Test::Le) => Some(Condition::Gt),
        (_, true, Test::Gt) => Some(Condition::Le),
        (_, true, Test::Ge) => Some(Condition::Lt),
        _ => None,
    }
}

impl Translator<'_> {
    /// Translates the region that starts at an instruction. Returns the next, if that goes on in the same block.
    pub(super) fn region(&mut self, start: usize) -> Result<Option<usize>> {
        use Instruction as I;
        const INSTRUCTION_WORDS: usize = 16;
        let (code, region) = (self.code, self.flow.region(start)?);
        let end = region.range.end;
        self.effort.spend(INSTRUCTION_WORDS * region.range.len())?;
        for index in region.range.clone() {
            self.enter_handlers_for(&code.instructions[index], region)?;
            self.locate(index);
            match code.instructions[index..end] {
                [I::Compare { kind, nan_is_greater }, I::If { operands: Operands::IntAndZero, test, target }] => {
                    let operands = self.frame.pop_all(&[value_type(kind); 2])?;
                    match failing_condition(kind, nan_is_greater, test) {
                        Some(failing) => self.branch(failing, &operands, end, target)?,
                        None => self.branch(condition(test), &operands, target, end)?,
                    }
                }
                [I::If { operands, test, target }] => {
                    let operands = self.pop_compared(operands)?;
                    self.branch(condition(test), &operands, target, end)?;
                }
                [I::Goto(target)] => return self.go_to(target),
                [I::Jsr(target)] => {
                    self.frame.push_return_address(end);
                    return self.go_to(target);
                }
                [I::Ret(local)] => return self.go_to(self.frame.return_address(local)?),
                [I::Switch { ref cases, default }] => self.switch(cases, default)?,
                [I::Return(kind)] => self.return_from_method(kind)?,
                [I::Throw] => {
                    let exception = self.frame.pop(Type::Ref)?;
                    self.out.check_not_null(exception);
                    self.out.attempt(Op::Throw, &[exception], None);
                }
                _ => {
                    self.straight_line(&code.instructions[index])?;
                    continue;
                }
            }
            return Ok(None);
        }
        self.go_to(end)
    }

    /// Returns the target if it can go on in the current block.
    pub(super) fn go_to(&mut self, target: usize) -> Result<Option<usize>> {
        if !self.flow.region(target)?.is_merge {
            return Ok(Some(target));
        }
        let edge = self.edge(target)?;
        self.out.terminate(Terminator::Jump(edge));
        Ok(None)
    }

    fn pop_compared(&mut self, operands: Operands) -> Result<Vec<Value>> {
        let ty = match operands {
            Operands::Ints => return self.frame.pop_all(&[Type::I32; 2]),
            Operands::References => return self.frame.pop_all(&[Type::Ref; 2]),
            Operands::IntAndZero => Type::I32,
            Operands::ReferenceAndNull => Type::Ref,
        };
        Ok(vec![self.frame.pop(ty)?, self.out.constant(Constant::zero(ty))])
    }

    fn branch(&mut self, condition: Condition, operands: &[Value], then: usize, otherwise: usize) -> Result<()> {
        let holds = self.out.compare(condition, operands[0], operands[1]);
        let (then, otherwise) = (self.edge(then)?, self.edge(otherwise)?);
        self.out.branch(holds, then, otherwise);
        Ok(())
    }

    fn switch(&mut self, cases: &[(i32, usize)], default: usize) -> Result<()> {
        let key = self.frame.pop(Type::I32)?;
        let cases = cases.iter().map(|&(key, target)| Ok((key, self.edge(target)?))).collect::<Result<_>>()?;
        let default = self.edge(default)?;
        self.out.terminate(Terminator::Switch { key, cases, default });
        Ok(())
    }

    fn return_from_method(&mut self, kind: Option<Kind>) -> Result<()> {
        let ty = kind.map(value_type);
        if ty != self.method.result_type() {
            return Err(invalid("a return does not fit the method's type"));
        }
        let results = self.frame.pop_all(ty.as_slice())?;
        self.unlock();
        self.out.terminate(Terminator::Return(results.into()));
        Ok(())
    }

    pub(super) fn unlock(&mut self) {
        if let Some(lock) = self.lock {
            self.out.effect(Op::MonitorExit, &[lock]);
        }
    }

    /// -1, 0 or 1, for a comparison that no branch directly follows.
    pub(super) fn three_way_compare(&mut self, left: Value, right: Value, nan_is_greater: bool) -> Value {
        let (ordering, sign) = if nan_is_greater { (Condition::Lt, -1) } else { (Condition::Gt, 1) };
        let unordered = self.out.i32(-sign);
        [(Condition::Eq, 0), (ordering, sign)].into_iter().fold(unordered, |otherwise, (condition, result)| {
            let (holds, result) = (self.out.compare(condition, left, right), self.out.i32(result));
            self.out.value(Op::Select, &[holds, result, otherwise], Type::I32)
        })
    }
}
