//! Exception edges (JVMS 2.10). All that throw to one list of handlers share a block that picks among them.

use super::flow::{Catch, Region, THROWABLE};
use super::frame::Shape;
use super::{Result, Translator};
use crate::emitter::Handler;
use class_file::{Arithmetic, Constant, Instruction, Kind};
use fixedbitset::FixedBitSet;
use ssa::{Block, Edge, Op, Terminator, TypeName};

/// Whether its translation may hold an operation that throws.
fn may_throw(instruction: &Instruction) -> bool {
    use Instruction::*;
    match instruction {
        Constant(constant) => needs_linking(constant),
        Arithmetic(kind, operation) => checks_divisor(*kind, *operation),
        LoadElement(_) | StoreElement(_) | GetField(_) | PutField(_) | Invoke(..) | InvokeDynamic(_) => true,
        NewArray { .. } | ArrayLength | Throw | CheckCast(_) | MonitorEnter => true,
        Nop | Load(..) | Store(..) | Increment { .. } | Shuffle(_) | Negate(_) | Convert { .. } | Narrow(_) => false,
        Compare { .. } | If { .. } | Goto(_) | Jsr(_) | Ret(_) | Switch { .. } | Return(_) => false,
        GetStatic(_) | PutStatic(_) | New(_) | InstanceOf(_) | MonitorExit => false,
    }
}

fn needs_linking(constant: &Constant) -> bool {
    matches!(constant, Constant::MethodType(_) | Constant::MethodHandle(_) | Constant::Dynamic(_))
}

pub(super) fn checks_divisor(kind: Kind, operation: Arithmetic) -> bool {
    matches!((kind, operation), (Kind::Int | Kind::Long, Arithmetic::Div | Arithmetic::Rem))
}

impl<'t> Translator<'t> {
    /// Tells the emitter where the exceptions of the next instruction go.
    pub(super) fn enter_handlers_for(&mut self, instruction: &Instruction, region: &'t Region) -> Result<()> {
        let is_guarded = !region.catches.is_empty() || self.lock.is_some();
        self.out.handler = None;
        if is_guarded && may_throw(instruction) {
            self.out.handler = Some(self.handler(&region.catches)?);
        }
        Ok(())
    }

    fn handler(&mut self, catches: &'t [Catch]) -> Result<Handler> {
        let mut live = FixedBitSet::with_capacity(self.code.max_locals.into());
        self.effort.spend(self.frame.words() + catches.len() * (1 + live.as_slice().len()))?;
        for catch in catches {
            live.union_with(&self.flow.region(catch.target)?.live);
        }
        let (shape, args) = self.frame.without_stack().split(&live);
        let key = (catches, shape);
        let block = match self.dispatchers.get(&key) {
            Some(&block) => block,
            None => {
                let block = self.dispatcher(catches, &key.1)?;
                self.dispatchers.insert(key, block);
                block
            }
        };
        let unlocks = self.lock.is_some() && !catches.iter().any(|catch| catch.catches_everything());
        let classes = catches.iter().map(|catch| catch.class).chain(unlocks.then(|| TypeName::new(THROWABLE)));
        Ok(Handler { edge: Edge::new(block, &args), catches: classes.collect() })
    }

    fn dispatcher(&mut self, catches: &[Catch], shape: &Shape) -> Result<Block> {
        let block = self.out.function.add_block(&[]);
        self.out.function.blocks[block].cold = true;
        let frame = shape.map(|ty, ()| self.out.function.add_param(block, ty));
        let interrupted = (std::mem::replace(&mut self.out.block, block), std::mem::replace(&mut self.frame, frame));
        self.dispatch(catches)?;
        (self.out.block, self.frame) = interrupted;
        Ok(block)
    }

    fn dispatch(&mut self, catches: &[Catch]) -> Result<()> {
        self.locate(catches.first().map_or(0, |catch| catch.target));
        let exception = self.out.object(Op::Caught, &[]);
        self.push(exception);
        for catch in catches {
            let caught = self.edge(catch.target)?;
            if catch.catches_everything() {
                self.out.terminate(Terminator::Jump(caught));
                return Ok(());
            }
            let (fits, next) = (self.out.instance_of(exception, catch.class), self.out.function.add_block(&[]));
            self.out.branch(fits, caught, next);
            self.out.block = next;
        }
        self.unlock();
        self.out.effect(Op::Throw, &[exception]);
        Ok(())
    }
}
