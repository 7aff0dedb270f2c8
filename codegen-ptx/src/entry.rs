//! The function that the run time calls, as `kernel_image::abi` describes it. It unpacks the parameters, finds the
//! indices and runs the body for them.

use crate::unit::{Hidden, Unit};
use crate::{Result, Target};
use inkwell::IntPredicate;
use inkwell::basic_block::BasicBlock;
use inkwell::llvm_sys::LLVMCallConv;
use inkwell::module::Linkage;
use inkwell::values::{BasicValueEnum, FunctionValue, IntValue, PointerValue};
use ssa::{Axis, FuncId, Op, Place, Shape, Storage, Type};

/// The launch block's address, the width and the height.
const FIXED_WORDS: usize = 3;
/// The body's `x`, `y`, `width` and `height`.
const INDEX_PARAMS: usize = 4;

/// What the body takes, other than the index.
struct Launch<'c> {
    hidden: Hidden<'c>,
    width: IntValue<'c>,
    height: IntValue<'c>,
    parameters: Vec<BasicValueEnum<'c>>,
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

    pub fn define_entry(&self, entry: FunctionValue<'c>, functions: &[FuncId]) -> Result<()> {
        self.enter(entry);
        let params = entry.get_params();
        match self.target {
            Target::Gpu => {
                let launch = self.unpack(&params, self.pointer_type().const_null(), functions)?;
                let first = self.code.build_right_shift(params[2].into_int_value(), self.i64(32), false, "")?;
                self.run_own_index(&launch, self.code.build_int_truncate(first, self.context.i32_type(), "")?)?;
            }
            Target::Cpu => {
                let words = self.load_words(params[1].into_pointer_value())?;
                let launch = self.unpack(&words, params[0].into_pointer_value(), functions)?;
                let [x_start, x_end, y_start, y_end] = [2, 3, 4, 5].map(|index| params[index].into_int_value());
                let run_row = |y| self.count(x_start, x_end, |x| self.run_body(&launch, x, y));
                match self.source.shape {
                    Shape::Plane => self.count(y_start, y_end, run_row)?,
                    Shape::Line | Shape::Grid => run_row(self.i32(0))?,
                }
            }
        }
        self.code.build_return(None)?;
        Ok(())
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

    fn unpack(
        &self,
        words: &[BasicValueEnum<'c>],
        cpu_thread: PointerValue<'c>,
        functions: &[FuncId],
    ) -> Result<Launch<'c>> {
        let low_half =
            |word: BasicValueEnum<'c>| self.code.build_int_truncate(word.into_int_value(), self.context.i32_type(), "");
        let parameter = |(&word, ty)| {
            let bits = if Storage::from(ty).bytes() == 4 { low_half(word)?.into() } else { word };
            self.reinterpret(bits, self.ty(ty))
        };
        Ok(Launch {
            hidden: self.start_thread(words[0].into_int_value(), cpu_thread, functions)?,
            width: low_half(words[1])?,
            height: if self.source.shape == Shape::Plane { low_half(words[2])? } else { self.i32(1) },
            parameters: words[FIXED_WORDS..]
                .iter()
                .zip(self.parameter_types())
                .map(parameter)
                .collect::<Result<_>>()?,
        })
    }

    /// Makes the thread's variables. They end up in registers unless a function that is not inlined uses them.
    fn start_thread(
        &self,
        launch_block: IntValue<'c>,
        cpu_thread: PointerValue<'c>,
        functions: &[FuncId],
    ) -> Result<Hidden<'c>> {
        let blocks = functions.iter().flat_map(|&id| self.source.functions[id].blocks.values());
        let used = blocks.flat_map(|block| &block.insts).filter_map(|inst| match inst.op {
            Op::Get(Place::Thread(index), _) | Op::Put(Place::Thread(index), _) => Some(index),
            _ => None,
        });
        let last = used.max().unwrap_or(0);
        let variables = self.code.build_alloca(self.context.i64_type().array_type(u32::from(last) + 1), "")?;
        let thread_variables = self.cast_space(variables, self.thread_variables_type())?;
        let hidden = Hidden { launch_block, thread_variables, cpu_thread };
        for index in 0..=last {
            self.put_thread_variable(hidden, index, self.i64(0).into())?;
        }
        Ok(hidden)
    }

    /// The grid begins at the `first` column of a line or row of a plane. It overshoots the range by less than 2^31, so
    /// the coordinates are exact as unsigned numbers.
    fn run_own_index(&self, launch: &Launch<'c>, first: IntValue<'c>) -> Result<()> {
        let register = |name, axis| self.special_register(name, axis);
        // Appends a digit to a number of mixed radix.
        let refine = |outer, (size, index), axis| -> Result<IntValue<'c>> {
            let scaled = self.code.build_int_nuw_mul(outer, register(size, axis)?, "")?;
            Ok(self.code.build_int_nuw_add(scaled, register(index, axis)?, "")?)
        };
        let (block, thread) = (("nctaid", "ctaid"), ("ntid", "tid"));
        let block_row = || refine(register("ctaid", Axis::Z)?, block, Axis::Y);
        let column = || refine(register("ctaid", Axis::X)?, thread, Axis::X);
        let from_first = |offset| self.code.build_int_nuw_add(first, offset, "");
        let (x, y) = match self.source.shape {
            Shape::Line => (from_first(column()?)?, self.i32(0)),
            Shape::Plane => (column()?, from_first(refine(block_row()?, thread, Axis::Y)?)?),
            Shape::Grid => {
                let mut index = refine(block_row()?, block, Axis::X)?;
                for axis in [Axis::Z, Axis::Y, Axis::X] {
                    index = refine(index, thread, axis)?;
                }
                return self.run_body(launch, index, self.i32(0));
            }
        };
        let is_below = |index, limit| self.code.build_int_compare(IntPredicate::ULT, index, limit, "");
        let is_in_range = self.code.build_and(is_below(x, launch.width)?, is_below(y, launch.height)?, "")?;
        let (_, [run, done]) = self.blocks_after_current();
        self.code.build_conditional_branch(is_in_range, run, done)?;
        self.code.position_at_end(run);
        self.run_body(launch, x, y)?;
        self.code.build_unconditional_branch(done)?;
        self.code.position_at_end(done);
        Ok(())
    }

    /// Builds a loop from `start` up to but excluding `end`.
    fn count(
        &self,
        start: IntValue<'c>,
        end: IntValue<'c>,
        step: impl FnOnce(IntValue<'c>) -> Result<()>,
    ) -> Result<()> {
        let code = &self.code;
        let (before, [header, done]) = self.blocks_after_current();
        code.build_conditional_branch(code.build_int_compare(IntPredicate::SLT, start, end, "")?, header, done)?;
        code.position_at_end(header);
        let phi = code.build_phi(self.context.i32_type(), "")?;
        let index = phi.as_basic_value().into_int_value();
        step(index)?;
        let next = code.build_int_nsw_add(index, self.i32(1), "")?;
        let (latch, []) = self.blocks_after_current();
        code.build_conditional_branch(code.build_int_compare(IntPredicate::SLT, next, end, "")?, header, done)?;
        phi.add_incoming(&[(&start, before), (&next, latch)]);
        code.position_at_end(done);
        Ok(())
    }

    fn run_body(&self, launch: &Launch<'c>, x: IntValue<'c>, y: IntValue<'c>) -> Result<()> {
        for (index, limit) in [(x, launch.width), (y, launch.height)] {
            for (predicate, bound) in [(IntPredicate::SGE, self.i32(0)), (IntPredicate::SLT, limit)] {
                let fact = self.code.build_int_compare(predicate, index, bound, "")?;
                self.call_intrinsic("llvm.assume", &[], &[fact.into()])?;
            }
        }
        let indices = [x, y, launch.width, launch.height].map(BasicValueEnum::from);
        self.call(self.source.body, launch.hidden, &[&indices[..], &launch.parameters].concat())?;
        Ok(())
    }

    /// The current block, and new ones after it.
    fn blocks_after_current<const N: usize>(&self) -> (BasicBlock<'c>, [BasicBlock<'c>; N]) {
        let current = self.code.get_insert_block().expect("the entry is entered");
        (current, std::array::from_fn(|_| self.context.insert_basic_block_after(current, "")))
    }
}
