//! The class of what a lambda of the program has captured, where the method that makes the lambda shows it.
//!
//! A captured `Map` is then the one `HashMap`, and the `Function1` that Kotlin wraps in a kernel is one of its file's
//! lambdas. It is only a forecast, since that method may have changed: a virtual call still tests the class.

use super::hierarchy::Hierarchy;
use frontend_jvm::Source;
use ssa::{Check, FieldRef, Function, Inst, MethodRef, Op, Place, TypeName, Value};
use std::collections::BTreeSet;
use std::sync::Arc;

/// In the name of the class by which Kotlin makes an interface of a function. Its constructor sets its one field.
const KOTLIN_WRAPPER: &str = "$sam$";

impl Hierarchy<'_> {
    /// None unless the field is a capture, and each place that sets it shows the class.
    pub fn captured_classes(&self, field: FieldRef) -> Option<Arc<[TypeName]>> {
        let owner = self.class(field.owner).ok().filter(|class| class.source == Source::Input)?;
        self.captures.get_or(field, || match &owner.lambda {
            Some(lambda) => self.classes_given(
                lambda.sites.iter().map(|site| site.method),
                |op| matches!(*op, Op::Put(Place::Field(stored), _) if stored == field),
            ),
            None if field.owner.as_str().contains(KOTLIN_WRAPPER) && owner.fields.len() == 1 => self.classes_given(
                self.methods_that_may_name(field.owner)?.into_iter(),
                |op| matches!(op, Op::Invoke(_, called) if called.owner == field.owner && called.name == "<init>"),
            ),
            None => None,
        })
    }

    /// The classes of the second operand, in those of the methods' instructions that are chosen.
    fn classes_given(
        &self,
        methods: impl Iterator<Item = MethodRef>,
        is_chosen: impl Fn(&Op) -> bool,
    ) -> Option<Arc<[TypeName]>> {
        let mut classes = BTreeSet::new();
        for method in methods {
            let function = self.path.body(method).ok()?;
            for inst in instructions(&function).filter(|inst| is_chosen(&inst.op)) {
                classes.insert(self.class_of(&function, *inst.args.get(1)?).filter(|class| !class.is_array())?);
            }
        }
        (!classes.is_empty()).then(|| classes.into_iter().collect())
    }

    fn methods_that_may_name(&self, class: TypeName) -> Option<Vec<MethodRef>> {
        let mut methods = Vec::new();
        for user in self.path.summaries().ok()?.iter().filter(|summary| summary.mentions.contains(&class)) {
            let user = self.class(user.name).ok()?;
            let with_code =
                user.methods.iter().filter(|method| !method.flags.is_abstract() && !method.flags.is_native());
            methods.extend(with_code.map(|method| method.reference));
        }
        Some(methods)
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
