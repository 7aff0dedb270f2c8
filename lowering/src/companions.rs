//! Finds the classes of the functions that a kernel is launched with, such as the combiner beside a reduction's term.
//!
//! Where a lambda goes straight into a call of `Device`, and the function beside it is made in the same method, the
//! kernel is compiled for that function alone. Otherwise it is compiled for every implementation on the class path.
//! Either way the image lists the classes and the run time refuses any other, so nothing here can make a result wrong.

use crate::Program;
use crate::discovery::{KernelSpec, api_type};
use crate::flow::Flow;
use crate::flow::facts::{Fact, Root};
use crate::java::captures::instructions;
use kernel_image::Role;
use ssa::{Function, Inst, Op, Place, TypeName, Value};

/// What the launch's argument in this role may be.
pub fn admit(program: &Program, flow: &mut Flow, spec: &KernelSpec, role: Role, interface: TypeName) -> Fact {
    // A pipeline's kernel object is all of its launch's functions.
    if spec.form.is_some() {
        flow.companions.push((role, vec![spec.subjects[0]]));
        return flow.arguments[Role::Kernel as usize];
    }
    let listed = spec.options.types.iter().copied().filter(|&class| {
        flow.hierarchy.is_subtype(class, interface)
            && flow.hierarchy.class(class).is_ok_and(|class| class.is_concrete())
    });
    let known =
        if spec.is_for_launch { Some(listed.collect()) } else { passed_beside(program, spec.subjects[0], interface) };
    let (fact, classes) = match known {
        Some(classes) => {
            let objects = classes.iter().map(|&class| flow.facts.host_object(class, true, Root::Untracked.into()));
            (flow.facts.of(objects.collect::<Vec<_>>()), classes)
        }
        None => {
            let classes =
                program.arrivals.candidates(&program.bodies, flow.budget.scope, interface, None, &spec.options.types);
            (flow.facts.host(interface, false, Root::Untracked), classes.to_vec())
        }
    };
    flow.companions.push((role, classes));
    fact
}

/// None unless every use of the lambda shows it.
fn passed_beside(program: &Program, subject: TypeName, interface: TypeName) -> Option<Vec<TypeName>> {
    let hierarchy = &program.bodies.hierarchy;
    let mut classes = Vec::new();
    for site in &hierarchy.class(subject).ok()?.lambda.as_ref()?.sites {
        let function = hierarchy.path.body(site.method).ok()?;
        for made in instructions(&function).filter(|inst| inst.op == Op::New(subject)) {
            for user in users(&function, made.results[0])? {
                if !matches!(user.op, Op::Put(Place::Field(field), _) if field.owner == subject) {
                    classes.push(hierarchy.class_of(&function, argument_of_launch(user, interface)?)?);
                }
            }
        }
    }
    classes.sort();
    classes.dedup();
    (!classes.is_empty() && classes.iter().all(|&class| hierarchy.class(class).is_ok())).then_some(classes)
}

/// None if the value is also returned, or merged with another.
fn users(function: &Function, value: Value) -> Option<Vec<&Inst>> {
    let leaves = function
        .reverse_postorder()
        .into_iter()
        .map(|block| &function.blocks[block].terminator)
        .any(|end| end.operands().contains(&value) || end.edges().any(|edge| edge.args.contains(&value)));
    (!leaves).then(|| instructions(function).filter(|inst| inst.args.contains(&value)).collect())
}

fn argument_of_launch(call: &Inst, interface: TypeName) -> Option<Value> {
    let Op::Invoke(_, method) = call.op else { return None };
    let place = method.parameter_descriptors().position(|ty| TypeName::of_descriptor(ty) == Some(interface))?;
    call.args.get(1 + place).copied().filter(|_| method.owner == api_type("Device"))
}
