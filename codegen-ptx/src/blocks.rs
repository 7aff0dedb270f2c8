//! The [`Machine`] operations of a block's threads. On the processor, all that waits is one service of a [`CpuThread`].

use crate::memory::SHARED_SPACE;
use crate::unit::{Hidden, Unit};
use crate::{Result, Target};
use inkwell::values::{BasicValueEnum, IntValue, PointerValue};
use inkwell::{AtomicOrdering, IntPredicate};
use kernel_image::abi::{CpuThread, Meeting, SHARED_ALIGNMENT};
use kernel_image::target::WIDEST_ACCESS;
use ssa::{Access, Machine, Space};
use std::mem::offset_of;

/// No entry or function has such a name.
const SHARED_MEMORY: &str = "_shared";
const ALL_LANES: i32 = -1;

impl<'c> Unit<'c> {
    /// Not the aligned kind, since Java's threads may come to a barrier from different places.
    pub fn barrier(&self) -> Result<()> {
        self.call_intrinsic("llvm.nvvm.barrier.cta.sync.all", &[], &[self.i32(0).into()]).map(drop)
    }

    pub fn warp_barrier(&self) -> Result<()> {
        self.call_intrinsic("llvm.nvvm.bar.warp.sync", &[], &[self.i32(ALL_LANES).into()]).map(drop)
    }

    /// Only the widest copy may bypass the first-level cache.
    pub fn copy_to_shared(&self, bytes: u8, args: &[BasicValueEnum<'c>]) -> Result<()> {
        let address = |space, args| self.address(Access { space, ..Access::default() }, args);
        let (to, from) = (address(Space::Shared, &args[..2])?, address(Space::Global, &args[2..])?);
        if self.target == Target::Cpu {
            let value = self.code.build_load(self.context.i32_type().array_type(u32::from(bytes) / 4), from, "")?;
            return Ok(self.code.build_store(to, value).map(drop)?);
        }
        let cache = if u32::from(bytes) == WIDEST_ACCESS { "cg" } else { "ca" };
        let name = format!("llvm.nvvm.cp.async.{cache}.shared.global.{bytes}");
        self.call_intrinsic(&name, &[], &[to.into(), from.into()]).map(drop)
    }

    pub fn barrier_or(&self, vote: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        let any = self.intrinsic("llvm.nvvm.barrier.cta.red.or.all", &[], &[self.i32(0).into(), self.vote(vote)?])?;
        Ok(self.code.build_int_z_extend(any.into_int_value(), self.context.i32_type(), "")?.into())
    }

    pub fn ballot(&self, vote: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        self.intrinsic("llvm.nvvm.vote.ballot.sync", &[], &[self.i32(ALL_LANES).into(), self.vote(vote)?])
    }

    pub fn vote(&self, value: BasicValueEnum<'c>) -> Result<BasicValueEnum<'c>> {
        Ok(self.code.build_int_compare(IntPredicate::NE, value.into_int_value(), self.i32(0), "")?.into())
    }

    /// On the processor, a block's threads take turns on one core.
    pub fn block_fence(&self) -> Result<()> {
        match self.target {
            Target::Gpu => _ = self.call_intrinsic("llvm.nvvm.membar.cta", &[], &[])?,
            Target::Cpu => _ = self.code.build_fence(AtomicOrdering::AcquireRelease, false, "")?,
        }
        Ok(())
    }

    pub fn shared_address(&self, hidden: Hidden<'c>, offset: IntValue<'c>) -> Result<PointerValue<'c>> {
        let start = match self.target {
            Target::Cpu => self.load_from_thread(hidden, offset_of!(CpuThread, shared_memory))?,
            Target::Gpu => {
                let declared = self.module.get_global(SHARED_MEMORY).unwrap_or_else(|| {
                    // An external array of no size is the memory that the launch gives.
                    let ty = self.context.i8_type().array_type(0);
                    let memory = self.module.add_global(ty, Some(SHARED_SPACE.into()), SHARED_MEMORY);
                    memory.set_alignment(SHARED_ALIGNMENT);
                    memory
                });
                declared.as_pointer_value()
            }
        };
        let offset = self.code.build_int_z_extend(offset, self.context.i64_type(), "")?;
        self.cast_space(self.inside(start, offset)?, self.pointer_type())
    }

    pub fn meet(
        &self,
        op: Machine,
        hidden: Hidden<'c>,
        args: &[BasicValueEnum<'c>],
    ) -> Result<Option<BasicValueEnum<'c>>> {
        let (meeting, operands) = match op {
            Machine::Ballot => (Meeting::Ballot, args),
            Machine::Shuffle => (Meeting::Shuffle, &args[1..]),
            Machine::AwaitChange => (Meeting::Change, args),
            _ => (Meeting::Barrier, args),
        };
        let operand = |index: usize| operands.get(index).map_or(self.i32(0), |value| value.into_int_value());
        let (int, long) = (self.context.i32_type(), self.context.i64_type());
        let first = self.code.build_int_z_extend_or_bit_cast(operand(0), long, "")?;
        let ty = int.fn_type(&[self.pointer_type().into(), int.into(), long.into(), int.into()], false);
        let service = self.load_from_thread(hidden, offset_of!(CpuThread, meet))?;
        let args = [hidden.cpu_thread.into(), self.i32(meeting as i32).into(), first.into(), operand(1).into()];
        let answer = self.code.build_indirect_call(ty, service, &args, "")?.try_as_basic_value().unwrap_basic();
        Ok((!matches!(op, Machine::Barrier | Machine::AwaitChange)).then_some(answer))
    }

    fn load_from_thread(&self, hidden: Hidden<'c>, field: usize) -> Result<PointerValue<'c>> {
        let address = self.inside(hidden.cpu_thread, self.i64(field as i64))?;
        Ok(self.code.build_load(self.pointer_type(), address, "")?.into_pointer_value())
    }
}
