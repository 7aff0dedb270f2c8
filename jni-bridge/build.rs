fn main() {
    // The JVM unloads a library with its class loader, while our threads may still be running its code.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
    println!("cargo::rerun-if-changed=build.rs");
}
