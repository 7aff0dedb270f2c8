//! A kernel over a line or a plane. Once it has run for long, it is compiled again with its launches' numbers as
//! constants. That helps some kernels and harms others, so both are timed, and the faster is kept.

use super::driver::Context;
use super::function::Function;
use super::tuning::{Side, Tuning};
use super::{constants, jit};
use crate::{Result, lock};
use kernel_image::{Mapping, Variant};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;
use switches::{ALWAYS_SPECIALISE, STATISTICS};

/// Roughly what the driver takes to compile: for any module, and for each byte of it.
const COMPILING: Duration = Duration::from_millis(20);
const COMPILING_A_BYTE: Duration = Duration::from_micros(2);

pub struct RangeFunction {
    pub(super) general: Function,
    /// None for a kernel that is never specialised.
    source: Option<Source>,
    tuning: Mutex<Tuning>,
    /// Holds None if no number could be written in, or compiling failed, since the general code still serves.
    special: OnceLock<Option<Special>>,
}

struct Source {
    ptx: String,
    entry: String,
    mapping: Mapping,
}

struct Special {
    function: Function,
    constants: Vec<Option<u64>>,
}

impl RangeFunction {
    pub(super) fn load(context: &Arc<Context>, variant: &Variant) -> Result<Self> {
        let Variant { ptx, entry, mapping, .. } = variant;
        // The others spend their time in functions that take no parameter of the entry's.
        let may_gain = !variant.allocates && !variant.recursive && !jit::is_linked(ptx);
        Ok(Self {
            general: Function::load_mapped(context, ptx, entry, *mapping)?,
            source: may_gain.then(|| Source { ptx: ptx.clone(), entry: entry.clone(), mapping: *mapping }),
            tuning: Mutex::default(),
            special: OnceLock::new(),
        })
    }

    /// The code for a launch, and the side that its time should be recorded for.
    pub(super) fn choose(&self, words: &[u64], may_compile: bool) -> Result<(&Function, Option<Side>)> {
        let Some(source) = &self.source else { return Ok((&self.general, None)) };
        let (mut tuning, is_forced) = (lock(&self.tuning), *ALWAYS_SPECIALISE);
        if self.special.get().is_none() {
            tuning.watch(words);
            if !may_compile || !(is_forced || tuning.repays(COMPILING + COMPILING_A_BYTE * source.ptx.len() as u32)) {
                return Ok((&self.general, Some(Side::General)));
            }
            let special = source.compile(&self.general.context, tuning.constants());
            // A test must not pass on the general code, but a user's launch has no need to fail.
            let special = if is_forced { special? } else { special.unwrap_or(None) };
            self.special.get_or_init(|| special);
        }
        let Some(special) = self.special.get().and_then(Option::as_ref).filter(|special| special.serves(words)) else {
            return Ok((&self.general, None));
        };
        let trial = tuning.next_trial();
        let is_special = is_forced || trial.unwrap_or_else(|| tuning.winner()) == Side::Special;
        Ok((if is_special { &special.function } else { &self.general }, trial))
    }

    pub(super) fn record(&self, side: Side, time: Duration, indices: u32) {
        let mut tuning = lock(&self.tuning);
        match self.special.get() {
            None => tuning.spend(time),
            Some(_) => tuning.record(side, time, indices),
        }
    }
}

impl Source {
    fn compile(&self, context: &Arc<Context>, constants: Vec<Option<u64>>) -> Result<Option<Special>> {
        let tiled = kernel_image::tiled_entry(&self.entry);
        let (ptx, written) = constants::write_into(&self.ptx, &[&self.entry, &tiled], &constants);
        if *STATISTICS {
            eprintln!("{}: [Statistics {{ constants_written: {written} }}]", self.entry);
        }
        if written == 0 {
            return Ok(None);
        }
        Ok(Some(Special { function: Function::load_mapped(context, &ptx, &self.entry, self.mapping)?, constants }))
    }
}

impl Special {
    fn serves(&self, words: &[u64]) -> bool {
        self.constants.iter().zip(words).all(|(constant, &word)| constant.is_none_or(|constant| constant == word))
    }
}
