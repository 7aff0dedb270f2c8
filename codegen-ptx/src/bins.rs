//! Runs an entry's indices on private copies of its [`Bins`], and then adds those to the arrays. A GPU's block has its
//! copies in shared memory, and the processor has them on its stack for one call of the entry.
//!
//! A thread that fails leaves its share of the bins behind, but then the launch has no result.

use crate::entry::Launch;
use crate::memory::SHARED_SPACE;
use crate::unit::Unit;
use crate::{Result, Target};
use inkwell::IntPredicate;
use inkwell::module::Linkage;
use inkwell::values::{BasicValueEnum, IntValue, PointerValue};
use kernel_image::abi::{ARRAY_DATA, ARRAY_LENGTH};
use ssa::{Access, Axis, Bins, Order, Space, Storage};

/// For all of a kernel's arrays, in equal shares.
const COPY_BYTES: u32 = 32 << 10;
/// Clearing and reading so many bins costs less than one update of a shared array.
const MOST_BINS_AN_INDEX: i64 = 8;
/// No entry or function has such a name.
const COPIES: &str = "_bins";

struct Private<'c> {
    bins: Bins,
    array: BasicValueEnum<'c>,
    length: IntValue<'c>,
    /// Laid out as an array, but with no header.
    copy: PointerValue<'c>,
}

impl<'c> Unit<'c> {
    /// `indices` is how many the whole call of the entry has. `run` is called twice: for copies, and for arrays that
    /// are too long for them.
    pub fn with_bins(
        &self,
        launch: &Launch<'c>,
        indices: IntValue<'c>,
        run: impl Fn(&Launch<'c>) -> Result<()>,
    ) -> Result<()> {
        let (code, all) = (&self.code, self.source.mapping.bins.iter().flatten());
        let Some(share) = (COPY_BYTES / 8).checked_div(all.clone().count() as u32).map(|words| words * 8) else {
            return run(launch);
        };
        let (memory, blocks) = (self.memory_for_copies()?, self.product_of("nctaid")?);
        let wide = |number| code.build_int_z_extend(number, self.context.i64_type(), "");
        let most = code.build_int_mul(wide(indices)?, self.i64(MOST_BINS_AN_INDEX), "")?;
        let (mut direct, mut gathering, mut privates) = (launch.clone(), launch.clone(), Vec::new());
        let mut pays = self.context.bool_type().const_all_ones();
        for (&bins, start) in all.zip((0..).step_by(share as usize)) {
            let array = launch.parameters[bins.parameter];
            let (length, copy) = (self.length_unless_null(array)?, self.inside(memory, self.i64(start))?);
            let fits = self.is_below(length, self.i32(((share - ARRAY_DATA) / bins.storage.bytes()) as i32 + 1))?;
            let is_busy = self.is_below(code.build_int_mul(wide(length)?, wide(blocks)?, "")?, most)?;
            pays = code.build_and(pays, code.build_and(fits, is_busy, "")?, "")?;
            direct.parameters[bins.parameter] = self.known_global(array.into_pointer_value())?.into();
            gathering.parameters[bins.parameter] = copy.into();
            privates.push(Private { bins, array, length, copy });
        }
        self.when(pays, || {
            privates.iter().try_for_each(|private| self.clear(private))?;
            self.wait_for_block()?;
            run(&gathering)?;
            self.wait_for_block()?;
            privates.iter().try_for_each(|private| self.flush(private))
        })?;
        self.when(code.build_not(pays, "")?, || run(&direct))
    }

    fn memory_for_copies(&self) -> Result<PointerValue<'c>> {
        let ty = self.context.i64_type().array_type(COPY_BYTES / 8);
        if self.target == Target::Cpu {
            return self.stack_memory(COPY_BYTES);
        }
        let memory = self.module.get_global(COPIES).unwrap_or_else(|| {
            let memory = self.module.add_global(ty, Some(SHARED_SPACE.into()), COPIES);
            memory.set_linkage(Linkage::Internal);
            memory.set_initializer(&ty.get_undef());
            memory
        });
        self.cast_space(memory.as_pointer_value(), self.pointer_type())
    }

    fn length_unless_null(&self, array: BasicValueEnum<'c>) -> Result<IntValue<'c>> {
        let (before, [load, done]) = self.blocks_after_current();
        self.code.build_conditional_branch(self.code.build_is_null(array.into_pointer_value(), "")?, done, load)?;
        self.code.position_at_end(load);
        let access = Access { constant: true, ..Access::default() };
        let length = self.get(Storage::I32, access, &[array, self.i64(ARRAY_LENGTH.into()).into()])?;
        self.code.build_unconditional_branch(done)?;
        self.code.position_at_end(done);
        let phi = self.code.build_phi(self.context.i32_type(), "")?;
        phi.add_incoming(&[(&self.i32(0), before), (&length, load)]);
        Ok(phi.as_basic_value().into_int_value())
    }

    fn clear(&self, private: &Private<'c>) -> Result<()> {
        let (storage, identity) = (private.bins.storage, self.identity(private.bins)?);
        self.for_own_bins(private, |offset| {
            self.put(storage, Access::default(), &[private.copy.into(), offset, identity])
        })
    }

    fn flush(&self, private: &Private<'c>) -> Result<()> {
        let identity = self.identity(private.bins)?.into_int_value();
        self.for_own_bins(private, |offset| {
            let gathered = self.get(private.bins.storage, Access::default(), &[private.copy.into(), offset])?;
            self.when(self.code.build_int_compare(IntPredicate::NE, gathered.into_int_value(), identity, "")?, || {
                let access = Access { space: Space::Global, order: Order::Relaxed, ..Access::default() };
                self.update(private.bins.op, access, &[private.array, offset, gathered]).map(drop)
            })
        })
    }

    fn identity(&self, bins: Bins) -> Result<BasicValueEnum<'c>> {
        self.constant(bins.op.identity(bins.storage).expect("an update of bins has an identity"))
    }

    /// Shares the bins out among the block's threads, and gives each one's offset.
    fn for_own_bins(&self, private: &Private<'c>, step: impl FnOnce(BasicValueEnum<'c>) -> Result<()>) -> Result<()> {
        let (code, register) = (&self.code, |name, axis| self.special_register(name, axis));
        let place = match self.target {
            Target::Cpu => self.i32(0),
            Target::Gpu => {
                let above = code.build_int_mul(register("tid", Axis::Y)?, register("ntid", Axis::X)?, "")?;
                code.build_int_add(above, register("tid", Axis::X)?, "")?
            }
        };
        self.stride(place, private.length, self.product_of("ntid")?, |bin| {
            let bytes = code.build_int_nuw_mul(bin, self.i32(private.bins.storage.bytes() as i32), "")?;
            let offset = code.build_int_nuw_add(bytes, self.i32(ARRAY_DATA as i32), "")?;
            step(code.build_int_z_extend(offset, self.context.i64_type(), "")?.into())
        })
    }

    /// Of a register's three axes; 1 on the processor.
    fn product_of(&self, register: &str) -> Result<IntValue<'c>> {
        let mut axes = [Axis::X, Axis::Y, Axis::Z].into_iter().filter(|_| self.target == Target::Gpu);
        axes.try_fold(self.i32(1), |product, axis| {
            Ok(self.code.build_int_mul(product, self.special_register(register, axis)?, "")?)
        })
    }

    fn wait_for_block(&self) -> Result<()> {
        if self.target == Target::Gpu { self.barrier() } else { Ok(()) }
    }
}
