//! Builds modules by hand, runs their `cpu` code, and matches their PTX loosely.

mod arithmetic;
mod control_flow;
mod entries;
mod large_modules;
mod memory;
mod narrow_counters;
mod performance;
mod ptxas_traps;
mod support;
