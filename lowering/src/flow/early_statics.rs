//! Finds what a class's initialiser would do out of turn.
//!
//! The host runs it before the attempt that uses the class, where the JVM runs it in the middle of a thread. That shows
//! if the thread has by then written a static field that the initialiser uses, or read one that it writes.

use super::facts::{Origin, Root};
use super::{Flow, InstanceId};
use crate::java::initialization::initialized_with;
use crate::java::statics::class_initializer;
use frontend_jvm::Source;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{Check, FieldRef, Op, Place, TypeName};

/// How far an initialiser's calls are followed.
const MOST_METHODS: usize = 256;

impl Flow<'_> {
    /// A static field whose use by the class's initialiser must come after one by the kernel.
    pub fn static_used_before(&self, root: InstanceId, class: TypeName) -> Option<FieldRef> {
        let mut shared = self.statics_of_initializer(class);
        shared.retain(|&field, writes| {
            self.statics.get(&field).is_some_and(|usage| *writes || usage.written || self.changes_behind(field))
        });
        if shared.is_empty() {
            return None;
        }
        let start = |id: InstanceId| (id, self.instances[id].body.function.entry());
        let (mut pending, mut seen) = (vec![start(root)], FxHashSet::default());
        'blocks: while let Some((id, block)) = pending.pop() {
            let instance = &self.instances[id];
            if !instance.live.contains(block) || !seen.insert((id, block)) {
                continue;
            }
            let data = &instance.body.function.blocks[block];
            for (index, inst) in data.insts.iter().enumerate() {
                match inst.op {
                    Op::Check(Check::Initialized(used)) if used == class => continue 'blocks,
                    Op::Get(Place::Static(field), _)
                        if shared.get(&field) == Some(&false) && !self.changes_behind(field) => {}
                    Op::Get(Place::Static(field), _) | Op::Put(Place::Static(field), _)
                        if shared.contains_key(&field) =>
                    {
                        return Some(field);
                    }
                    _ => {}
                }
                let targets = instance.sites.get(&(block, index)).into_iter().flat_map(|site| &site.targets);
                pending.extend(targets.filter_map(|target| target.instance()).map(start));
            }
            pending.extend(data.terminator.edges().map(|edge| (id, edge.target)));
        }
        None
    }

    /// Whether the field holds an array or an atomic variable that the kernel may change.
    fn changes_behind(&self, field: FieldRef) -> bool {
        let is_atomic = |class: &TypeName| class.as_str().starts_with("java/util/concurrent/atomic/");
        let is_written = |class| self.host_fields.iter().any(|(held, usage)| held.owner == class && usage.written);
        self.host_arrays.get(&Origin::from(Root::Static(field))).is_some_and(|usage| usage.written)
            || field.reference_type().filter(is_atomic).is_some_and(is_written)
    }

    /// Those of the program's other classes, each with whether it is stored to.
    fn statics_of_initializer(&self, class: TypeName) -> FxHashMap<FieldRef, bool> {
        let hierarchy = self.hierarchy;
        let is_own = |ty| matches!(hierarchy.source(ty), Some(Source::Input | Source::Library));
        let mut pending: Vec<_> = initialized_with(hierarchy, class).map(class_initializer).collect();
        let (mut seen, mut found) = (FxHashSet::default(), FxHashMap::default());
        while let Some(method) = pending.pop().filter(|_| seen.len() < MOST_METHODS) {
            let Some(Ok(function)) = seen.insert(method).then(|| hierarchy.path.body(method)) else { continue };
            for inst in function.blocks.values().flat_map(|data| &data.insts) {
                match inst.op {
                    Op::Get(Place::Static(field), _) | Op::Put(Place::Static(field), _)
                        if let Ok(field) = hierarchy.resolve_field(field)
                            && is_own(field.member.owner)
                            && field.member.owner != class
                            && method != class_initializer(field.member.owner) =>
                    {
                        *found.entry(field.member).or_default() |= matches!(inst.op, Op::Put(..));
                    }
                    Op::Invoke(_, callee) if let Ok(callee) = hierarchy.resolve_method(callee) => {
                        pending.extend(is_own(callee.member.owner).then_some(callee.member));
                    }
                    _ => {}
                }
            }
        }
        found
    }
}
