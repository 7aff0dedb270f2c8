//! What holds of a value wherever it is used.

use cranelift_entity::SecondaryMap;
use ssa::{Constant, Op, TypeName, Value};

pub type Knowledge = SecondaryMap<Value, Known>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Known {
    /// No value gets here.
    Unreached,
    Constant(Constant),
    /// The class is the exact one of any object that it refers to.
    Reference {
        non_null: bool,
        class: Option<TypeName>,
    },
    #[default]
    Nothing,
}

impl Known {
    pub fn of_result(op: &Op) -> Known {
        let object = |class| Known::Reference { non_null: true, class };
        match *op {
            Op::Const(constant) => Known::Constant(constant),
            Op::New(class) | Op::NewArray(class) | Op::SharedArray(class, _) => object(Some(class)),
            Op::Literal(_) | Op::NewArrayOfTypeId(_) | Op::Clone => object(None),
            _ => Known::Nothing,
        }
    }

    /// What holds of a value that may be either.
    pub fn either(self, other: Known) -> Known {
        use Known::*;
        let (non_null, class) = match (self, other) {
            (Unreached, known) | (known, Unreached) => return known,
            _ if self == other => return self,
            (Reference { class, .. }, Constant(_)) | (Constant(_), Reference { class, .. }) => (false, class),
            (Reference { .. }, Reference { .. }) => {
                (self.is_non_null() && other.is_non_null(), self.class().filter(|_| self.class() == other.class()))
            }
            _ => return Nothing,
        };
        if non_null || class.is_some() { Reference { non_null, class } } else { Nothing }
    }

    pub fn is_non_null(self) -> bool {
        matches!(self, Known::Reference { non_null: true, .. })
    }

    pub fn class(self) -> Option<TypeName> {
        if let Known::Reference { class, .. } = self { class } else { None }
    }
}
