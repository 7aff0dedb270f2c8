//! A switch for the tester of random programs, which knows its launches and has no time for code that they never run.

use lowering::Lowered;

const VARIABLE: &str = "SASSAFRAS_ONLY_VARIANT";

/// If the variable is set, keeps just the variant that a launch would choose whose arrays are what the variable's words
/// say: `separate`, `rectangular`, both or neither. Other launches then fail.
pub fn apply(mut lowered: Lowered) -> Lowered {
    let Ok(arrays) = std::env::var(VARIABLE) else { return lowered };
    let chosen = lowered.kernel.variants.iter().position(|variant| {
        (!variant.separate_arrays || arrays.contains("separate"))
            && (!variant.needs_rectangles() || arrays.contains("rectangular"))
    });
    let chosen = chosen.expect("the last variant serves any launch");
    lowered.kernel.variants = vec![lowered.kernel.variants.swap_remove(chosen)];
    lowered.modules = vec![lowered.modules.swap_remove(chosen)];
    lowered
}
