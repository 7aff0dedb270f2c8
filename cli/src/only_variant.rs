//! Carries out [`switches::ONLY_VARIANT`].

use lowering::Lowered;
use std::mem::take;

/// If the switch is set, keeps just the variants that its launches may choose. Other launches then fail.
pub fn apply(mut lowered: Lowered) -> Lowered {
    let Some(arrays) = &*switches::ONLY_VARIANT else { return lowered };
    let variants = take(&mut lowered.kernel.variants).into_iter().zip(take(&mut lowered.modules));
    let mut suitable = variants.filter(|(variant, _)| {
        (!variant.separate_arrays || arrays.contains("separate"))
            && !variant.native_order
            && (!variant.needs_rectangles() || arrays.contains("rectangular"))
    });
    let best = suitable.next();
    // A recursion that fills the stack runs again in this one.
    let for_deep_recursion = suitable.find(|(variant, _)| variant.heap_frames);
    (lowered.kernel.variants, lowered.modules) = best.into_iter().chain(for_deep_recursion).unzip();
    lowered
}
