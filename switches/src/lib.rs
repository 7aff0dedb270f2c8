//! The environment variables that only tests and the compiler's developers set. Each is read once.
//!
//! The run time's system properties are in `TestSwitches.java`, and `docs/development.md` lists both kinds.

use std::env;
use std::sync::LazyLock;

/// The compiler verifies its IR after each stage and, in a debug build, after each pass of the optimiser.
pub static VERIFY: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_VERIFY"));

/// The compiler, and a GPU that specialises, print how often each transformation fired.
pub static STATISTICS: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_STATISTICS"));

/// The compiler keeps only the variants for arrays that are as these words say: `separate`, `rectangular`, both or
/// neither. The tester of random programs knows its launches, and has no time for code that they never run.
pub static ONLY_VARIANT: LazyLock<Option<String>> = LazyLock::new(|| env::var("SASSAFRAS_ONLY_VARIANT").ok());

/// A launch uses tiles however small it is.
pub static ALWAYS_TILE: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_ALWAYS_TILE"));

/// The compiler makes the schedules for a GPU's blocks for `cpu` too, which then takes them where a GPU would.
pub static GPU_SCHEDULES: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_GPU_SCHEDULES"));

/// A GPU compiles a kernel for the numbers of its first launch, however short that is.
pub static ALWAYS_SPECIALISE: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_ALWAYS_SPECIALISE"));

/// A Rust test rewrites the file that it compares with.
pub static UPDATE_EXPECTED: LazyLock<bool> = LazyLock::new(|| is_set("UPDATE_EXPECTED"));

fn is_set(name: &str) -> bool {
    env::var_os(name).is_some()
}
