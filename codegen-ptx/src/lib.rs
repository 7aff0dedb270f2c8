//! Turns a module at the explicit level into PTX, or into an x86-64 object for the `cpu` device.

use ssa::Module;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Gpu,
    Cpu,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("LLVM failed: {0}")]
    Llvm(String),
}

pub fn ptx(module: &Module, entry: &str) -> Result<String, Error> {
    llvm_ir(module, entry, Target::Gpu)
}

pub fn cpu_object(module: &Module, entry: &str) -> Result<Vec<u8>, Error> {
    llvm_ir(module, entry, Target::Cpu).map(String::into_bytes)
}

pub fn llvm_ir(_module: &Module, entry: &str, target: Target) -> Result<String, Error> {
    Err(Error::Llvm(format!("no back end for {entry} on {target:?}")))
}
