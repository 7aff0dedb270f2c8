//! Finds classes by name, and caches what is made from them.
#![allow(unused_variables)]

use crate::{Class, Error, Summary};
use ssa::{FieldRef, Function, MethodRef, TypeName};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct ClassPath {}

impl ClassPath {
    pub fn open(
        jdk_home: &Path,
        runtime: &'static [(&'static str, &'static [u8])],
        input: &[PathBuf],
        libraries: &[PathBuf],
    ) -> Result<ClassPath, Error> {
        unimplemented!()
    }
    pub fn jdk_version(&self) -> u32 {
        unimplemented!()
    }
    pub fn class(&self, name: TypeName) -> Result<Option<Arc<Class>>, Error> {
        unimplemented!()
    }
    pub fn lambdas(&self, holder: TypeName) -> Result<Vec<TypeName>, Error> {
        unimplemented!()
    }
    pub fn body(&self, method: MethodRef) -> Result<Function, Error> {
        unimplemented!()
    }
    pub fn summaries(&self) -> Result<Vec<Summary>, Error> {
        unimplemented!()
    }
    pub fn runtime_classes(&self) -> Vec<TypeName> {
        unimplemented!()
    }
    pub fn jdk_package(&self, package: &str) -> Vec<TypeName> {
        unimplemented!()
    }
    pub fn member_references(&self, class: TypeName) -> Result<(Vec<MethodRef>, Vec<FieldRef>), Error> {
        unimplemented!()
    }
    pub fn fingerprint(&self, class: TypeName, methods: &[String]) -> Result<u64, Error> {
        unimplemented!()
    }
}
