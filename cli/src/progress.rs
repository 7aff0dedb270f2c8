//! Says what a long step is doing. A short one prints nothing.

use crate::console::{self, Message, Severity};
use rayon::prelude::*;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

const STATUS_PERIOD: Duration = Duration::from_secs(1);
const NOTE_PERIOD: Duration = Duration::from_secs(20);

const WAITING: u8 = 0;
const RUNNING: u8 = 1;
const DONE: u8 = 2;

/// Does the work on each kernel, in parallel.
pub fn each<T: Send, R: Send>(
    step: &str,
    kernels: Vec<T>,
    name: fn(&T) -> &str,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let states: Vec<_> = kernels.iter().map(|kernel| (name(kernel).to_owned(), AtomicU8::new(WAITING))).collect();
    let states = &states;
    thread::scope(|scope| {
        // Dropping the sender ends the reports, in a panic too.
        let (_alive, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (start, on_terminal) = (Instant::now(), console::has_status_line());
            let period = if on_terminal { STATUS_PERIOD } else { NOTE_PERIOD };
            while ended.recv_timeout(period) == Err(RecvTimeoutError::Timeout) {
                let text = describe(step, states, start.elapsed());
                if on_terminal {
                    console::status(&text)
                } else {
                    console::print(&[&Message::new(Severity::Note, text)])
                }
            }
            if on_terminal {
                console::status("");
            }
        });
        let tracked = kernels.into_par_iter().zip(states).map(|(kernel, (_, state))| {
            state.store(RUNNING, Relaxed);
            let result = work(kernel);
            state.store(DONE, Relaxed);
            result
        });
        tracked.collect()
    })
}

fn describe(step: &str, states: &[(String, AtomicU8)], elapsed: Duration) -> String {
    let having = |wanted| states.iter().filter(move |(_, state)| state.load(Relaxed) == wanted);
    let current = having(RUNNING).next().map_or(String::new(), |(name, _)| format!(", at {}", name.escape_debug()));
    format!("{step} for {} s: {} of {} kernels done{current}", elapsed.as_secs(), having(DONE).count(), states.len())
}
