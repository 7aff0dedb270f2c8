//! The code of a method on a device: a substitution, the real bytecode, or the reason why there is none.

use super::cache::Cache;
use super::hierarchy::{Hierarchy, Linked};
use super::runtime::{KOTLIN_CHECKS, annotation};
use super::statics::Initializer;
use super::view_accessors::Accessor;
use super::{any_handle, limits, offsets, patches, prepare, reflection, replaced_code};
use crate::Diagnostic;
use frontend_jvm::{ClassPath, Source};
use rustc_hash::FxHashMap;
use ssa::{
    Block, Builder, Dispatch, FieldRef, Function, Inlining, MethodRef, Op, Place, Position, Storage, Terminator,
    TypeName,
};
use std::sync::Arc;

pub use super::statics::class_initializer;

/// A function at the bytecode level whose fields are resolved and whose intrinsics are expanded.
pub struct Body {
    /// The method that was called, even if this is its substitute's code.
    pub method: MethodRef,
    pub source: Source,
    pub function: Function,
    pub order: Vec<Block>,
    pub size: usize,
    /// The instructions that cannot be linked. Each stands as a call of no method.
    pub broken: FxHashMap<(Block, usize), Arc<Diagnostic>>,
    /// The static fields whose values are compiled in.
    pub assumptions: Vec<(FieldRef, i32)>,
    /// The classes whose static initialisers were read to make it.
    pub consulted: Vec<TypeName>,
}

pub struct Bodies<'p> {
    pub hierarchy: Hierarchy<'p>,
    patches: FxHashMap<MethodRef, MethodRef>,
    bodies: Cache<MethodRef, Linked<Arc<Body>>>,
    pub(super) initializers: Cache<TypeName, Arc<FxHashMap<FieldRef, Initializer>>>,
}

impl<'p> Bodies<'p> {
    pub fn new(path: &'p ClassPath) -> Result<Self, Vec<Diagnostic>> {
        let hierarchy = Hierarchy::new(path);
        let patches = patches::read_table(&hierarchy)?;
        Ok(Bodies { hierarchy, patches, bodies: Cache::default(), initializers: Cache::default() })
    }

    /// The method must be a resolved one.
    pub fn body(&self, method: MethodRef) -> Linked<Arc<Body>> {
        self.bodies.get_or(method, || self.build(method).map(Arc::new))
    }

    fn build(&self, method: MethodRef) -> Linked<Body> {
        let made = |function| Ok(prepare::prepare(self, method, Source::Runtime, function, true));
        if reflection::is_accessor(method) {
            return made(reflection::accessor(&self.hierarchy, method)?);
        } else if any_handle::is_dispatcher(method) {
            return made(any_handle::function(&self.hierarchy, method));
        } else if let Some(accessor) = Accessor::of(&self.hierarchy, method) {
            return made(accessor.function());
        } else if offsets::is_accessor(method) {
            return Ok(offsets::body(&self.hierarchy, method));
        }
        let code = self.patches.get(&method).copied().unwrap_or(method);
        if code != method {
            replaced_code::check(self.hierarchy.path, method, replaced_code::KNOWN)?;
        }
        let class = self.hierarchy.class(code.owner)?;
        let declared = self.hierarchy.resolve_method(code)?;
        if class.source == Source::Jdk
            && let Some(refusal) = limits::refusal(code)
        {
            return Err(refusal.into());
        }
        let mut function = match declared.flags {
            flags if flags.is_native() && code != method => forward_to(code),
            flags if flags.is_native() => return Err(limits::native_refusal(code).into()),
            flags if flags.is_abstract() => {
                let refusal = limits::cannot_run(code, "it is abstract");
                return Err(refusal
                    .with_help("compile against the same libraries as the program was built with")
                    .into());
            }
            _ => self.hierarchy.path.body(code).map_err(Diagnostic::new)?,
        };
        if let Some(refusal) = self.managed_field(code, &function) {
            return Err(refusal.into());
        }
        let mut is_checked = true;
        if class.source == Source::Runtime {
            let annotations = class.declared(code).map_or(&[][..], |method| &method.annotations);
            let is_marked = |name| annotation(annotations, name).or(annotation(&class.annotations, name)).is_some();
            let is_fused_unchecked = class.annotations.iter().any(|mark| mark.ty == crate::streams::fused("Unchecked"));
            is_checked = !is_marked("Unchecked") && !is_fused_unchecked;
            if is_marked("NeverInline") {
                function.inlining = Inlining::Never;
            } else if is_marked("AlwaysInline") {
                function.inlining = Inlining::Always;
            }
        }
        if class.source == Source::Runtime || code.owner.as_str() == KOTLIN_CHECKS {
            // Stack traces show a substitute under the name of what it replaces, and the rest of the runtime not at all.
            let position = if code == method { Position::default() } else { Position::new(method, None, None) };
            let insts = function.blocks.values_mut().flat_map(|block| &mut block.insts);
            insts.for_each(|inst| inst.position = position.clone());
        }
        Ok(prepare::prepare(self, method, class.source, function, is_checked))
    }

    fn managed_field(&self, method: MethodRef, function: &Function) -> Option<Diagnostic> {
        function.blocks.values().flat_map(|block| &block.insts).find_map(|inst| {
            let (Op::Get(Place::Field(field), _) | Op::Put(Place::Field(field) | Place::Static(field), _)) = inst.op
            else {
                return None;
            };
            limits::field_refusal(&self.hierarchy, method, self.hierarchy.resolve_field(field).ok()?.member)
        })
    }
}

/// A function that only calls a static method, for a substitute that is itself an alias.
fn forward_to(method: MethodRef) -> Function {
    let params: Vec<_> = method.parameter_descriptors().map(|ty| Storage::of_descriptor(ty).value_type()).collect();
    let mut function = Function::new(method.to_string().as_str().into(), &params, method.result_type().as_slice());
    let (entry, args) = (function.entry(), function.params().to_vec());
    let mut builder = Builder::at_end_of(&mut function, entry);
    let results = builder.emit(Op::Invoke(Dispatch::Static, method), &args, method.result_type().as_slice());
    builder.terminate(Terminator::Return(results));
    function
}
