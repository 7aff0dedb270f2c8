//! The [`Machine`] operations: PTX's own on a GPU, and the services of a [`CpuThread`] on the processor.

use crate::unit::{Hidden, Unit};
use crate::{Result, Target};
use inkwell::AtomicOrdering;
use inkwell::attributes::{Attribute, AttributeLoc};
use inkwell::types::BasicType;
use inkwell::values::{BasicValueEnum, CallSiteValue, IntValue};
use kernel_image::COLLECTOR_OFF;
use kernel_image::abi::{CpuThread, OBJECT_ALIGNMENT};
use ssa::{Access, Axis, Machine, Space, Type};
use std::mem::offset_of;

/// Long enough for the warp's other lanes to be scheduled, and short beside a trip to memory.
const PAUSE_NANOSECONDS: i32 = 32;
const LAST_LANE: i32 = 31;

impl<'c> Unit<'c> {
    pub fn machine(
        &self,
        op: Machine,
        hidden: Hidden<'c>,
        args: &[BasicValueEnum<'c>],
    ) -> Result<Option<BasicValueEnum<'c>>> {
        let on_gpu = self.target == Target::Gpu;
        let coordinate = |register, field: usize, axis| -> Result<BasicValueEnum<'c>> {
            if on_gpu {
                return Ok(self.special_register(register, axis)?.into());
            }
            let address =
                self.inside(hidden.cpu_thread, self.i64((field + axis as usize * size_of::<u32>()) as i64))?;
            Ok(self.code.build_load(self.context.i32_type(), address, "")?)
        };
        let warp_operation = |name, args: &[BasicValueEnum<'c>]| {
            if on_gpu {
                return self.intrinsic(name, &[], args);
            }
            self.never_continue()?;
            Ok(self.context.i32_type().get_poison().into())
        };
        Ok(Some(match op {
            Machine::IsGpu => self.i32(on_gpu.into()).into(),
            Machine::LaunchBlock => hidden.launch_block.into(),
            // As `llvm.stacksave`, but LLVM may take two of these in one function to be equal.
            Machine::StackPointer if on_gpu => {
                let ty = self.context.i64_type().fn_type(&[], false);
                let (text, operands) = ("stacksave.u64 $0;".to_owned(), "=l".to_owned());
                let assembly = self.context.create_inline_asm(ty, text, operands, false, false, None, false);
                let call = self.code.build_indirect_call(ty, assembly, &[], "")?;
                let no_memory = Attribute::get_named_enum_kind_id("memory");
                call.add_attribute(AttributeLoc::Function, self.context.create_enum_attribute(no_memory, 0));
                call.add_attribute(AttributeLoc::Function, self.attribute("willreturn"));
                call.try_as_basic_value().unwrap_basic()
            }
            Machine::StackPointer => {
                let pointer = self.intrinsic("llvm.stacksave", &[self.pointer_type().into()], &[])?;
                self.reinterpret(pointer, self.ty(Type::I64))?
            }
            Machine::Exit => return self.exit(hidden).map(|()| None),
            Machine::Fence => return self.fence(AtomicOrdering::SequentiallyConsistent).map(|()| None),
            Machine::Pause => return self.machine(Machine::Sleep, hidden, &[self.i32(PAUSE_NANOSECONDS).into()]),
            Machine::Sleep if on_gpu => return self.call_intrinsic("llvm.nvvm.nanosleep", &[], args).map(|_| None),
            Machine::Sleep => return self.call_service(hidden, offset_of!(CpuThread, pause), None).map(|_| None),
            Machine::NanoTime if on_gpu => self.intrinsic("llvm.nvvm.read.ptx.sreg.globaltimer", &[], &[])?,
            Machine::NanoTime => {
                let call = self.call_service(hidden, offset_of!(CpuThread, nano_time), Some(Type::I64))?;
                call.try_as_basic_value().unwrap_basic()
            }
            Machine::Cycles => self.intrinsic("llvm.readcyclecounter", &[], &[])?,
            Machine::Lane => warp_operation("llvm.nvvm.read.ptx.sreg.laneid", &[])?,
            Machine::ActiveLanes => warp_operation("llvm.nvvm.activemask", &[])?,
            Machine::Barrier | Machine::BarrierOr | Machine::Ballot | Machine::AwaitChange | Machine::Shuffle
                if !on_gpu =>
            {
                return self.meet(op, hidden, args);
            }
            Machine::Barrier => return self.barrier().map(|()| None),
            Machine::CopyToShared(bytes) => return self.copy_to_shared(bytes, args).map(|()| None),
            Machine::CommitCopies if on_gpu => {
                return self.call_intrinsic("llvm.nvvm.cp.async.commit.group", &[], &[]).map(|_| None);
            }
            Machine::AwaitCopies(pending) if on_gpu => {
                let pending = self.i32(pending.into()).into();
                return self.call_intrinsic("llvm.nvvm.cp.async.wait.group", &[], &[pending]).map(|_| None);
            }
            Machine::Prefetch if on_gpu => return self.prefetch(args[0]).map(|()| None),
            Machine::CommitCopies | Machine::AwaitCopies(_) | Machine::Prefetch => return Ok(None),
            Machine::MeetLanes if on_gpu => {
                return self.call_intrinsic("llvm.nvvm.bar.warp.sync", &[], args).map(|_| None);
            }
            Machine::MeetLanes => return self.never_continue().map(|()| None),
            Machine::BarrierOr => self.barrier_or(args[0])?,
            Machine::Ballot => self.ballot(args[0])?,
            Machine::AwaitChange => return self.machine(Machine::Pause, hidden, &[]),
            Machine::BlockFence => return self.block_fence().map(|()| None),
            Machine::SharedAddress => self.shared_address(hidden, args[0].into_int_value())?.into(),
            Machine::Frame(bytes) => self.frame(bytes)?.into(),
            Machine::StackBytes => {
                let start = self.code.build_array_alloca(self.context.i8_type(), args[0].into_int_value(), "")?;
                start.as_instruction().expect("no allocation is a constant").set_alignment(OBJECT_ALIGNMENT)?;
                self.reinterpret(start.into(), self.ty(Type::I64))?
            }
            Machine::Scratch(bytes) => self.stack_memory(bytes)?.into(),
            Machine::IsLoadedToCollect if on_gpu => self.collector_switch()?,
            Machine::IsLoadedToCollect => self.i32(1).into(),
            Machine::AnyLane => {
                let mut vote = self.vote(args[0])?;
                if on_gpu {
                    let lanes = self.intrinsic("llvm.nvvm.activemask", &[], &[])?;
                    vote = self.intrinsic("llvm.nvvm.vote.any.sync", &[], &[lanes, vote])?;
                }
                self.code.build_int_z_extend(vote.into_int_value(), self.context.i32_type(), "")?.into()
            }
            Machine::Shuffle => {
                warp_operation("llvm.nvvm.shfl.sync.idx.i32", &[args, &[self.i32(LAST_LANE).into()]].concat())?
            }
            Machine::Trade => self.never_continue().map(|()| args[0])?,
            Machine::MatrixMulAdd | Machine::LoadMatrices | Machine::HalfMatrixMulAdd(_) => {
                unreachable!("it has several results")
            }
            Machine::MatchLanes => warp_operation("llvm.nvvm.match.any.sync.i32", args)?,
            Machine::ThreadIndex(axis) => coordinate("tid", offset_of!(CpuThread, thread_index), axis)?,
            Machine::BlockIndex(axis) => coordinate("ctaid", offset_of!(CpuThread, block_index), axis)?,
            Machine::BlockSize(axis) => coordinate("ntid", offset_of!(CpuThread, block_size), axis)?,
            Machine::GridSize(axis) => coordinate("nctaid", offset_of!(CpuThread, grid_size), axis)?,
        }))
    }

    /// For the operations that have four results.
    pub fn on_matrices(&self, op: Machine, args: &[BasicValueEnum<'c>]) -> Result<Vec<BasicValueEnum<'c>>> {
        let loads = op == Machine::LoadMatrices;
        if self.target == Target::Cpu {
            return self
                .never_continue()
                .map(|()| if loads { vec![self.i32(0).into(); 4] } else { args[6..].to_vec() });
        }
        let results = if loads {
            let row = self.address(Access { space: Space::Shared, ..Access::default() }, args)?;
            self.intrinsic("llvm.nvvm.ldmatrix.sync.aligned.m8n8.x4.b16", &[row.get_type().into()], &[row.into()])?
        } else {
            let name = if args[0].is_float_value() { "m16n8k8.row.col.f64" } else { "m16n8k32.row.col.s8" };
            self.intrinsic(&format!("llvm.nvvm.mma.{name}"), &[], args)?
        };
        (0..4).map(|place| Ok(self.code.build_extract_value(results.into_struct_value(), place, "")?)).collect()
    }

    pub fn special_register(&self, name: &str, axis: Axis) -> Result<IntValue<'c>> {
        let axis = match axis {
            Axis::X => 'x',
            Axis::Y => 'y',
            Axis::Z => 'z',
        };
        Ok(self.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.{axis}"), &[], &[])?.into_int_value())
    }

    /// LLVM keeps the code for both values, and the driver drops that for one.
    pub fn collector_switch(&self) -> Result<BasicValueEnum<'c>> {
        let ty = self.context.i32_type().fn_type(&[], false);
        let text = format!("mov.b32 $0, {COLLECTOR_OFF}");
        let assembly = self.context.create_inline_asm(ty, text, "=r".to_owned(), false, false, None, false);
        let call = self.code.build_indirect_call(ty, assembly, &[], "")?;
        for name in ["memory", "nounwind", "willreturn"] {
            call.add_attribute(AttributeLoc::Function, self.attribute(name));
        }
        Ok(call.try_as_basic_value().unwrap_basic())
    }

    /// LLVM's intrinsic asks for sm_90, though every card has the instruction.
    fn prefetch(&self, address: BasicValueEnum<'c>) -> Result<()> {
        let ty = self.context.void_type().fn_type(&[self.context.i64_type().into()], false);
        let (text, operands) = ("prefetch.global.L2 [$0];".to_owned(), "l".to_owned());
        let assembly = self.context.create_inline_asm(ty, text, operands, true, false, None, false);
        Ok(self.code.build_indirect_call(ty, assembly, &[address.into()], "").map(drop)?)
    }

    fn exit(&self, hidden: Hidden<'c>) -> Result<()> {
        let call = match self.target {
            Target::Cpu => self.call_service(hidden, offset_of!(CpuThread, exit), None)?,
            // `llvm.nvvm.exit` claims to read no memory, so LLVM may drop stores that come before it.
            Target::Gpu => {
                let ty = self.context.void_type().fn_type(&[], false);
                let (text, clobbers) = ("exit;".to_owned(), "~{memory}".to_owned());
                let assembly = self.context.create_inline_asm(ty, text, clobbers, true, false, None, false);
                self.code.build_indirect_call(ty, assembly, &[], "")?
            }
        };
        call.add_attribute(AttributeLoc::Function, self.attribute("noreturn"));
        self.never_continue()
    }

    /// Ends the block. Whatever is built next lands in one that nothing leads to.
    pub fn never_continue(&self) -> Result<()> {
        let ended = self.code.build_unreachable()?.get_parent().expect("a built instruction is in a block");
        self.code.position_at_end(self.context.insert_basic_block_after(ended, ""));
        Ok(())
    }

    /// Calls the function in one of the [`CpuThread`]'s fields.
    fn call_service(&self, hidden: Hidden<'c>, field: usize, result: Option<Type>) -> Result<CallSiteValue<'c>> {
        let address = self.inside(hidden.cpu_thread, self.i64(field as i64))?;
        let service = self.code.build_load(self.pointer_type(), address, "")?.into_pointer_value();
        let params = [self.pointer_type().into()];
        let ty = match result {
            Some(result) => self.ty(result).fn_type(&params, false),
            None => self.context.void_type().fn_type(&params, false),
        };
        Ok(self.code.build_indirect_call(ty, service, &[hidden.cpu_thread.into()], "")?)
    }
}
