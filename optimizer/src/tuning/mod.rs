//! The numbers by which loops are transformed and schedules chosen. They come from timings on an H100 or an H200, and
//! none bears on what a kernel computes. Those that depend on a launch's size are in the bridge's `schedules.rs`.

pub mod blocks;
pub mod loops;
pub mod tiles;
