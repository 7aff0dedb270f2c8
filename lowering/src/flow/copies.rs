//! Decides which calls get an instance of their own.
//!
//! A copy keeps apart what different callers pass through a helper such as `requireNonNull`. But a copy that calls on
//! with receivers of many classes would multiply, and tell nothing new; so such calls share one instance.

use super::facts::{Fact, Home, Set};
use super::interpret::Cursor;
use super::{Flow, InstanceId, Point};
use crate::java::bodies::Body;
use crate::java::runtime::THROWABLE;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{Inlining, MethodRef, Op, Type, TypeName};
use std::sync::Arc;

/// Methods this small are inlined in the end, so a copy for each call site costs nothing.
const SMALL_METHOD: usize = 28;
/// The user's methods over arrays get copies up to this size, which keeps apart the arrays that callers pass.
const ARRAY_METHOD: usize = 400;
const MAX_DEPTH: usize = 6;
/// Instructions in all copies together.
const BUDGET: usize = 30_000;
/// A call with more targets, or an argument with more objects, is wide.
const NARROW: usize = 2;
/// A call with so many targets shares even those that call no others, so that calls like it can share one switch.
const MANY_TARGETS: usize = 8;

#[derive(Default)]
pub struct Copies {
    shared: FxHashMap<MethodRef, InstanceId>,
    private: FxHashMap<(InstanceId, Point, MethodRef), InstanceId>,
    /// By the arguments that are parts of a pipeline's kernel, so that each stage calls its own function.
    for_parts: FxHashMap<(MethodRef, Vec<Set>), InstanceId>,
    size: usize,
}

impl Flow<'_> {
    pub(super) fn shared_instance(&mut self, body: Arc<Body>) -> InstanceId {
        let method = body.method;
        let id = self.copies.shared.get(&method).copied().unwrap_or_else(|| self.add_instance(body, None));
        self.copies.shared.insert(method, id);
        id
    }

    /// A call that has become wide gives up its copy.
    pub(super) fn choose_instance(
        &mut self,
        at: &Cursor,
        body: Arc<Body>,
        args: &[Fact],
        targets: usize,
    ) -> InstanceId {
        if let Some(chosen) = self.instance_for_parts(&body, args) {
            return chosen;
        }
        if at.is_cold || targets >= MANY_TARGETS || !self.is_worth_a_copy(&body) || self.is_wide(&body, args, targets) {
            return self.shared_instance(body);
        }
        let key = (at.id, at.point, body.method);
        if let Some(&chosen) = self.copies.private.get(&key) {
            return chosen;
        }
        let contexts: Vec<_> = std::iter::successors(Some(at.id), |&id| self.instances[id].context).collect();
        let chosen = match contexts.iter().find(|&&id| self.instances[id].body.method == body.method) {
            Some(&recursive) => recursive,
            None if (contexts.len() <= MAX_DEPTH && self.copies.size < BUDGET)
                || body.function.inlining == Inlining::Always =>
            {
                self.copies.size += body.size;
                self.add_instance(body, Some(at.id))
            }
            None => self.shared_instance(body),
        };
        self.copies.private.insert(key, chosen);
        chosen
    }

    fn instance_for_parts(&mut self, body: &Arc<Body>, args: &[Fact]) -> Option<InstanceId> {
        if self.known_parts.is_empty() {
            return None;
        }
        let is_part = |arg: Fact| self.facts.objects(arg).iter().all(|object| matches!(object.home, Home::Part(_)));
        let parts: Vec<_> = args.iter().map(|&arg| if is_part(arg) { arg.set() } else { Set::EMPTY }).collect();
        if parts.iter().all(|&set| set == Set::EMPTY) {
            return None;
        }
        let key = (body.method, parts);
        let id = self.copies.for_parts.get(&key).copied().unwrap_or_else(|| self.add_instance(body.clone(), None));
        self.copies.for_parts.insert(key, id);
        Some(id)
    }

    fn is_worth_a_copy(&self, body: &Body) -> bool {
        let function = &body.function;
        let takes_objects = function.params().iter().any(|&param| function.values[param] == Type::Ref);
        let is_array = |ty: TypeName| ty.is_array() || self.hierarchy.is_view(ty);
        let takes_arrays = || body.method.parameter_descriptors().filter_map(TypeName::of_descriptor).any(is_array);
        let is_small = body.size <= SMALL_METHOD
            || function.inlining == Inlining::Always
            || body.source == Source::Input && body.size <= ARRAY_METHOD && takes_arrays();
        is_small
            && (takes_objects || function.results == [Type::Ref])
            && function.inlining != Inlining::Never
            && !self.hierarchy.is_subtype(body.method.owner, *THROWABLE)
            && (!self.is_host() || body.source == Source::Runtime || body.method.owner.as_str() == "java/util/Objects")
    }

    fn is_wide(&self, body: &Body, args: &[Fact], targets: usize) -> bool {
        let blocks = body.order.iter().map(|&block| &body.function.blocks[block]).filter(|block| !block.cold);
        let calls_on = || blocks.flat_map(|block| &block.insts).any(|inst| matches!(inst.op, Op::Invoke(..)));
        let is_wide = |arg: &Fact| {
            let objects = self.facts.objects(*arg);
            let mut instances = objects.iter().filter(|object| !object.ty.is_array());
            instances.clone().count() > NARROW
                || instances.any(|object| !object.exact && self.hierarchy.source(object.ty) == Some(Source::Jdk))
        };
        body.function.inlining != Inlining::Always && (targets > NARROW || args.iter().any(is_wide)) && calls_on()
    }
}
