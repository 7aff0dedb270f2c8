//! What no other thread can reach needs no monitor and no atomic instruction. Any other object that meets one of those
//! must lie in the heap.

use super::function::{Context, continuation};
use super::{Linker, function_id};
use crate::flow::InstanceId;
use crate::flow::facts::{Fact, Object};
use crate::java::runtime::{MONITOR_ENTER, MONITOR_EXIT};
use frontend_jvm::Source;
use rustc_hash::FxHashSet;
use ssa::{Access, Builder, Inst, Module, Op, Order, Place, Values};

pub fn is_monitor_call(op: &Op) -> bool {
    matches!(op, Op::Invoke(_, method) if *method == *MONITOR_ENTER || *method == *MONITOR_EXIT)
}

impl Linker<'_, '_> {
    /// A method's entries and exits pair up, so it leaves out all or none. Those of the runtime's locks do not.
    pub fn needs_monitors(&self, id: InstanceId) -> bool {
        let instance = &self.flow.instances[id];
        let insts = instance.body.function.blocks.values().flat_map(|data| &data.insts);
        instance.body.source == Source::Runtime
            || insts.filter(|inst| is_monitor_call(&inst.op)).any(|call| {
                let objects = self.flow.facts.objects(instance.facts[call.args[0]]);
                !objects.is_empty() && !self.accesses.escapes.are_private(&objects)
            })
    }

    /// Emits an instruction that is linked but for this. Where its object may be private or not, the code tests that.
    pub fn emit_for_privacy(&mut self, builder: &mut Builder, at: Context, op: Op, inst: &Inst) {
        let objects = self.needing_heap(at.id, &op, inst);
        let is_private = |object: &Object| self.accesses.escapes.are_private(&[*object]);
        let (private, public): (Vec<_>, Vec<_>) = objects.into_iter().partition(is_private);
        let linked = Inst { op, ..inst.clone() };
        let Some(plain) = plain_form(builder, &linked).filter(|_| !private.is_empty()) else {
            self.needing_heap.extend(private.into_iter().chain(public).map(|object| (at.id, object)));
            return builder.define(linked.op, &inst.args, &inst.results);
        };
        if public.is_empty() {
            return emit(builder, Inst { op: plain, ..linked }, true);
        }
        let is_on_stack = self.support.value(builder, "PrivateHeap.holds(Ljava/lang/Object;)Z", &inst.args[..1]);
        let [on_stack, in_heap] = [(); 2].map(|()| continuation(builder, &[]));
        let after = continuation(builder, &inst.results);
        builder.branch(is_on_stack, on_stack, in_heap);
        for (block, op) in [(on_stack, plain), (in_heap, linked.op)] {
            builder.block = block;
            let results: Values =
                inst.results.iter().map(|&result| builder.function.values.push(builder.type_of(result))).collect();
            emit(builder, Inst { op, results: results.clone(), ..inst.clone() }, block == on_stack);
            builder.jump(after, &results);
        }
        builder.block = after;
        self.needing_heap.extend(public.into_iter().map(|object| (at.id, object)));
    }

    /// The objects that the instruction addresses, or accesses atomically.
    fn needing_heap(&mut self, id: InstanceId, op: &Op, inst: &Inst) -> Vec<Object> {
        let base = inst.args.first().map_or(Fact::Nothing, |&base| self.flow.instances[id].facts[base]);
        match *op {
            Op::Get(_, access) | Op::Put(_, access) if access.order == Order::Plain => Vec::new(),
            Op::Get(place, _) | Op::Put(place, _) | Op::Update(place, ..) => match place {
                Place::Field(_) | Place::Element(_) => self.flow.accessed(place, base),
                Place::Raw(_) | Place::Bytes(_) => self.flow.facts.objects(base).to_vec(),
                Place::Static(_) | Place::Thread(_) => Vec::new(),
            },
            Op::Bitcast => self.flow.facts.objects(base).to_vec(),
            _ => Vec::new(),
        }
    }
}

/// The same access to an object that no other thread can reach, if there is one.
fn plain_form(builder: &Builder, inst: &Inst) -> Option<Op> {
    let plain = |access| Access { order: Order::Plain, ..access };
    match inst.op {
        // It may be of a monitor's words, which a private object lacks.
        Op::Get(Place::Raw(_), _) | Op::Put(Place::Raw(_), _) => None,
        Op::Get(place, access) => Some(Op::Get(place, plain(access))),
        Op::Put(place, access) => Some(Op::Put(place, plain(access))),
        Op::Update(place, op, access) if optimizer::can_split_update(op, builder.type_of(inst.results[0])) => {
            Some(Op::Update(place, op, plain(access)))
        }
        _ => None,
    }
}

fn emit(builder: &mut Builder, inst: Inst, is_plain: bool) {
    if !(is_plain && optimizer::split_update(builder, &inst)) {
        builder.define(inst.op, &inst.args, &inst.results);
    }
}

/// The objects of those functions that are still called, which the code of a monitor that was left out is not.
pub fn in_use<'a>(noted: &'a [(InstanceId, Object)], module: &Module) -> impl Iterator<Item = Object> + use<'a> {
    let called: FxHashSet<_> = module.reachable_functions().into_iter().collect();
    noted.iter().filter(move |(id, _)| called.contains(&function_id(*id))).map(|&(_, object)| object)
}
