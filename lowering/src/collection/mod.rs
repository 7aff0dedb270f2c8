//! What the device's garbage collector needs from the compiler. It works on the optimised module, so an object that
//! stays in registers costs nothing, and a kernel that does not allocate is left as it is.
//!
//! | part | finds |
//! |---|---|
//! | [`safepoints`] | the allocations, and the calls that lead to one, at which a thread may collect |
//! | [`liveness`] | the references that are alive at each |
//! | [`roots`] | where to store those, so that the collector finds exactly them |
//! | [`escapes`] | the stores that may publish an object |
//! | [`privacy`] | the allocations whose objects may lie on the stack, where they need no collector |

mod escapes;
mod liveness;
mod privacy;
mod roots;
mod safepoints;

pub use escapes::Escapes;
pub use privacy::{PublicTypes, allow_objects_on_stack};

use cranelift_entity::EntitySet;
use safepoints::Safepoints;
use ssa::{Check, Function, Module, Op, Value};

pub fn allocates(op: &Op) -> bool {
    matches!(op, Op::New(_) | Op::NewArray(_) | Op::NewArrayOfTypeId(_) | Op::Clone)
}

pub fn makes_garbage(module: &Module) -> bool {
    Safepoints::new(module).are_needed(module)
}

/// Says whether the kernel may collect. If so, each allocation gets the link to its roots as one more argument.
pub fn track_roots(module: &mut Module) -> bool {
    let safepoints = Safepoints::new(module);
    let collects = safepoints.are_needed(module);
    if collects {
        for id in module.reachable_functions() {
            roots::link_frames(&mut module.functions[id], id, id == module.body, &safepoints);
        }
    }
    collects
}

/// Values that never refer to an object that the kernel made.
fn outside_heap(function: &Function, is_body: bool) -> EntitySet<Value> {
    let mut outside = EntitySet::new();
    outside.extend(function.params().iter().copied().filter(|_| is_body));
    for inst in function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts) {
        let is_outside = match inst.op {
            Op::Const(_) | Op::Literal(_) | Op::SharedArray(..) => true,
            Op::Get(_, access) => access.constant,
            Op::Check(Check::Cast(_)) => outside.contains(inst.args[0]),
            _ => false,
        };
        outside.extend(inst.results.iter().copied().filter(|_| is_outside));
    }
    outside
}
