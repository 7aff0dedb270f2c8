use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // The JVM unloads a library with its class loader, while our threads may still be running its code.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    println!("cargo::rerun-if-changed=build.rs");
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("mirrors.rs"), java_mirror::rust_for_bridge())?)
}
