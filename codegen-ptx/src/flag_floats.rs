//! Keeps ptxas from taking a float for a truth value (seen with CUDA 13.0, for every card).
//!
//! To ptxas, a choice between 0 and the bits of the integer 1 or -1 is a predicate made an integer. It folds a `neg`,
//! `abs`, `cvt` or `setp` of that as an integer's, whatever the instruction's type: `(int) (c ? Float.MIN_VALUE : 0)`
//! gives 1. So a float that may be such a choice goes through a `prmt` that changes nothing, and that ptxas cannot fold.

use crate::{Result, llvm_extras};
use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicValue, BasicValueEnum, CallSiteValue, FloatValue, InstructionOpcode, InstructionValue};

const SAME_FLOAT: (&str, &str) = ("prmt.b32 $0, $1, 0, 0x3210;", "=f,f");
const SAME_DOUBLE: (&str, &str) = (
    "{ .reg .b32 low, high; mov.b64 {low, high}, $1; prmt.b32 low, low, 0, 0x3210; mov.b64 $0, {low, high}; }",
    "=d,d",
);

const SEARCH_DEPTH: u32 = 8;

/// Runs after the optimiser, which makes such choices of its own.
pub fn hide(module: &Module) -> Result<()> {
    let context = module.get_context();
    let code = context.create_builder();
    for function in module.get_functions() {
        let is_entry = function.get_linkage() != Linkage::Internal;
        let parameters = if is_entry { function.get_params() } else { Vec::new() };
        let instructions = function.get_basic_block_iter().flat_map(|block| block.get_instructions());
        let floats =
            instructions.filter_map(|instruction| Some((instruction, FloatValue::try_from(instruction).ok()?)));
        for (instruction, float) in floats.filter(|&(each, _)| may_be_flag(each, &parameters)).collect::<Vec<_>>() {
            let (text, constraints) = if float.get_type() == context.f32_type() { SAME_FLOAT } else { SAME_DOUBLE };
            let ty = float.get_type().fn_type(&[float.get_type().into()], false);
            let same = context.create_inline_asm(ty, text.into(), constraints.into(), false, false, None, false);
            code.position_before(&instruction.get_next_instruction().expect("a block ends with a terminator"));
            let hidden = code.build_indirect_call(ty, same, &[float.into()], "")?.try_as_basic_value().unwrap_basic();
            float.replace_all_uses_with(hidden.into_float_value());
            hidden.as_instruction_value().expect("it is a call").set_operand(0, float);
        }
    }
    Ok(())
}

/// An entry's parameter is no choice, but it becomes a constant when the kernel is specialised.
fn may_be_flag(float: InstructionValue, parameters: &[BasicValueEnum]) -> bool {
    match float.get_opcode() {
        InstructionOpcode::BitCast => {
            !is_parameter(operand(float, 0), parameters) && !varies_with_data(operand(float, 0), SEARCH_DEPTH)
        }
        InstructionOpcode::Select => {
            let sides = [1, 2].map(|index| operand(float, index));
            let is_given = |side: BasicValueEnum| {
                let is_argument = side.as_instruction_value().is_none() && !side.into_float_value().is_const();
                is_argument || is_parameter(side, parameters) || llvm_extras::constant_bits(side) == Some(0)
            };
            sides.into_iter().all(is_given)
                || sides.into_iter().any(|side| matches!(llvm_extras::constant_bits(side), Some(1 | -1)))
        }
        _ => false,
    }
}

/// Whether it is known to be more than a choice among constants. Comparisons and calls may make one of any data.
fn varies_with_data(value: BasicValueEnum, depth: u32) -> bool {
    use InstructionOpcode::*;
    let is_predicate = value.is_int_value() && value.into_int_value().get_type().get_bit_width() == 1;
    let Some(instruction) = value.as_instruction_value().filter(|_| depth > 0 && !is_predicate) else { return false };
    let calls = |prefix: &[u8]| {
        let callee = CallSiteValue::try_from(instruction).ok().and_then(CallSiteValue::get_called_fn_value);
        callee.is_some_and(|callee| callee.get_name().to_bytes().starts_with(prefix))
    };
    let mut operands = instruction.get_operands().filter_map(|operand| operand?.value());
    match instruction.get_opcode() {
        Load | FAdd | FSub | FMul | FDiv => true,
        Call if calls(b"llvm.nvvm.shfl.") => true,
        Call if !calls(b"llvm.nvvm.") => false,
        // Specialising may decide which side is taken.
        Select => operands.skip(1).all(|side| varies_with_data(side, depth - 1)),
        Phi => operands.all(|side| varies_with_data(side, depth - 1)),
        _ => operands.any(|operand| varies_with_data(operand, depth - 1)),
    }
}

fn is_parameter(value: BasicValueEnum, parameters: &[BasicValueEnum]) -> bool {
    match value.as_instruction_value() {
        Some(cast) if matches!(cast.get_opcode(), InstructionOpcode::BitCast | InstructionOpcode::Trunc) => {
            is_parameter(operand(cast, 0), parameters)
        }
        _ => parameters.contains(&value),
    }
}

fn operand(instruction: InstructionValue<'_>, index: u32) -> BasicValueEnum<'_> {
    instruction.get_operand(index).and_then(|operand| operand.value()).expect("a cast and a select take values")
}
