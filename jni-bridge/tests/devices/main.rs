//! Each test runs on the `cpu` device, and on the first GPU if there is one. With `SASSAFRAS_DEVICE=gpu` there must be.

mod bench;
mod launches;
mod memory;
mod transfers;

/// Makes a test for each device of each function, which takes a `Bench`.
macro_rules! on_each_device {
    ($($test:ident),* $(,)?) => {
        mod on_cpu {
            $(#[test] fn $test() { super::$test(&mut crate::bench::Bench::cpu()) })*
        }
        mod on_gpu {
            $(#[test] fn $test() { crate::bench::Bench::gpu().iter_mut().for_each(super::$test) })*
        }
    };
}
use on_each_device;
