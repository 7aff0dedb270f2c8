//! Readies a module for a driver that compiles each function on its own, which is far quicker for a large one.
//!
//! Compiled so, a function that calls itself gets no code to bring a warp's lanes together again, and yet its loops
//! count in registers that the lanes share (seen with CUDA 13.0, for sm_90). A lane that leaves a loop early then
//! overwrites the counter of the others. A function that recurses through another is compiled rightly.

use crate::Result;
use inkwell::attributes::AttributeLoc;
use inkwell::module::{Linkage, Module};
use inkwell::values::{BasicMetadataValueEnum, CallSiteValue, FunctionValue, InstructionValue};

/// Runs after the optimiser, which would undo it.
pub fn relay_self_calls(module: &Module) -> Result<()> {
    for function in module.get_functions().collect::<Vec<_>>() {
        let instructions = function.get_basic_block_iter().flat_map(|block| block.get_instructions());
        let calls_itself = |&instruction: &InstructionValue| {
            CallSiteValue::try_from(instruction).is_ok_and(|call| call.get_called_fn_value() == Some(function))
        };
        let calls: Vec<_> = instructions.filter(calls_itself).collect();
        if calls.is_empty() {
            continue;
        }
        let relay = define_relay(module, function)?.as_global_value();
        for call in calls {
            // The callee is a call's last operand.
            call.set_operand(call.get_num_operands() - 1, relay);
        }
    }
    Ok(())
}

fn define_relay<'c>(module: &Module<'c>, function: FunctionValue<'c>) -> Result<FunctionValue<'c>> {
    let name = format!("{}_again", function.get_name().to_string_lossy());
    let relay = module.add_function(&name, function.get_type(), Some(Linkage::Internal));
    for attribute in function.attributes(AttributeLoc::Function) {
        relay.add_attribute(AttributeLoc::Function, attribute);
    }
    let context = module.get_context();
    let code = context.create_builder();
    code.position_at_end(context.append_basic_block(relay, ""));
    let args: Vec<BasicMetadataValueEnum> = relay.get_param_iter().map(Into::into).collect();
    match code.build_call(function, &args, "")?.try_as_basic_value().basic() {
        Some(result) => code.build_return(Some(&result))?,
        None => code.build_return(None)?,
    };
    Ok(relay)
}
