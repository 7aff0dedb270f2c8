//! The JVM's locals and operand stack (JVMS 2.6), holding SSA values. Every use is checked against its type.

use super::{Result, invalid};
use class_file::Shuffle;
use fixedbitset::FixedBitSet;
use ssa::{Type, Value};

/// One word. `V` is a value, or nothing where only the type matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot<V> {
    /// Unset, dead, or the second word of a `long` or a `double`.
    Empty,
    Value(Type, V),
    /// What `jsr` pushes. It is known while translating, so it never becomes a value.
    ReturnAddress(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Frame<V = Value> {
    locals: Vec<Slot<V>>,
    stack: Vec<Slot<V>>,
}

/// A frame without its values. Paths that reach one instruction with equal shapes share a block.
pub(super) type Shape = Frame<()>;

fn is_wide(ty: Type) -> bool {
    matches!(ty, Type::I64 | Type::F64)
}

impl<V: Copy> Slot<V> {
    fn map<W>(self, value: impl FnOnce(Type, V) -> W) -> Slot<W> {
        match self {
            Slot::Empty => Slot::Empty,
            Slot::Value(ty, old) => Slot::Value(ty, value(ty, old)),
            Slot::ReturnAddress(target) => Slot::ReturnAddress(target),
        }
    }
}

impl<V: Copy> Frame<V> {
    /// Replaces each value, in a fixed order.
    pub fn map<W>(&self, mut value: impl FnMut(Type, V) -> W) -> Frame<W> {
        let mut slots = |slots: &[Slot<V>]| slots.iter().map(|slot| slot.map(&mut value)).collect();
        Frame { locals: slots(&self.locals), stack: slots(&self.stack) }
    }
}

impl Frame {
    pub fn on_entry(max_locals: u16, params: impl Iterator<Item = (Type, Value)>) -> Result<Frame> {
        let mut frame = Frame { locals: Vec::new(), stack: Vec::new() };
        params.for_each(|(ty, value)| frame.push(ty, value));
        if frame.stack.len() > max_locals.into() {
            return Err(invalid("the parameters do not fit the locals"));
        }
        std::mem::swap(&mut frame.locals, &mut frame.stack);
        frame.locals.resize(max_locals.into(), Slot::Empty);
        Ok(frame)
    }

    pub fn words(&self) -> usize {
        self.locals.len() + self.stack.len()
    }

    pub fn without_stack(&self) -> Frame {
        Frame { locals: self.locals.clone(), stack: Vec::new() }
    }

    /// Its shape and its values, without the dead locals.
    pub fn split(mut self, live: &FixedBitSet) -> (Shape, Vec<Value>) {
        live.zeroes().for_each(|local| self.locals[local] = Slot::Empty);
        let mut values = Vec::new();
        (self.map(|_, value| values.push(value)), values)
    }

    pub fn push(&mut self, ty: Type, value: Value) {
        self.stack.push(Slot::Value(ty, value));
        self.stack.extend(is_wide(ty).then_some(Slot::Empty));
    }

    pub fn push_return_address(&mut self, target: usize) {
        self.stack.push(Slot::ReturnAddress(target));
    }

    pub fn pop(&mut self, ty: Type) -> Result<Value> {
        let is_whole = !is_wide(ty) || self.stack.pop() == Some(Slot::Empty);
        match self.stack.pop() {
            Some(Slot::Value(found, value)) if is_whole && found == ty => Ok(value),
            _ => Err(invalid(format!("an instruction does not find its {ty:?} operand"))),
        }
    }

    /// The last type is that of the top of the stack.
    pub fn pop_all(&mut self, types: &[Type]) -> Result<Vec<Value>> {
        let mut values = types.iter().rev().map(|&ty| self.pop(ty)).collect::<Result<Vec<_>>>()?;
        values.reverse();
        Ok(values)
    }

    pub fn shuffle(&mut self, shuffle: Shuffle) -> Result<()> {
        let height = self.stack.len();
        let below = |words: u8| height.checked_sub(words.into()).ok_or_else(|| invalid("the operand stack underflows"));
        match shuffle {
            Shuffle::Pop { words } => self.stack.truncate(below(words)?),
            Shuffle::Swap => self.stack.swap(below(1)?, below(2)?),
            Shuffle::Duplicate { words, under } => {
                let place = below(words + under)?;
                self.stack.extend_from_within(below(words)?..);
                self.stack[place..].rotate_right(words.into());
            }
        }
        Ok(())
    }

    // `Flow` has checked that every local is in range.

    pub fn local(&self, local: u16, ty: Type) -> Result<Value> {
        match self.locals[usize::from(local)] {
            Slot::Value(found, value) if found == ty => Ok(value),
            _ => Err(invalid(format!("local {local} is read as {ty:?} but does not hold one"))),
        }
    }

    pub fn set_local(&mut self, local: u16, ty: Type, value: Value) {
        self.locals[usize::from(local)] = Slot::Value(ty, value);
    }

    /// Moves the top of the stack into a local.
    pub fn store(&mut self, local: u16, ty: Type) -> Result<()> {
        let address = self.stack.pop_if(|top| ty == Type::Ref && matches!(top, Slot::ReturnAddress(_)));
        self.locals[usize::from(local)] = match address {
            Some(address) => address,
            None => Slot::Value(ty, self.pop(ty)?),
        };
        Ok(())
    }

    pub fn return_address(&self, local: u16) -> Result<usize> {
        match self.locals[usize::from(local)] {
            Slot::ReturnAddress(target) => Ok(target),
            _ => Err(invalid(format!("ret finds no return address in local {local}"))),
        }
    }
}
