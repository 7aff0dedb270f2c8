//! Makes one function for all the virtual calls that choose among the same many targets, as those of `hashCode` and
//! `equals` do throughout the JDK's collections and libraries. A switch at each would be half of such a kernel's code.

use super::{Linker, function_id};
use crate::flow::{CallSite, Callee, Flow, InstanceId, OrderedMap, OrderedSet};
use cranelift_entity::EntityRef;
use ssa::{Builder, Constant, FuncId, Function, Inst, MethodRef, Op, Storage, Terminator, Type};

const FEWEST_TARGETS: usize = 4;

/// They are numbered after the instances.
pub struct Dispatchers {
    first: usize,
    calls: OrderedSet<(MethodRef, CallSite)>,
}

impl Dispatchers {
    pub fn plan(flow: &Flow, reachable: &OrderedSet<InstanceId>) -> Dispatchers {
        let mut counts = OrderedMap::<_, usize>::default();
        for instance in reachable.iter().map(|&id| &flow.instances[id]) {
            for (&(block, index), site) in
                instance.sites.iter().filter(|(_, site)| site.targets.len() >= FEWEST_TARGETS)
            {
                // Calls of the program's own methods are few, and may be what its speed depends on.
                if let Op::Invoke(_, method) = instance.body.function.blocks[block].insts[index].op
                    && crate::flow::host::follows(flow.hierarchy.source(method.owner))
                {
                    *counts.entry((method, in_fixed_order(site))).or_default() += 1;
                }
            }
        }
        let repeated = counts.into_iter().filter_map(|(call, count)| (count > 1).then_some(call));
        Dispatchers { first: flow.instances.len(), calls: repeated.collect() }
    }

    /// The number after the last of them.
    pub fn end(&self) -> usize {
        self.first + self.calls.len()
    }

    pub fn find(&self, call: &Inst, site: &CallSite) -> Option<FuncId> {
        let Op::Invoke(_, method) = call.op else { return None };
        self.calls.get_index_of(&(method, in_fixed_order(site))).map(|index| FuncId::new(self.first + index))
    }
}

/// The same for all sites that make the same choice.
fn in_fixed_order(site: &CallSite) -> CallSite {
    let mut sorted = site.clone();
    sorted.targets.sort_by(|a, b| a.classes.cmp(&b.classes));
    let for_arrays = site.fallback.arrays.map(|index| &site.targets[index]);
    sorted.fallback.arrays = sorted.targets.iter().position(|target| Some(target) == for_arrays);
    sorted.targets.iter_mut().for_each(|target| target.is_speculative = false);
    sorted
}

impl Linker<'_, '_> {
    pub fn link_dispatchers(&mut self) -> Vec<Function> {
        self.dispatchers.calls.clone().iter().map(|(method, site)| self.link_dispatcher(*method, site)).collect()
    }

    /// Whether the site's dispatcher returns an exception too.
    pub fn any_unwinds(&self, site: &CallSite) -> bool {
        site.targets.iter().filter_map(|target| target.instance()).any(|callee| self.flow.instances[callee].unwinds())
    }

    /// It has no position, so stack traces do not show it.
    fn link_dispatcher(&mut self, method: MethodRef, site: &CallSite) -> Function {
        self.shared_traps.clear();
        let declared = method.parameter_descriptors().map(|ty| Storage::of_descriptor(ty).value_type());
        let params: Vec<_> =
            [Type::Ref].into_iter().chain(declared).chain(self.counts_depth.then_some(Type::I32)).collect();
        let results_if =
            |unwinds: bool| Vec::from_iter(method.result_type().into_iter().chain(unwinds.then_some(Type::Ref)));
        let unwinds = self.any_unwinds(site);
        let mut function = Function::new(format!("any {method}").as_str().into(), &params, &results_if(unwinds));
        let (entry, args) = (function.entry(), function.params().to_vec());
        let blocks: Vec<_> = site.targets.iter().map(|_| function.add_block(&[])).collect();
        let builder = &mut Builder::at_end_of(&mut function, entry);
        self.dispatch(builder, site, &blocks, Some(args[0]));
        for (target, block) in site.targets.iter().zip(blocks) {
            builder.block = block;
            match &target.callee {
                Callee::Refused(problem) => self.refuse(builder, problem),
                &Callee::Code(callee) => {
                    let callee_unwinds = self.flow.instances[callee].unwinds();
                    let mut values = builder.emit(Op::Call(function_id(callee)), &args, &results_if(callee_unwinds));
                    values.extend((unwinds && !callee_unwinds).then(|| builder.constant(Constant::Null)));
                    builder.terminate(Terminator::Return(values));
                }
            }
        }
        function
    }
}
