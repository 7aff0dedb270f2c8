//! Readies the frontend's SSA of one method for the flow analysis.
//!
//! Afterwards every field is the declared one, intrinsics are instructions, operations that the device runtime
//! provides are calls, and the blocks that can only throw, or that take unusual arguments of `Math`, are cold.

use super::bodies::{Bodies, Body};
use super::call_sites::CallSites;
use super::handles::Handles;
use super::hierarchy::Linked;
use super::runtime::{self, RAW};
use super::view_accessors::Accessor;
use super::view_calls::ViewCalls;
use super::{aliases, any_handle, initialization, intrinsics, limits, own_thread, reflection};
use crate::Diagnostic;
use frontend_jvm::Source;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::{
    Access, BinaryOp, Block, Builder, Check, Constant, Dispatch, FieldRef, Function, Inst, Literal, MethodRef, Op,
    Order, Place, Terminator, Type, TypeName, Value,
};

const UNUSUAL: &str = "dev/sassafras/device/math/Unusual";
const COPY_FAILURES: &str = "dev/sassafras/device/jdk/CopyFailures";

pub fn prepare(bodies: &Bodies, method: MethodRef, source: Source, mut function: Function, is_checked: bool) -> Body {
    own_thread::answer_questions(&mut function);
    let (mut order, block_count) = (function.reverse_postorder(), function.blocks.len());
    let handles = Handles::find(bodies, &function);
    let sites = CallSites::new(source, &function);
    let views = (!Accessor::is(method)).then(|| ViewCalls::new(&bodies.hierarchy, method, &function));
    let mut pass = Preparation {
        bodies,
        owner: method.owner,
        source,
        is_checked,
        handles,
        sites,
        views,
        assumptions: Vec::new(),
        aliases: FxHashMap::default(),
    };
    let mut broken = FxHashMap::default();
    for &block in &order {
        let insts = std::mem::take(&mut function.blocks[block].insts);
        let mut builder = Builder::at_end_of(&mut function, block);
        for inst in insts {
            builder.position = inst.position.clone();
            if let Err(problem) = pass.rewrite(&mut builder, &inst) {
                broken.insert((builder.block, builder.function.blocks[builder.block].insts.len()), problem);
                let nothing = MethodRef::new(RAW.as_str(), "<broken>", "()V");
                builder.define(Op::Invoke(Dispatch::Static, nothing), &[], &inst.results);
            }
        }
    }
    if function.blocks.len() != block_count {
        order = function.reverse_postorder();
    }
    for &block in &order {
        function.blocks[block].replace_uses(|value| pass.original(value));
    }
    mark_cold_blocks(&mut function, &order);
    if method.owner.as_str() == COPY_FAILURES {
        function.blocks.values_mut().for_each(|block| block.cold = true);
    }
    let size = order.iter().map(|&block| function.blocks[block].insts.len()).sum();
    let (assumptions, consulted) = (pass.assumptions, pass.handles.consulted);
    Body { method, source, function, order, size, broken, assumptions, consulted }
}

struct Preparation<'b, 'p> {
    bodies: &'b Bodies<'p>,
    owner: TypeName,
    source: Source,
    is_checked: bool,
    handles: Handles<'b>,
    sites: CallSites,
    /// None in an accessor, whose calls are the JDK's own.
    views: Option<ViewCalls<'b>>,
    assumptions: Vec<(FieldRef, i32)>,
    /// The results of instructions that are gone, and the values that they stand for.
    aliases: FxHashMap<Value, Value>,
}

impl Preparation<'_, '_> {
    fn original(&self, mut value: Value) -> Value {
        while let Some(&original) = self.aliases.get(&value) {
            value = original;
        }
        value
    }

    fn rewrite(&mut self, builder: &mut Builder, inst: &Inst) -> Linked<()> {
        if self.handles.is_plumbing(inst) {
            return Ok(());
        }
        if let Some(class) = self.sites.old_class_literal(&self.bodies.hierarchy, self.owner, inst) {
            builder.define(Op::Literal(Literal::Class(class)), &[], &inst.results);
            return Ok(());
        }
        let call = |signature| Op::Invoke(Dispatch::Static, runtime::method(signature));
        let op = match &inst.op {
            Op::Get(place, _) => match self.resolve(*place)? {
                (Place::Static(field), _) if let Some(value) = self.bodies.folded_value(field) => {
                    self.assumptions.push((field, value));
                    Op::Const(Constant::I32(value))
                }
                (Place::Static(field), _) if self.bodies.gives_default_seeds(field) => {
                    call("jdk/Randomness.defaultSeeds()Ljava/util/concurrent/atomic/AtomicLong;")
                }
                (place, access) => Op::Get(place, access),
            },
            Op::Put(place, _) => self.resolve(*place).map(|(place, access)| Op::Put(place, access))?,
            Op::New(class) => self.bodies.hierarchy.class(*class).map(|_| inst.op.clone())?,
            Op::Check(check) if !self.is_checked && !matches!(check, Check::Cast(_)) => return Ok(()),
            Op::Binary(BinaryOp::Rem) => match builder.type_of(inst.args[0]) {
                Type::F32 => call("math/Remainder.remainder(FF)F"),
                Type::F64 => call("math/Remainder.remainder(DD)D"),
                _ => inst.op.clone(),
            },
            Op::MonitorEnter => Op::Invoke(Dispatch::Static, *runtime::MONITOR_ENTER),
            Op::MonitorExit => Op::Invoke(Dispatch::Static, *runtime::MONITOR_EXIT),
            Op::Invoke(_, method) if method.owner.is_array() && method.name == "clone" => {
                let array = if method.owner.component().is_some() { *runtime::OBJECT_ARRAY } else { method.owner };
                call(&format!("jdk/ArrayCopies.copyOf({array}){array}"))
            }
            Op::Invoke(_, method) if method.owner == TypeName::new(frontend_jvm::UNSUPPORTED_OWNER) => {
                return Err(Diagnostic::new(format!(
                    "{} cannot run on a device: it needs method handles",
                    method.name
                ))
                .with_help("evaluate it on the host, and keep the result in a field")
                .into());
            }
            Op::Invoke(_, method)
                if self.source == Source::Library
                    && let Some(factory) = reflection::redirect(&self.bodies.hierarchy, self.owner, *method) =>
            {
                Op::Invoke(Dispatch::Static, factory)
            }
            Op::Invoke(_, method) => match self.expand_call(builder, *method, inst)? {
                Some(result) => {
                    self.aliases.extend(inst.results.first().copied().zip(result));
                    return Ok(());
                }
                None if let Some(dispatcher) = any_handle::dispatcher(&self.bodies.hierarchy, *method) => {
                    Op::Invoke(Dispatch::Static, dispatcher)
                }
                // Their methods take any descriptor (JVMS 2.9.3), so resolving one would report it as missing.
                None if method.owner.package() == "java/lang/invoke"
                    && self.bodies.hierarchy.resolve_method(*method).is_err() =>
                {
                    return Err(limits::native_refusal(*method).into());
                }
                None if matches!(method.owner.as_str(), "dev/sassafras/Device" | "dev/sassafras/Resident") => {
                    let refusal = limits::cannot_run(*method, "only the host launches kernels and moves data");
                    return Err(refusal.with_help("call it between launches, or add tasks to a drain").into());
                }
                None => self.sites.redirect(self.owner, *method, inst).unwrap_or_else(|| inst.op.clone()),
            },
            op => op.clone(),
        };
        initialization::guard(&self.bodies.hierarchy, builder, self.owner, &op);
        builder.define(op, &inst.args, &inst.results);
        if let (Op::New(class), Some(views)) = (&inst.op, &self.views) {
            views.inherit(builder, *class, inst.results[0]);
        }
        Ok(())
    }

    /// The result, if there is one, of the instructions that take the call's place; none if it stays a call.
    fn expand_call(&self, builder: &mut Builder, method: MethodRef, call: &Inst) -> Linked<Option<Option<Value>>> {
        if let Some(result) = self.handles.expand(builder, self.owner, method, call) {
            return Ok(Some(result));
        }
        if let Some(result) = intrinsics::expand(builder, method, &call.args) {
            return Ok(Some(result));
        }
        if let Some(result) = self.views.as_ref().and_then(|views| views.expand(builder, method, &call.args)) {
            return Ok(Some(result));
        }
        aliases::expand(&self.bodies.hierarchy, builder, method, &call.args)
    }

    fn resolve(&self, place: Place) -> Linked<(Place, Access)> {
        let (Place::Field(field) | Place::Static(field)) = place else { return Ok((place, Access::default())) };
        let resolved = self.bodies.hierarchy.resolve_field(field)?;
        if resolved.flags.is_static() != matches!(place, Place::Static(_)) {
            return Err(Diagnostic::new(format!("{field} has changed between static and not static")).into());
        }
        let order = if resolved.flags.is_volatile() { Order::Volatile } else { Order::Plain };
        let place = if resolved.flags.is_static() { Place::Static } else { Place::Field };
        Ok((place(resolved.member), Access { order, ..Access::default() }))
    }
}

fn mark_cold_blocks(function: &mut Function, order: &[Block]) {
    let mut throwing = FxHashSet::default();
    for &block in order.iter().rev() {
        let data = &function.blocks[block];
        let only_throws = match &data.terminator {
            Terminator::Return(_) => false,
            Terminator::Try { normal, .. } => throwing.contains(&normal.target),
            terminator => terminator.edges().all(|edge| throwing.contains(&edge.target)),
        };
        if only_throws {
            throwing.insert(block);
        }
        let is_unusual = |inst: &Inst| matches!(inst.op, Op::Invoke(_, method) if method.owner.as_str() == UNUSUAL);
        function.blocks[block].cold = only_throws
            || data.insts.first().is_some_and(|inst| inst.op == Op::Caught)
            || data.insts.iter().any(is_unusual);
    }
}
