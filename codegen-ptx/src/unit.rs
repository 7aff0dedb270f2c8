//! One module's translation: its functions' declarations, and what the translators of their code share.

use crate::control_flow;
use crate::lines::Lines;
use crate::{Error, Result, Target, names};
use cranelift_entity::{EntitySet, SecondaryMap};
use inkwell::AddressSpace;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::builder::Builder;
use inkwell::context::Context;
use inkwell::intrinsics::Intrinsic;
use inkwell::module::{Linkage, Module};
use inkwell::targets::TargetMachine;
use inkwell::types::{BasicMetadataTypeEnum, BasicType, BasicTypeEnum, FunctionType, PointerType};
use inkwell::values::{
    BasicMetadataValueEnum, BasicValueEnum, CallSiteValue, FunctionValue, InstructionValue, IntValue, MetadataValue,
    PointerValue,
};
use ssa::{FuncId, Inlining, Op, Place, Position, Terminator, Tile, Type};
use std::cell::RefCell;

fn tile_for(module: &ssa::Module, target: Target) -> Option<Tile> {
    if target == Target::Gpu { module.mapping.gpu_tile } else { module.mapping.cpu_tile }
}

/// The body and the target's tile, then all that they can call.
pub fn reachable_functions(module: &ssa::Module, target: Target) -> Vec<FuncId> {
    let mut found = vec![module.body];
    found.extend(
        tile_for(module, target).into_iter().flat_map(|tile| [tile.function].into_iter().chain(tile.row_length)),
    );
    let mut seen = EntitySet::new();
    seen.extend(found.iter().copied());
    let mut next = 0;
    while let Some(&id) = found.get(next) {
        let function = &module.functions[id];
        for inst in function.reverse_postorder().into_iter().flat_map(|block| &function.blocks[block].insts) {
            if let Op::Call(callee) = inst.op
                && seen.insert(callee)
            {
                found.push(callee);
            }
        }
        next += 1;
    }
    found
}

/// What every function takes before its own parameters. LLVM drops those that it does not need.
#[derive(Clone, Copy)]
pub struct Hidden<'c> {
    pub launch_block: IntValue<'c>,
    pub thread_variables: PointerValue<'c>,
    /// Null on a GPU.
    pub cpu_thread: PointerValue<'c>,
}

impl<'c> Hidden<'c> {
    /// Splits a function's parameters into the hidden ones and its own.
    pub fn of(function: FunctionValue<'c>) -> (Hidden<'c>, Vec<BasicValueEnum<'c>>) {
        let params = function.get_params();
        let hidden = Hidden {
            launch_block: params[0].into_int_value(),
            thread_variables: params[1].into_pointer_value(),
            cpu_thread: params[2].into_pointer_value(),
        };
        (hidden, params[3..].to_vec())
    }
}

pub struct Unit<'c> {
    pub context: &'c Context,
    pub source: &'c ssa::Module,
    pub target: Target,
    pub code: Builder<'c>,
    /// Comes before the module, so that it is dropped first.
    lines: Option<RefCell<Lines<'c>>>,
    pub module: Module<'c>,
    functions: SecondaryMap<FuncId, Option<FunctionValue<'c>>>,
    /// The numbers of those in use, in the order in which they lie.
    pub thread_variables: Vec<u8>,
}

impl<'c> Unit<'c> {
    pub fn new(context: &'c Context, source: &'c ssa::Module, target: Target, machine: &TargetMachine) -> Unit<'c> {
        let module = context.create_module("kernel");
        module.set_triple(&machine.get_triple());
        module.set_data_layout(&machine.get_target_data().get_data_layout());
        let lines = (target == Target::Gpu).then(|| RefCell::new(Lines::new(context, &module)));
        Unit {
            context,
            source,
            target,
            code: context.create_builder(),
            lines,
            module,
            functions: SecondaryMap::new(),
            thread_variables: Vec::new(),
        }
    }

    pub fn translate(mut self, functions: &[FuncId], entry_name: &str) -> Result<Module<'c>> {
        // Declared first, so that it keeps its name even if a function has the same one.
        let entry = self.declare_entry(entry_name);
        // A GPU has an entry of its own for tiles, since they take more registers.
        let tiled_entry = self.tile().filter(|_| self.target == Target::Gpu);
        let tiled_entry = tiled_entry.map(|_| self.declare_entry(&kernel_image::tiled_entry(entry_name)));
        let blocks = functions.iter().flat_map(|&id| self.source.functions[id].blocks.values());
        let used = blocks.flat_map(|block| &block.insts).filter_map(|inst| match inst.op {
            Op::Get(Place::Thread(index), _) | Op::Put(Place::Thread(index), _) => Some(index),
            _ => None,
        });
        self.thread_variables = used.collect::<std::collections::BTreeSet<_>>().into_iter().collect();
        for &id in functions {
            self.functions[id] = Some(self.declare(id));
        }
        for &id in functions {
            control_flow::translate(&self, &self.source.functions[id], self.function(id))?;
        }
        self.define_entry(entry, self.tile().filter(|_| tiled_entry.is_none()))?;
        tiled_entry.map_or(Ok(()), |entry| self.define_entry(entry, self.tile()))?;
        Ok(self.module)
    }

    pub fn tile(&self) -> Option<Tile> {
        tile_for(self.source, self.target)
    }

    fn declare(&self, id: FuncId) -> FunctionValue<'c> {
        let source = &self.source.functions[id];
        let mut params: Vec<BasicMetadataTypeEnum> =
            vec![self.context.i64_type().into(), self.thread_variables_type().into(), self.pointer_type().into()];
        params.extend(source.params().iter().map(|&param| BasicMetadataTypeEnum::from(self.ty(source.values[param]))));
        let ty = match source.results.iter().map(|&ty| self.ty(ty)).collect::<Vec<_>>()[..] {
            [] => self.context.void_type().fn_type(&params, false),
            [result] => result.fn_type(&params, false),
            ref results => self.context.struct_type(results, false).fn_type(&params, false),
        };
        let function = self.add_function(&names::function_symbol(id, &source.name), ty, Linkage::Internal);
        let mark = |name| function.add_attribute(AttributeLoc::Function, self.attribute(name));
        let is_run_by_entry = id == self.source.body
            || self.tile().is_some_and(|tile| tile.function == id || tile.row_length == Some(id));
        match if is_run_by_entry { Inlining::Always } else { source.inlining } {
            Inlining::Auto => {}
            Inlining::Always => mark("alwaysinline"),
            Inlining::Never => mark("noinline"),
        }
        let returns = |block| matches!(source.blocks[block].terminator, Terminator::Return(_));
        if !source.reverse_postorder().into_iter().any(returns) {
            mark("noreturn");
        }
        function
    }

    /// No function is `mustprogress`, since Java's endless loops must stay.
    pub fn add_function(&self, name: &str, ty: FunctionType<'c>, linkage: Linkage) -> FunctionValue<'c> {
        let function = self.module.add_function(name, ty, Some(linkage));
        function.add_attribute(AttributeLoc::Function, self.attribute("nounwind"));
        if self.target == Target::Gpu {
            // LLVM takes this off again where no warp operation can be reached.
            function.add_attribute(AttributeLoc::Function, self.attribute("convergent"));
        }
        for (key, value) in self.target.function_attributes() {
            function.add_attribute(AttributeLoc::Function, self.context.create_string_attribute(key, value));
        }
        function
    }

    fn function(&self, id: FuncId) -> FunctionValue<'c> {
        self.functions[id].expect("every reachable function is declared")
    }

    /// Goes to the start of a function that has no blocks yet.
    pub fn enter(&self, function: FunctionValue<'c>) {
        self.code.position_at_end(self.context.append_basic_block(function, ""));
        if let Some(lines) = &self.lines {
            lines.borrow_mut().enter(function);
        }
        self.locate(&Position::default());
    }

    pub fn locate(&self, position: &Position) {
        if let Some(lines) = &self.lines {
            lines.borrow_mut().locate(&self.code, position);
        }
    }

    pub fn call(&self, callee: FuncId, hidden: Hidden<'c>, args: &[BasicValueEnum<'c>]) -> Result<CallSiteValue<'c>> {
        let mut all = vec![hidden.launch_block.into(), hidden.thread_variables.into(), hidden.cpu_thread.into()];
        all.extend(args.iter().map(|&arg| BasicMetadataValueEnum::from(arg)));
        Ok(self.code.build_call(self.function(callee), &all, "")?)
    }

    /// `overloads` are the types that the intrinsic's full name would spell out.
    pub fn call_intrinsic(
        &self,
        name: &str,
        overloads: &[BasicTypeEnum<'c>],
        args: &[BasicValueEnum<'c>],
    ) -> Result<CallSiteValue<'c>> {
        let declaration = Intrinsic::find(name)
            .and_then(|intrinsic| intrinsic.get_declaration(&self.module, overloads))
            .ok_or_else(|| Error::Llvm(format!("it has no intrinsic {name}")))?;
        let args: Vec<BasicMetadataValueEnum> = args.iter().map(|&arg| arg.into()).collect();
        Ok(self.code.build_call(declaration, &args, "")?)
    }

    /// The result of an intrinsic that has one.
    pub fn intrinsic(
        &self,
        name: &str,
        overloads: &[BasicTypeEnum<'c>],
        args: &[BasicValueEnum<'c>],
    ) -> Result<BasicValueEnum<'c>> {
        Ok(self.call_intrinsic(name, overloads, args)?.try_as_basic_value().unwrap_basic())
    }

    pub fn annotate(&self, instruction: InstructionValue<'c>, kind: &str, node: MetadataValue<'c>) -> Result<()> {
        Ok(instruction.set_metadata(node, self.context.get_kind_id(kind))?)
    }

    pub fn attribute(&self, name: &str) -> Attribute {
        self.context.create_enum_attribute(Attribute::get_named_enum_kind_id(name), 0)
    }

    pub fn ty(&self, ty: Type) -> BasicTypeEnum<'c> {
        match ty {
            Type::I32 => self.context.i32_type().into(),
            Type::I64 => self.context.i64_type().into(),
            Type::F32 => self.context.f32_type().into(),
            Type::F64 => self.context.f64_type().into(),
            Type::Ref => self.pointer_type().into(),
        }
    }

    pub fn pointer_type(&self) -> PointerType<'c> {
        self.context.ptr_type(AddressSpace::default())
    }

    pub fn i32(&self, value: i32) -> IntValue<'c> {
        self.context.i32_type().const_int(value as u64, true)
    }

    pub fn i64(&self, value: i64) -> IntValue<'c> {
        self.context.i64_type().const_int(value as u64, true)
    }
}
