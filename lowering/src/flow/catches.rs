//! Which of the exceptions that the JVM itself throws some handler would catch.
//!
//! One that no handler catches is never made on the device: the thread reports it and ends.

use crate::java::hierarchy::Hierarchy;
use crate::java::runtime;
use ssa::{Check, MethodRef, Terminator, TypeName};
use std::sync::LazyLock;

/// Does nothing where `System.arraycopy`'s exceptions may be caught, and elsewhere reports one with its two details.
pub static REPORT_COPY: LazyLock<MethodRef> =
    LazyLock::new(|| runtime::method("jdk/CopyFailures.reportUnlessCaught(JJ)V"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Null,
    Bounds,
    Divisor,
    ArraySize,
    Cast,
    Store,
    StackOverflow,
}

const FAULTS: [(Fault, &str, &str); 7] = [
    (Fault::Null, "java/lang/NullPointerException", "nullPointer()"),
    (Fault::Bounds, "java/lang/ArrayIndexOutOfBoundsException", "outOfBounds(II)"),
    (Fault::Divisor, "java/lang/ArithmeticException", "divisionByZero()"),
    (Fault::ArraySize, "java/lang/NegativeArraySizeException", "negativeSize(I)"),
    (Fault::Cast, "java/lang/ClassCastException", "badCast()"),
    (Fault::Store, "java/lang/ArrayStoreException", "badStore()"),
    (Fault::StackOverflow, "java/lang/StackOverflowError", "stackOverflow()"),
];

impl Fault {
    pub fn of(check: Check) -> Option<Fault> {
        Some(match check {
            Check::Initialized(_) => return None,
            Check::NotNull => Fault::Null,
            Check::Bounds => Fault::Bounds,
            Check::Divisor => Fault::Divisor,
            Check::ArraySize => Fault::ArraySize,
            Check::Cast(_) => Fault::Cast,
            Check::Store => Fault::Store,
        })
    }

    /// The runtime's method that makes the exception. It takes as many of the check's arguments as it needs.
    pub fn maker(self) -> MethodRef {
        runtime::method(&format!("Faults.{}Ljava/lang/Throwable;", FAULTS[self as usize].2))
    }
}

/// A bit for each fault, and one for there being any handler at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Catches(u8);

impl Catches {
    pub const NOTHING: Catches = Catches(0);
    const HANDLER: u8 = 1 << FAULTS.len();

    /// What the handler around a block's instructions catches.
    pub fn of(terminator: &Terminator, hierarchy: &Hierarchy) -> Catches {
        let Terminator::Try { catches, .. } = terminator else { return Catches::NOTHING };
        let is_caught = |class| catches.iter().any(|&caught| hierarchy.is_subtype(TypeName::new(class), caught));
        let caught = FAULTS.iter().filter(|(_, class, _)| is_caught(class));
        Catches(caught.fold(Catches::HANDLER, |bits, (fault, ..)| bits | 1 << *fault as u8))
    }

    pub fn and(self, other: Catches) -> Catches {
        Catches(self.0 | other.0)
    }

    pub fn has_handler(self) -> bool {
        self != Catches::NOTHING
    }

    pub fn includes_copy_failures(self) -> bool {
        self.includes(Fault::Bounds) || self.includes(Fault::Store)
    }

    pub fn includes(self, fault: Fault) -> bool {
        self.0 & 1 << fault as u8 != 0
    }
}
