//! Which methods a call can run, and what passes in and out of them.

use super::Scope;
use super::catches::{Catches, Fault};
use super::facts::{Fact, Home, Object, Root, Set};
use super::interpret::Cursor;
use super::surprise::{Choice, Surprise};
use super::{Flow, InstanceId, OrderedMap, Side};
use crate::java::bodies::Body;
use crate::java::hierarchy::{Linked, Resolved};
use crate::java::reflection;
use crate::java::runtime::OBJECT;
use crate::{Diagnostic, blocks};
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{Dispatch, FieldRef, MethodRef, Op, Type, TypeName};
use std::rc::Rc;
use std::sync::Arc;

/// A callee is interpreted at once, which saves its caller a second pass, while the stack is no deeper than this.
const MAX_NESTING: usize = 64;
/// Beside that of an instruction.
const WORK_OF_A_TARGET: usize = 4;
const SIZE_OF_A_TARGET: usize = 3;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub targets: Vec<Target>,
    pub fallback: Fallback,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Target {
    pub callee: Callee,
    /// The receivers' classes that select it, arrays apart.
    pub classes: Rc<[TypeName]>,
    /// Only subtypes that might arrive from the host select it.
    pub is_speculative: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Callee {
    Code(InstanceId),
    Refused(Arc<Diagnostic>),
}

impl Target {
    pub fn instance(&self) -> Option<InstanceId> {
        match self.callee {
            Callee::Code(id) => Some(id),
            Callee::Refused(_) => None,
        }
    }
}

/// The receivers that are of none of the targets' classes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Fallback {
    /// The target that arrays select.
    pub arrays: Option<usize>,
    /// The host may send an instance of a class that has no target.
    pub is_open: bool,
}

/// A virtual call's receivers, grouped by the method that they select.
struct Selection {
    groups: Vec<Group>,
    fallback: Fallback,
}

struct Group {
    method: Linked<MethodRef>,
    receivers: Fact,
    classes: Rc<[TypeName]>,
    is_speculative: bool,
    choice: Choice,
    /// Whether the user has named one of its classes, or a launch has met one.
    is_named: bool,
}

/// What a [`Group`] is made from.
#[derive(Default)]
struct Receivers {
    objects: Vec<Object>,
    is_certain: bool,
    bits: Option<u32>,
}

#[derive(Default)]
pub struct Selections {
    by_receivers: FxHashMap<(Set, MethodRef), Rc<Selection>>,
    candidates: FxHashMap<(TypeName, Option<FieldRef>), Arc<[TypeName]>>,
}

impl Flow<'_> {
    /// The call's result; any fact but nothing for a void method that returns.
    pub(super) fn invoke(&mut self, at: &mut Cursor, dispatch: Dispatch, method: MethodRef, args: &[Fact]) -> Fact {
        let broken = self.instances[at.id].body.broken.get(&at.point).cloned();
        let resolved = broken.map_or_else(|| self.hierarchy.resolve_method(method), Err);
        self.lookups.insert(method);
        let resolved = self.lazy_completion(at, method, args).map_or(resolved, |refusal| Err(refusal.into()));
        let selection = match resolved {
            Ok(resolved) if dispatch == Dispatch::Static => {
                if self.hierarchy.source(resolved.member.owner) != Some(Source::Jdk) {
                    self.initialize(resolved.member.owner);
                }
                Selection::only(Ok(resolved.member), Fact::Number)
            }
            Ok(resolved) => {
                let receivers = self.receivers(at.id, method, args);
                if dispatch == Dispatch::Special || resolved.flags.is_private() || resolved.flags.is_final() {
                    Selection::only(Ok(resolved.member), receivers)
                } else {
                    self.select(receivers, resolved)
                }
            }
            Err(problem) => Selection::only(Err(problem), Fact::Number),
        };
        self.budget.work += selection.groups.len() * WORK_OF_A_TARGET;
        let mut args = args.to_vec();
        let mut site = CallSite { targets: Vec::new(), fallback: selection.fallback };
        let mut result = Fact::Nothing;
        for group in selection.groups.iter().filter(|group| group.receivers != Fact::Nothing) {
            if let Fact::Refs { .. } = group.receivers {
                args[0] = group.receivers;
            }
            let is_expected = group.is_named || group.method.as_ref().is_ok_and(|target| self.is_named(target.owner));
            let surprise = self.surprise(at, group.choice, is_expected);
            let body = group.method.clone().and_then(|target| self.callable_body(at, target, surprise));
            let callee = match body {
                Ok(body) => {
                    let callee = self.choose_instance(at, body, &args, selection.groups.len());
                    let (returned, thrown) = self.enter(at.id, callee, &args, at.catches, surprise);
                    result = self.facts.join(result, returned);
                    self.raise(at, thrown);
                    Callee::Code(callee)
                }
                Err(problem) => {
                    if self.goes_past_refusals
                        && !group.is_speculative
                        && self.instances[at.id].body.source == Source::Input
                    {
                        let unknown = self.unknown_result(at);
                        result = self.facts.join(result, unknown);
                    }
                    Callee::Refused(problem)
                }
            };
            site.targets.push(Target { callee, classes: group.classes.clone(), is_speculative: group.is_speculative });
        }
        if self.is_host() {
            let mut selected = selection.groups.iter().filter_map(|group| group.method.as_ref().ok());
            let is_callback = selected.any(|method| self.is_program_class(method.owner));
            return self.complete_host_call(method, &site, if is_callback { &args } else { &[] }, result);
        }
        let targets = site.targets.len();
        let before = self.instances[at.id].sites.insert(at.point, site).map_or(0, |site| site.targets.len());
        self.budget.size += targets.saturating_sub(before) * SIZE_OF_A_TARGET;
        result
    }

    /// Any value that the call under the cursor could give. A broken one's type is lost, so it gives no object.
    fn unknown_result(&mut self, at: &Cursor) -> Fact {
        let function = &self.instances[at.id].body.function;
        let call = &function.blocks[at.point.0].insts[at.point.1];
        if call.results.iter().all(|&result| function.values[result] != Type::Ref) {
            return Fact::Number;
        }
        let Op::Invoke(_, method) = call.op else { return Fact::NULL };
        let declared = TypeName::of_descriptor(method.result_descriptor());
        declared.map_or(Fact::NULL, |ty| self.facts.host(ty, false, Root::Untracked).with_null(true))
    }

    fn receivers(&mut self, caller: InstanceId, method: MethodRef, args: &[Fact]) -> Fact {
        let receivers = self.facts.filter(args[0].with_null(false), method.owner);
        if self.is_host() && method.name != "<init>" { self.with_escaped_objects(caller, receivers) } else { receivers }
    }

    fn callable_body(&mut self, at: &Cursor, method: MethodRef, surprise: Surprise) -> Linked<Arc<Body>> {
        if self.is_host() && self.is_program_class(method.owner) {
            return Err(Diagnostic::new("the program's own code is not followed on the host").into());
        }
        if self.is_host() && reflection::is_accessor(method) {
            return Err(Diagnostic::new("reflection may give any object on the host").into());
        }
        if !self.has_blocks && blocks::feature_of(method).is_some() {
            return Err(blocks::outside_launch(method).into());
        }
        let body = self.bodies.body(method)?;
        self.admit(at.id, method, surprise).map(|()| body)
    }

    /// Whether the host's side does not read its code, and the device's takes all its subtypes to be known.
    fn is_program_class(&self, class: TypeName) -> bool {
        let source = self.hierarchy.source(class);
        matches!(source, Some(Source::Input | Source::Library)) && !self.budget.scope.leaves_open(source)
    }

    fn select(&mut self, receivers: Fact, resolved: Resolved<MethodRef>) -> Rc<Selection> {
        if let Some(known) = self.selections.by_receivers.get(&(receivers.set(), resolved.member)) {
            return known.clone();
        }
        let mut groups: OrderedMap<Linked<MethodRef>, Receivers> = OrderedMap::default();
        let mut fallback = Fallback::default();
        for &object in self.facts.objects(receivers).iter() {
            if matches!(object.home, Home::HostArray(_) | Home::MadeArray(_) | Home::Shared(_))
                && resolved.member.owner == *OBJECT
            {
                let entry = groups.entry(Ok(resolved.member));
                fallback.arrays = Some(entry.index());
                entry.or_default().objects.push(object);
            }
            let captured = object.found_in().and_then(|field| self.hierarchy.captured_classes(field));
            let classes: Arc<[TypeName]> = match object {
                _ if object.ty.is_array() => continue,
                _ if object.exact => [object.ty].into(),
                _ if self.is_host() => self.candidates(object.ty, None),
                // The JDK's types have too many subtypes to refuse them all before a launch; the call tests instead.
                // Nor can a launch refuse a class in just one field.
                _ if self.is_open(object.ty) || captured.is_some() && self.candidates(object.ty, None).len() > 1 => {
                    fallback.is_open = true;
                    // The switch cannot tell who made an object, so each class that it has a case for may be the host's.
                    let others = self.facts.objects(receivers);
                    let others =
                        others.iter().filter(|other| other.exact && !other.ty.is_array()).map(|other| other.ty);
                    let others: Vec<_> = others.filter(|&class| self.hierarchy.is_subtype(class, object.ty)).collect();
                    let expected = match &captured {
                        Some(all) => all.iter().copied().filter(|&c| self.hierarchy.is_subtype(c, object.ty)).collect(),
                        None => self.candidates(object.ty, object.found_in()),
                    };
                    [&expected[..], &others].concat().into()
                }
                _ => self.close(object.ty),
            };
            self.budget.work += classes.len() * WORK_OF_A_TARGET;
            for &class in classes.iter() {
                self.lookups.insert(MethodRef { owner: class, ..resolved.member });
                let Receivers { objects, is_certain, bits } =
                    groups.entry(self.hierarchy.select(class, resolved)).or_default();
                *bits = Some(bits.unwrap_or(u32::MAX).min(self.facts.surprise(object)));
                let is_narrowed = !object.exact && !self.is_host();
                let home = if let Home::HostView(_) = object.home { object.home } else { Home::Host };
                objects.push(if is_narrowed { Object { ty: class, exact: true, home } } else { object });
                *is_certain |= class == object.ty
                    || captured.as_ref().is_some_and(|all| all.contains(&class))
                    || classes.len() == 1 && self.is_program_class(object.ty);
            }
        }
        let certain = groups.values().filter(|group| group.is_certain).count();
        let rivals = match self.side {
            Side::Device { arrivals, .. } if self.budget.scope == Scope::Likely => {
                arrivals.rivals(groups.keys().map(|method| Some(method.as_ref().ok()?.owner)).collect())
            }
            _ => vec![groups.len(); groups.len()],
        };
        let groups =
            groups.into_iter().zip(rivals).map(|((method, Receivers { objects, is_certain, bits }), rivals)| {
                let mut classes: Vec<_> =
                    objects.iter().filter(|o| o.exact && !o.ty.is_array()).map(|o| o.ty).collect();
                classes.sort();
                classes.dedup();
                let among = if is_certain { certain } else { rivals };
                let choice = Choice { among, is_guess: !is_certain && among > 1, bits_of_receivers: bits.unwrap_or(0) };
                let is_named = classes.iter().any(|&class| self.is_named(class));
                Group {
                    method,
                    receivers: self.facts.of(objects),
                    classes: classes.into(),
                    is_speculative: !is_certain,
                    choice,
                    is_named,
                }
            });
        let selection = Rc::new(Selection { groups: groups.collect(), fallback });
        self.selections.by_receivers.insert((receivers.set(), resolved.member), selection.clone());
        selection
    }

    /// Whether a call on one of the host's objects of this type tests for classes that it has no code for.
    fn is_open(&self, ty: TypeName) -> bool {
        let is_crowded = matches!(self.side, Side::Device { arrivals, .. } if arrivals.is_crowded(self.bodies, ty));
        is_crowded || self.budget.scope.leaves_open(self.hierarchy.source(ty))
    }

    /// A lambda is named by its holder.
    fn is_named(&self, class: TypeName) -> bool {
        let Side::Device { extra_types: named @ [_, ..], .. } = self.side else { return false };
        let holder = self.hierarchy.class(class).ok().and_then(|class| Some(class.lambda.as_ref()?.holder));
        named.contains(&class) || holder.is_some_and(|holder| named.contains(&holder))
    }

    fn candidates(&mut self, base: TypeName, found_in: Option<FieldRef>) -> Arc<[TypeName]> {
        let find = || match self.side {
            Side::Device { arrivals, extra_types, .. } => {
                arrivals.candidates(self.bodies, self.budget.scope, base, found_in, extra_types)
            }
            Side::Host { program_classes } => {
                program_classes.iter().copied().filter(|&class| self.hierarchy.is_subtype(class, base)).collect()
            }
        };
        self.selections.candidates.entry((base, found_in)).or_insert_with(find).clone()
    }

    /// The classes that may arrive as a `base`. The launch will refuse any other.
    pub(super) fn close(&mut self, base: TypeName) -> Arc<[TypeName]> {
        let known = self.closed_types.get(&base).cloned().unwrap_or_else(|| self.candidates(base, None));
        self.closed_types.insert(base, known.clone());
        known
    }

    /// The types on which some call tests for classes that it has no code for, each with those that all its calls have.
    pub fn open_types(&self, root: InstanceId) -> OrderedMap<TypeName, Vec<TypeName>> {
        let mut open = OrderedMap::<_, Vec<_>>::default();
        for instance in self.reachable(root).into_iter().map(|id| &self.instances[id]) {
            for (&(block, index), site) in instance.sites.iter().filter(|(_, site)| site.fallback.is_open) {
                let classes = || site.targets.iter().flat_map(|target| target.classes.iter().copied());
                let receiver = instance.facts[instance.body.function.blocks[block].insts[index].args[0]];
                for object in self.facts.objects(receiver).iter().filter(|object| !object.exact) {
                    let known = open.entry(object.ty).or_insert_with(|| classes().collect());
                    known.retain(|&class| classes().any(|other| other == class));
                }
            }
        }
        open
    }

    pub(super) fn call_fault_maker(&mut self, at: &Cursor, fault: Fault) -> Fact {
        let (callee, exception) = self.make_fault(at.id, fault);
        let target = Target { callee, classes: [].into(), is_speculative: false };
        self.instances[at.id].sites.insert(at.point, CallSite { targets: vec![target], ..CallSite::default() });
        exception
    }

    pub(super) fn make_fault(&mut self, caller: InstanceId, fault: Fault) -> (Callee, Fact) {
        match self.bodies.body(fault.maker()) {
            Ok(body) => {
                let args = vec![Fact::Number; body.function.params().len()];
                let maker = self.shared_instance(body);
                (
                    Callee::Code(maker),
                    self.enter(caller, maker, &args, Catches::NOTHING, self.instances[caller].surprise).0,
                )
            }
            Err(problem) => (Callee::Refused(problem), Fact::Nothing),
        }
    }

    /// Passes the arguments, and gives what the callee is so far known to return and to throw.
    pub(super) fn enter(
        &mut self,
        caller: InstanceId,
        id: InstanceId,
        args: &[Fact],
        catches: Catches,
        surprise: Surprise,
    ) -> (Fact, Fact) {
        let callee = &mut self.instances[id];
        let mut changed = callee.callers.is_empty() || callee.catches.and(catches) != callee.catches;
        if callee.callers.is_empty() && !callee.is_running {
            callee.surprise = surprise;
        }
        changed |= callee.surprise.lower_to(surprise);
        callee.catches = callee.catches.and(catches);
        for (&param, &arg) in callee.body.function.params().iter().zip(args) {
            changed |= self.facts.widen(&mut callee.facts[param], arg);
        }
        if changed && !callee.is_running && self.nesting < MAX_NESTING && !self.is_over_budget() {
            self.nesting += 1;
            self.interpret(id);
            self.nesting -= 1;
        } else if changed {
            self.enqueue(id);
        }
        let callee = &mut self.instances[id];
        if !callee.callers.contains(&caller) {
            callee.callers.push(caller);
        }
        let is_void = callee.body.function.results.is_empty();
        (if callee.returns && is_void { Fact::Number } else { callee.result }, callee.thrown)
    }
}

impl Selection {
    fn only(method: Linked<MethodRef>, receivers: Fact) -> Rc<Selection> {
        let group = Group {
            method,
            receivers,
            classes: [].into(),
            is_speculative: false,
            choice: Choice::ONLY,
            is_named: false,
        };
        Rc::new(Selection { groups: vec![group], fallback: Fallback::default() })
    }
}
