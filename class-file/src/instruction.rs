//! The JVM's instructions (JVMS 6.5), with short and wide forms merged and constants looked up.
//!
//! The numbers of the small enums are hashed into fingerprints, so they never change.

use crate::{Constant, Dynamic, Member};

/// A branch's target is an index into [`Code::instructions`](crate::Code::instructions).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Instruction<'c> {
    Nop,
    Constant(Constant<'c>),
    Load(Kind, u16),
    Store(Kind, u16),
    Increment {
        local: u16,
        by: i16,
    },
    LoadElement(Element),
    StoreElement(Element),
    Shuffle(Shuffle),
    Arithmetic(Kind, Arithmetic),
    Negate(Kind),
    Convert {
        from: Kind,
        to: Kind,
    },
    /// From `int` to `byte`, `char` or `short`, and back.
    Narrow(Element),
    /// Pushes -1, 0 or 1.
    Compare {
        kind: Kind,
        nan_is_greater: bool,
    },
    If {
        operands: Operands,
        test: Test,
        target: usize,
    },
    Goto(usize),
    Jsr(usize),
    Ret(u16),
    /// The keys ascend, and no case has the default's target.
    Switch {
        cases: Vec<(i32, usize)>,
        default: usize,
    },
    Return(Option<Kind>),
    GetStatic(Member<'c>),
    PutStatic(Member<'c>),
    GetField(Member<'c>),
    PutField(Member<'c>),
    Invoke(Invocation, Member<'c>),
    InvokeDynamic(Box<Dynamic<'c>>),
    New(&'c str),
    /// The array's descriptor, and how many of its dimensions get a length: at least one.
    NewArray {
        descriptor: String,
        lengths: u8,
    },
    ArrayLength,
    Throw,
    CheckCast(&'c str),
    InstanceOf(&'c str),
    MonitorEnter,
    MonitorExit,
}

impl Instruction<'_> {
    /// Where it may branch to. A `ret`'s targets are not known here.
    pub fn targets(&self) -> impl Iterator<Item = usize> {
        let (cases, other): (&[_], _) = match self {
            Instruction::If { target, .. } | Instruction::Goto(target) | Instruction::Jsr(target) => {
                (&[], Some(*target))
            }
            Instruction::Switch { cases, default } => (cases, Some(*default)),
            _ => (&[], None),
        };
        cases.iter().map(|&(_, target)| target).chain(other)
    }

    pub fn falls_through(&self) -> bool {
        use Instruction::*;
        !matches!(self, Goto(_) | Jsr(_) | Ret(_) | Switch { .. } | Return(_) | Throw)
    }
}

/// A computational type (JVMS 2.11.1).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Int = 0,
    Long = 1,
    Float = 2,
    Double = 3,
    Reference = 4,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Int = 0,
    Long = 1,
    Float = 2,
    Double = 3,
    Reference = 4,
    /// Or `boolean`.
    Byte = 5,
    Char = 6,
    Short = 7,
}

/// Counts are in words of the operand stack, where a `long` or a `double` takes two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Pop {
        words: u8,
    },
    /// Copies the top words, and inserts the copy below them and `under` more.
    Duplicate {
        words: u8,
        under: u8,
    },
    Swap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Add = 0,
    Sub = 1,
    Mul = 2,
    Div = 3,
    Rem = 4,
    Shl = 5,
    Shr = 6,
    UnsignedShr = 7,
    And = 8,
    Or = 9,
    Xor = 10,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operands {
    IntAndZero = 0,
    Ints = 1,
    ReferenceAndNull = 2,
    References = 3,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Eq = 0,
    Ne = 1,
    Lt = 2,
    Ge = 3,
    Gt = 4,
    Le = 5,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocation {
    Virtual = 0,
    Special = 1,
    Static = 2,
    Interface = 3,
}
