//! The environment variables for tests, whose launches are too small and too short to take every path by themselves.

use std::sync::LazyLock;

pub static ALWAYS_TILE: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_ALWAYS_TILE"));
pub static ALWAYS_SPECIALISE: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_ALWAYS_SPECIALISE"));
pub static STATISTICS: LazyLock<bool> = LazyLock::new(|| is_set("SASSAFRAS_STATISTICS"));

fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some()
}
