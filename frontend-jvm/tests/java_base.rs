//! Every method of `java.base` becomes valid SSA.

mod common;

use frontend_jvm::{ClassPath, UNSUPPORTED_OWNER};
use rayon::prelude::*;
use ssa::{Function, Op};

fn unexpanded_calls(body: &Function) -> impl Iterator<Item = String> {
    body.blocks.values().flat_map(|block| &block.insts).filter_map(|inst| match inst.op {
        Op::Invoke(_, method) if method.owner.as_str() == UNSUPPORTED_OWNER => {
            Some(format!("{}: {}", body.name, method.name))
        }
        _ => None,
    })
}

#[test]
fn every_method_is_translated_and_verified() {
    let class_path = ClassPath::open(&common::jdk_home(), &[], &[], &[]).unwrap();
    // Each line is a package, after one of "exports", "qualified exports" or "contains".
    let module = common::jdk_tool("java", |java| java.args(["--describe-module", "java.base"]));
    let mut packages: Vec<_> = (module.lines().map(|line| line.trim_start_matches("qualified ")))
        .filter_map(|line| line.strip_prefix("exports ").or(line.strip_prefix("contains "))?.split(' ').next())
        .collect();
    packages.sort_unstable();
    packages.dedup();
    let classes: Vec<_> = packages.iter().flat_map(|name| class_path.jdk_package(&name.replace('.', "/"))).collect();

    let methods = classes.par_iter().map(|&class| {
        let bodies = common::verified_bodies(&class_path, class).unwrap();
        assert_eq!(bodies.iter().flat_map(unexpanded_calls).collect::<Vec<_>>(), [""; 0]);
        bodies.len()
    });
    let methods: usize = methods.sum();
    println!("JDK {}: {methods} methods of {} classes", class_path.jdk_version(), classes.len());
    assert!(methods > 50_000, "only {methods} methods were found");
}
