//! A kernel over a line or a plane. Once its launches repeat their numbers, it is compiled again in the background with
//! those as constants. That helps some kernels and harms others, so both are timed, and the faster is kept.

use super::ahead;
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

/// For each attempt, how long the kernel must first have run, as a multiple of a compilation. The first takes an idle
/// core at once. The others are for launches that no earlier one serves, and bound what useless ones can cost.
const PATIENCES: [f64; 3] = [0.02, 4.0, 64.0];

pub struct RangeFunction {
    pub(super) general: Function,
    /// None for a kernel that is never specialised.
    source: Option<Source>,
    attempts: [Attempt; PATIENCES.len()],
}

/// What a launch's time should be recorded for.
#[derive(Clone, Copy)]
pub struct Turn {
    attempt: usize,
    /// None while the attempt has no code.
    side: Option<Side>,
}

#[derive(Default)]
struct Attempt {
    tuning: Mutex<Tuning>,
    /// Holds None if no number could be written in.
    queued: OnceLock<Option<Special>>,
    /// Holds None if compiling failed, since the general code still serves.
    loaded: OnceLock<Option<Function>>,
}

struct Source {
    ptx: String,
    entry: String,
    mapping: Mapping,
}

struct Special {
    ptx: String,
    constants: Vec<Option<u64>>,
}

impl RangeFunction {
    pub(super) fn load(context: &Arc<Context>, variant: &Variant) -> Result<Self> {
        let Variant { ptx, entry, mapping, .. } = variant;
        // The others spend their time in functions that take no parameter of the entry's.
        let may_gain = !variant.allocates && !variant.recursive && !jit::is_linked(ptx);
        Ok(Self {
            general: Function::load_mapped(context, ptx, entry, mapping)?,
            source: may_gain.then(|| Source { ptx: ptx.clone(), entry: entry.clone(), mapping: mapping.clone() }),
            attempts: Default::default(),
        })
    }

    /// The code for a launch. `may_load` says that no kernel runs, for which loading would wait.
    pub(super) fn choose(&self, words: &[u64], may_load: bool) -> Result<(&Function, Option<Turn>)> {
        let Some(source) = &self.source else { return Ok((&self.general, None)) };
        let (context, is_forced) = (&self.general.context, *ALWAYS_SPECIALISE);
        for (number, attempt) in self.attempts.iter().enumerate() {
            let mut tuning = lock(&attempt.tuning);
            if attempt.queued.get().is_none() {
                tuning.watch(words);
                let compiling = COMPILING + COMPILING_A_BYTE * source.ptx.len() as u32;
                if !((is_forced && number == 0) || tuning.has_spent(compiling.mul_f64(PATIENCES[number]))) {
                    return Ok((&self.general, Some(Turn { attempt: number, side: None })));
                }
            }
            let special = attempt.queued.get_or_init(|| source.queue(context, tuning.constants()));
            let Some(special) = special.as_ref().filter(|special| special.serves(words)) else { continue };
            if attempt.loaded.get().is_none() && may_load && (is_forced || context.ahead.has_finished(&special.ptx)) {
                let function = Function::load_mapped(context, &special.ptx, &source.entry, &source.mapping);
                // A test must not pass on the general code, but a user's launch has no need to fail.
                let function = if is_forced { Some(function?) } else { function.ok() };
                attempt.loaded.get_or_init(|| function);
            }
            let Some(Some(function)) = attempt.loaded.get() else { break };
            let trial = tuning.next_trial();
            let is_special = is_forced || trial.unwrap_or_else(|| tuning.winner()) == Side::Special;
            let turn = trial.map(|side| Turn { attempt: number, side: Some(side) });
            return Ok((if is_special { function } else { &self.general }, turn));
        }
        Ok((&self.general, None))
    }

    pub(super) fn record(&self, turn: Turn, time: Duration, indices: u32) {
        let mut tuning = lock(&self.attempts[turn.attempt].tuning);
        match turn.side {
            None => tuning.spend(time),
            Some(side) => tuning.record(side, time, indices),
        }
    }
}

impl Source {
    fn queue(&self, context: &Arc<Context>, constants: Vec<Option<u64>>) -> Option<Special> {
        let tiled = kernel_image::tiled_entry(&self.entry);
        let (ptx, written) = constants::write_into(&self.ptx, &[&self.entry, &tiled], &constants);
        if *STATISTICS {
            eprintln!("{}: [Statistics {{ constants_written: {written} }}]", self.entry);
        }
        (written > 0).then(|| {
            ahead::queue(context, ptx.clone());
            Special { ptx, constants }
        })
    }
}

impl Special {
    fn serves(&self, words: &[u64]) -> bool {
        self.constants.iter().zip(words).all(|(constant, &word)| constant.is_none_or(|constant| constant == word))
    }
}
