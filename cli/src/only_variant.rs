//! A switch for the tester of random programs, which knows its launches and has no time for code that they never run.

use lowering::Lowered;
use std::mem::take;

const VARIABLE: &str = "SASSAFRAS_ONLY_VARIANT";

/// If the variable is set, keeps just the variants that a launch may choose whose arrays are what the variable's words
/// say: `separate`, `rectangular`, both or neither. Other launches then fail.
pub fn apply(mut lowered: Lowered) -> Lowered {
    let Ok(arrays) = std::env::var(VARIABLE) else { return lowered };
    let variants = take(&mut lowered.kernel.variants).into_iter().zip(take(&mut lowered.modules));
    let mut suitable = variants.filter(|(variant, _)| {
        (!variant.separate_arrays || arrays.contains("separate"))
            && (!variant.needs_rectangles() || arrays.contains("rectangular"))
    });
    let best = suitable.next();
    // A recursion that fills the stack runs again in this one.
    let for_deep_recursion = suitable.find(|(variant, _)| variant.heap_frames);
    (lowered.kernel.variants, lowered.modules) = best.into_iter().chain(for_deep_recursion).unzip();
    lowered
}
