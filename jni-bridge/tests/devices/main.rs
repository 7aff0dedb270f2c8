//! Each test runs on the `cpu` device, and with `--include-ignored` on the first GPU too.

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
            $(#[test] #[ignore = "it needs a GPU"] fn $test() { super::$test(&mut crate::bench::Bench::gpu()) })*
        }
    };
}
use on_each_device;
