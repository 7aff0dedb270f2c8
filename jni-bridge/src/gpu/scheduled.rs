//! A schedule for a block. The driver compiles its code when a launch first takes it.

use super::driver::{Context, cuda};
use super::function::Function;
use crate::Result;
use cudarc::driver::sys::CUdevice_attribute::*;
use cudarc::driver::sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
use kernel_image::{BlockSchedule, Variant};
use std::sync::{Arc, OnceLock};

pub struct Scheduled {
    pub(super) schedule: BlockSchedule,
    entry: String,
    function: OnceLock<Function>,
}

impl Scheduled {
    /// Those of the variant's that the card can run.
    pub(super) fn all(context: &Context, variant: &Variant) -> Result<Vec<Scheduled>> {
        if variant.block_schedules.is_empty() {
            return Ok(Vec::new());
        }
        let attribute = |attribute| context.card.attribute(attribute);
        let capability = 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?
            + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let most_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)?;
        let is_usable = |schedule: &&BlockSchedule| {
            schedule.cards.capabilities().contains(&capability) && schedule.shared_bytes <= most_bytes
        };
        let usable = variant.block_schedules.iter().filter(is_usable).cloned();
        let entry = kernel_image::block_entry(&variant.entry);
        Ok(usable.map(|schedule| Scheduled { schedule, entry: entry.clone(), function: OnceLock::new() }).collect())
    }

    /// Nothing if it is not loaded, and may not be now.
    pub(super) fn function(&self, context: &Arc<Context>, may_load: bool) -> Result<Option<&Function>> {
        if self.function.get().is_none() && may_load {
            let function = Function::load(context, &self.schedule.ptx, &self.entry)?;
            let (attribute, bytes) = (CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, self.schedule.shared_bytes);
            // SAFETY: the function is loaded.
            context.run(|| unsafe { cuda!(cuFuncSetAttribute(function.handle, attribute, bytes as i32)) })?;
            self.function.get_or_init(|| function);
        }
        Ok(self.function.get())
    }
}
