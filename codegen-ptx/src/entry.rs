//! The function that the run time calls, as `kernel_image::abi` describes it. It unpacks the parameters, and leaves
//! the indices to [`crate::indices`].

use crate::unit::{Hidden, Unit};
use crate::{Result, Target};
use inkwell::IntPredicate;
use inkwell::llvm_sys::LLVMCallConv;
use inkwell::module::Linkage;
use inkwell::values::{BasicValueEnum, FunctionValue, IntValue, PointerValue};
use kernel_image::abi::LAUNCH_STOP;
use ssa::{Access, INDEX_PARAMS, Shape, Space, Storage, Tile, Type};

/// The launch block's address, the width and the height.
const FIXED_WORDS: usize = 3;

/// What the body takes, other than the index.
#[derive(Clone)]
pub struct Launch<'c> {
    pub hidden: Hidden<'c>,
    /// The width and the height.
    pub ends: [IntValue<'c>; 2],
    pub parameters: Vec<BasicValueEnum<'c>>,
}

impl<'c> Unit<'c> {
    pub fn declare_entry(&self, name: &str) -> FunctionValue<'c> {
        let (pointer, int) = (self.pointer_type().into(), self.context.i32_type().into());
        let params = match self.target {
            Target::Gpu => vec![self.context.i64_type().into(); self.word_count()],
            Target::Cpu => vec![pointer, pointer, int, int, int, int],
        };
        let entry = self.add_function(name, self.context.void_type().fn_type(&params, false), Linkage::External);
        if self.target == Target::Gpu {
            entry.set_call_conventions(LLVMCallConv::LLVMPTXKernelCallConv as u32);
        }
        entry
    }

    pub fn define_entry(&self, entry: FunctionValue<'c>, tile: Option<Tile>) -> Result<()> {
        self.enter(entry);
        let (zero, is_plane) = (self.i32(0), self.source.shape == Shape::Plane);
        let params = entry.get_params();
        let words = match self.target {
            Target::Gpu => params.clone(),
            Target::Cpu => self.load_words(params[1].into_pointer_value())?,
        };
        self.follow_chain(&words)?;
        match self.target {
            // The body is a block's function, which finds its own indices.
            _ if self.source.own_block().is_some() => {
                let cpu_thread = match self.target {
                    Target::Gpu => self.pointer_type().const_null(),
                    Target::Cpu => params[0].into_pointer_value(),
                };
                self.run_body(&self.unpack(&words, cpu_thread)?, self.origin(&words)?)?;
            }
            Target::Gpu => {
                let launch = self.unpack(&params, self.pointer_type().const_null())?;
                let origin = self.origin(&params)?;
                self.with_bins(&launch, self.area(origin, launch.ends)?, |launch| {
                    self.for_own_cells(launch, origin, tile, |cell| match tile {
                        Some(tile) => self.run_cell(launch, origin, cell, tile),
                        None => self.run_index(launch, origin, cell),
                    })
                })?;
            }
            Target::Cpu => {
                let launch = self.unpack(&words, params[0].into_pointer_value())?;
                let [x_start, x_end, y_start, y_end] = [2, 3, 4, 5].map(|index| params[index].into_int_value());
                let (y_start, y_end) = if is_plane { (y_start, y_end) } else { (zero, self.i32(1)) };
                let (start, end) = ([x_start, y_start], [x_end, y_end]);
                self.with_bins(&launch, self.area(start, end)?, |launch| match tile {
                    Some(tile) if tile.row_length.is_some() => self.run_range_in_rows(launch, start, end, tile),
                    Some(tile) => self.run_range_in_tiles(launch, start, end, tile),
                    None => self.run_range(launch, start, end),
                })?;
            }
        }
        self.code.build_return(None)?;
        Ok(())
    }

    /// Returns from the entry if the kernel before it in a chain has failed or was stopped.
    fn follow_chain(&self, words: &[BasicValueEnum<'c>]) -> Result<()> {
        let code = &self.code;
        let distance = code.build_right_shift(words[1].into_int_value(), self.i64(32), false, "")?;
        let (_, [look, skip, run]) = self.blocks_after_current();
        code.build_conditional_branch(code.build_int_compare(IntPredicate::NE, distance, self.i64(0), "")?, look, run)?;

        code.position_at_end(look);
        let (access, stop) =
            (Access { space: Space::Global, ..Access::default() }, self.i64(LAUNCH_STOP.into()).into());
        let earlier = code.build_int_sub(words[0].into_int_value(), distance, "")?;
        let its_stop = self.get(Storage::I32, access, &[earlier.into(), stop])?.into_int_value();
        code.build_conditional_branch(
            code.build_int_compare(IntPredicate::NE, its_stop, self.i32(-1), "")?,
            skip,
            run,
        )?;

        code.position_at_end(skip);
        self.put(Storage::I32, access, &[words[0], stop, self.i32(0).into()])?;
        code.build_return(None)?;
        code.position_at_end(run);
        Ok(())
    }

    /// The launch's first index.
    fn origin(&self, words: &[BasicValueEnum<'c>]) -> Result<[IntValue<'c>; 2]> {
        let first = self.code.build_right_shift(words[2].into_int_value(), self.i64(32), false, "")?;
        let (first, zero) = (self.code.build_int_truncate(first, self.context.i32_type(), "")?, self.i32(0));
        Ok(if self.source.shape == Shape::Plane { [zero, first] } else { [first, zero] })
    }

    fn parameter_types(&self) -> impl Iterator<Item = Type> {
        let body = &self.source.functions[self.source.body];
        body.params().iter().skip(INDEX_PARAMS).map(|&param| body.values[param])
    }

    fn word_count(&self) -> usize {
        FIXED_WORDS + self.parameter_types().count()
    }

    fn load_words(&self, words: PointerValue<'c>) -> Result<Vec<BasicValueEnum<'c>>> {
        let load = |index| {
            let address = self.inside(words, self.i64((index * size_of::<u64>()) as i64))?;
            Ok(self.code.build_load(self.context.i64_type(), address, "")?)
        };
        (0..self.word_count()).map(load).collect()
    }

    fn unpack(&self, words: &[BasicValueEnum<'c>], cpu_thread: PointerValue<'c>) -> Result<Launch<'c>> {
        let low_half =
            |word: BasicValueEnum<'c>| self.code.build_int_truncate(word.into_int_value(), self.context.i32_type(), "");
        let parameter = |(&word, ty)| {
            let bits = if Storage::from(ty).bytes() == 4 { low_half(word)?.into() } else { word };
            self.reinterpret(bits, self.ty(ty))
        };
        Ok(Launch {
            hidden: self.start_thread(words[0].into_int_value(), cpu_thread)?,
            ends: [
                low_half(words[1])?,
                if self.source.shape == Shape::Plane { low_half(words[2])? } else { self.i32(1) },
            ],
            parameters: words[FIXED_WORDS..]
                .iter()
                .zip(self.parameter_types())
                .map(parameter)
                .collect::<Result<_>>()?,
        })
    }

    /// Makes the thread's variables. They end up in registers unless a function that is not inlined uses them.
    fn start_thread(&self, launch_block: IntValue<'c>, cpu_thread: PointerValue<'c>) -> Result<Hidden<'c>> {
        let thread_variables = self.new_thread_variables()?;
        let hidden = Hidden { launch_block, thread_variables, cpu_thread };
        for &index in &self.thread_variables {
            self.put_thread_variable(hidden, index, self.i64(0).into())?;
        }
        Ok(hidden)
    }
}
