//! How a kernel uses the host's fields and arrays with regard to other threads, as `abi::SHARING_` bits.
//!
//! The host needs that to store a launch's changes without losing those that were made meanwhile.

use super::facts::{Home, Origin};
use super::{Flow, InstanceId, Point};
use crate::java::runtime;
use cranelift_entity::{EntitySet, SecondaryMap};
use kernel_image::abi;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{AtomicOp, Block, FieldRef, Inst, Op, Order, Place, Terminator, Value};

/// Code that nests monitors deeper counts as holding one from there on.
const MOST_MONITORS: u32 = 8;
/// Through how many operations and callers a result is followed.
const MOST_STEPS: u32 = 8;

const LOCKS: &str = "java/util/concurrent/locks";

#[derive(Default)]
pub struct Sharing {
    /// Static ones too.
    pub fields: FxHashMap<FieldRef, u32>,
    pub arrays: FxHashMap<Origin, u32>,
}

impl Flow<'_> {
    pub fn sharing(&mut self, root: InstanceId) -> Sharing {
        let instances = self.reachable(root);
        let held: FxHashMap<_, _> = instances.iter().map(|&id| (id, self.points_under_monitors(id))).collect();
        let called_there = |(&id, points): (&InstanceId, &FxHashSet<Point>)| {
            let sites = self.instances[id].sites.iter().filter(|(point, _)| points.contains(point));
            sites.flat_map(|(_, site)| &site.targets).filter_map(|target| target.instance()).collect::<Vec<_>>()
        };
        let (mut pending, mut guarded) = (Vec::from_iter(held.iter().flat_map(called_there)), EntitySet::new());
        while let Some(id) = pending.pop() {
            if guarded.insert(id) {
                pending.extend(self.instances[id].callees());
            }
        }
        let mut sharing = Sharing::default();
        // A lock need not be released by the method that took it, so any code may run under one.
        let locks = self.host_fields.keys().filter(|field| field.owner.package() == LOCKS);
        sharing.fields.extend(locks.map(|&field| (field, abi::SHARING_GUARDED)));
        let has_locks = !sharing.fields.is_empty();
        for id in instances {
            let body = self.instances[id].body.clone();
            for &block in &body.order {
                let live = &body.function.blocks[block].insts[..self.instances[id].completing[block]];
                for (index, inst) in live.iter().enumerate() {
                    let is_guarded = has_locks || guarded.contains(id) || held[&id].contains(&(block, index));
                    self.note_access(&mut sharing, id, inst, is_guarded);
                }
            }
        }
        sharing
    }

    fn note_access(&mut self, sharing: &mut Sharing, id: InstanceId, inst: &Inst, is_guarded: bool) {
        let (place, bits) = match inst.op {
            Op::Get(place, access) | Op::Put(place, access) => (
                place,
                if is_guarded || access.order != Order::Plain { abi::SHARING_GUARDED } else { abi::SHARING_PLAIN },
            ),
            Op::Update(place, op, _) => {
                let is_blind = !is_guarded
                    && place.storage().value_type().is_integer()
                    && self.is_dropped(id, inst.results[0], MOST_STEPS);
                (place, accumulation(op).filter(|_| is_blind).unwrap_or(abi::SHARING_UPDATE))
            }
            _ => return,
        };
        let holders = match place {
            Place::Field(_) | Place::Element(_) | Place::Bytes(_) => {
                self.accessed(place, self.instances[id].facts[inst.args[0]])
            }
            _ => Vec::new(),
        };
        match place {
            Place::Field(field) | Place::Static(field) => {
                let is_hosts = place == Place::Static(field) || holders.iter().any(|holder| holder.is_host());
                if is_hosts && self.hierarchy.resolve_field(field).is_ok_and(|field| !field.flags.is_final()) {
                    *sharing.fields.entry(field).or_default() |= bits;
                }
            }
            _ => {
                for array in holders.into_iter().filter(|array| array.may_have_other_origins()) {
                    let Home::HostArray(origin) = array.home else { continue };
                    // No thread changes a string's bytes, so the host need not check them.
                    let is_text = array.found_in().is_some_and(|field| field.owner == *runtime::STRING);
                    *sharing.arrays.entry(origin).or_default() |= if is_text { abi::SHARING_PLAIN } else { bits };
                }
            }
        }
    }

    /// The instructions at which the instance itself may hold a monitor.
    fn points_under_monitors(&self, id: InstanceId) -> FxHashSet<Point> {
        let function = &self.instances[id].body.function;
        let mut points = FxHashSet::default();
        let mut depths: SecondaryMap<Block, Option<u32>> = SecondaryMap::new();
        let mut pending = vec![(function.entry(), 0)];
        while let Some((block, mut depth)) = pending.pop() {
            if depths[block] >= Some(depth) {
                continue;
            }
            depths[block] = Some(depth);
            let (data, mut deepest) = (&function.blocks[block], depth);
            for (index, inst) in data.insts.iter().enumerate() {
                points.extend((depth > 0).then_some((block, index)));
                match inst.op {
                    _ if depth == MOST_MONITORS => {}
                    Op::Invoke(_, method) if method == *runtime::MONITOR_ENTER => depth += 1,
                    Op::Invoke(_, method) if method == *runtime::MONITOR_EXIT => depth = depth.saturating_sub(1),
                    _ => deepest = depth,
                }
            }
            match &data.terminator {
                Terminator::Try { normal, handler, .. } => {
                    pending.extend([(normal.target, depth), (handler.target, deepest)])
                }
                other => pending.extend(other.edges().map(|edge| (edge.target, depth))),
            }
        }
        points
    }

    /// Whether nothing depends on the value, in this instance or in its callers.
    fn is_dropped(&self, id: InstanceId, value: Value, steps: u32) -> bool {
        let Some(steps) = steps.checked_sub(1) else { return false };
        let body = &self.instances[id].body;
        body.order.iter().map(|&block| &body.function.blocks[block]).all(|data| {
            let mut users = data.insts.iter().filter(|inst| inst.args.contains(&value));
            users.all(|user| {
                matches!(user.op, Op::Binary(_) | Op::Convert) && self.is_dropped(id, user.results[0], steps)
            }) && data.terminator.edges().all(|edge| !edge.args.contains(&value))
                && (!data.terminator.operands().contains(&value)
                    || matches!(data.terminator, Terminator::Return(_)) && self.is_result_dropped(id, steps))
        })
    }

    fn is_result_dropped(&self, id: InstanceId, steps: u32) -> bool {
        self.instances[id].callers.iter().all(|&caller| {
            let instance = &self.instances[caller];
            let calls = instance.sites.iter().filter(|(_, site)| site.targets.iter().any(|t| t.instance() == Some(id)));
            let mut results =
                calls.flat_map(|(&(block, index), _)| &instance.body.function.blocks[block].insts[index].results);
            results.all(|&result| self.is_dropped(caller, result, steps))
        })
    }
}

fn accumulation(op: AtomicOp) -> Option<u32> {
    Some(match op {
        AtomicOp::Add => abi::SHARING_ADD,
        AtomicOp::Min => abi::SHARING_MIN,
        AtomicOp::Max => abi::SHARING_MAX,
        AtomicOp::And => abi::SHARING_AND,
        AtomicOp::Or => abi::SHARING_OR,
        AtomicOp::Xor => abi::SHARING_XOR,
        _ => return None,
    })
}
