//! The class of what a lambda of the program has captured, where the method that makes the lambda shows it.
//!
//! A captured `Map` is then the one `HashMap`, and the `Function1` that Kotlin wraps in a kernel is the one lambda. It
//! is only a forecast, since that method may have changed: a virtual call still tests the class.

use super::hierarchy::Hierarchy;
use frontend_jvm::Source;
use ssa::{Check, FieldRef, Function, Inst, Op, Place, TypeName, Value};

impl Hierarchy<'_> {
    /// None unless the field is a capture, and all the lambda's sites put an object of one class in it.
    pub fn captured_class(&self, field: FieldRef) -> Option<TypeName> {
        let owner = self.class(field.owner).ok().filter(|class| class.source == Source::Input)?;
        let sites = &owner.lambda.as_ref()?.sites;
        self.captures.get_or(field, || {
            let mut classes = Vec::new();
            for site in sites {
                let function = self.path.body(site.method).ok()?;
                let is_store = |inst: &&Inst| matches!(inst.op, Op::Put(Place::Field(stored), _) if stored == field);
                for store in instructions(&function).filter(is_store) {
                    classes.push(self.class_of(&function, store.args[1])?);
                }
            }
            classes.first().copied().filter(|first| classes.iter().all(|class| class == first))
        })
    }

    /// The exact class of a value, where the function that holds it shows that.
    pub fn class_of(&self, function: &Function, value: Value) -> Option<TypeName> {
        let definition = instructions(function).find(|inst| inst.results.contains(&value))?;
        match definition.op {
            Op::New(class) => Some(class),
            Op::Check(Check::Cast(_)) => self.class_of(function, definition.args[0]),
            Op::Get(Place::Static(field), _) => field.reference_type().filter(|&ty| self.is_leaf(ty)),
            _ => None,
        }
    }
}

pub fn instructions(function: &Function) -> impl Iterator<Item = &Inst> {
    function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts)
}
