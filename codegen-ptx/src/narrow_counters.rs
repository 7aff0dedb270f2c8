//! Keeps LLVM 22's loop vectoriser from dropping the mask of an index such as `a[b + (k & 3)]`.
//!
//! Scalar evolution reads `k & 3` as a counter of 2 bits. The vectoriser assumes that neither it nor the 32-bit sum wraps,
//! and tests its assumptions before the loop. But `SCEVWrapPredicate::implies` lets the assumption about a wider counter
//! stand for that about a narrower one, whose test is then left out (llvm-project, pull request 191498). The cost model
//! makes such assumptions after `-vectorize-scev-check-threshold` has been applied, so that option is no cure.
//!
//! So counters of any width but an `int`'s are hidden behind `or x, x`, which scalar evolution does not see through. The
//! vectoriser computes them lane by lane, and the next `instcombine` removes the `or`.

use crate::{Result, llvm_extras};
use inkwell::module::Module;
use inkwell::values::{BasicValue, InstructionOpcode, InstructionValue, IntValue};
use std::collections::HashSet;

const VISIBLE_BITS: u32 = 32;

/// Runs directly before the vectoriser: earlier passes make masks of their own, and would remove the `or`.
pub fn hide(module: &Module) -> Result<()> {
    let code = module.get_context().create_builder();
    for function in module.get_functions() {
        let instructions: Vec<_> = function.get_basic_block_iter().flat_map(|block| block.get_instructions()).collect();
        let counting = computed_from_phis(&instructions);
        for instruction in instructions.into_iter().filter(|instruction| counting.contains(instruction)) {
            let Ok(value) = IntValue::try_from(instruction) else { continue };
            if !wraps_at_other_width(instruction, value.get_type().get_bit_width()) {
                continue;
            }
            code.position_before(&instruction.get_next_instruction().expect("a block ends with a terminator"));
            let hidden = code.build_or(value, value, "")?;
            value.replace_all_uses_with(hidden);
            let or = hidden.as_instruction_value().expect("its operands are no constants");
            or.set_operand(0, value);
            or.set_operand(1, value);
        }
    }
    Ok(())
}

/// All that may be a counter. Scalar evolution follows no value through memory or a comparison.
fn computed_from_phis<'c>(instructions: &[InstructionValue<'c>]) -> HashSet<InstructionValue<'c>> {
    use InstructionOpcode::{FCmp, ICmp, Load, Phi};
    let mut pending: Vec<_> = instructions.iter().copied().filter(|each| each.get_opcode() == Phi).collect();
    let mut found = HashSet::new();
    while let Some(instruction) = pending.pop() {
        if !matches!(instruction.get_opcode(), Load | ICmp | FCmp) && found.insert(instruction) {
            let uses = std::iter::successors(instruction.get_first_use(), |each| each.get_next_use());
            pending.extend(uses.map(llvm_extras::user));
        }
    }
    found
}

/// Whether scalar evolution may read it as the extension of a number that has not [`VISIBLE_BITS`].
fn wraps_at_other_width(instruction: InstructionValue, bits: u32) -> bool {
    let operand =
        |index| instruction.get_operand(index).and_then(|operand| operand.value()).map(|x| x.into_int_value());
    let constant = || operand(1).filter(|right| right.is_constant_int());
    match instruction.get_opcode() {
        InstructionOpcode::ZExt | InstructionOpcode::SExt => {
            operand(0).is_some_and(|narrow| narrow.get_type().get_bit_width() != VISIBLE_BITS)
        }
        InstructionOpcode::And if bits > 1 => constant().is_some_and(|mask| {
            let span = |mask: u64| u64::BITS.saturating_sub(mask.leading_zeros() + mask.trailing_zeros());
            mask.get_zero_extended_constant().map(span) != Some(VISIBLE_BITS)
        }),
        // It extends the sign of what a shift to the left has kept.
        InstructionOpcode::AShr => constant().is_some_and(|count| {
            count.get_zero_extended_constant().map(|count| count + u64::from(VISIBLE_BITS)) != Some(bits.into())
        }),
        InstructionOpcode::URem | InstructionOpcode::SRem => true,
        _ => false,
    }
}
