//! What every pass is given.

use crate::{Statistics, Types};
use ssa::{Function, Level, Module};

pub struct Context<'t> {
    pub types: &'t dyn Types,
    pub statistics: Statistics,
    verifies: bool,
}

impl<'t> Context<'t> {
    pub fn new(types: &'t dyn Types) -> Context<'t> {
        let verifies = cfg!(test) || (cfg!(debug_assertions) && *switches::VERIFY);
        Context { types, statistics: Statistics::default(), verifies }
    }

    pub fn verify(&self, pass: &str, function: &Function) {
        if self.verifies
            && let Err(error) = ssa::verify(function, Level::Linked)
        {
            panic!("after {pass}: {error}\n{function}");
        }
    }

    pub fn verify_module(&self, pass: &str, module: &Module) {
        if self.verifies
            && let Err(error) = ssa::verify_module(module, Level::Linked)
        {
            panic!("after {pass}: {error}\n{module}");
        }
    }
}
