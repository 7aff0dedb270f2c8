use super::Input::{Int, Null};
use super::interpreter::{self, Outcome};
use super::{Flat, ints, optimize};

/// A function too large to inline for its size alone.
fn large(head: &str, multiplier: i32) -> String {
    let steps: String = (0..20).map(|step| format!("v{}: i32 = mul v{step}, {multiplier}\n", step + 1)).collect();
    format!("{head} -> i32\nentry(v0: i32):\n{steps}return v20\n")
}

#[test]
fn inlining_keeps_the_chain_of_calls() {
    let kernel = optimize(
        "a: ref",
        "call outer a @ body:1
        return
        outer = function
        entry(a: ref):
            call inner a @ outer:2
            return
        inner = function
        entry(a: ref):
            check not_null a @ inner:3
            return",
    );
    kernel.has(0, "call");
    let Outcome::Failed(_, _, position) = interpreter::run(&kernel.after, &Flat, &[Null], 10).outcome else { panic!() };
    assert_eq!(position.to_string(), "inner:3 < outer:2 < body:1");
}

#[test]
fn cold_and_forbidden_calls_stay() {
    let text = "a: i32 = call hot x
        b: i32 = call kept a
        branch n, rare, done(b)
        rare cold:
            c: i32 = call seldom n
            jump done(c)
        done(v: i32):
            out[0] = v
            return\n";
    let callees = [large("hot = function", 3), large("kept = function inline_never", 5), large("seldom = function", 7)];
    let kernel = optimize("out: ref, n: i32", &format!("{text}{}", callees.concat()));
    assert_eq!(kernel.simplifying.calls_inlined, 1);
    kernel.has(2, "call");
    kernel.finishes(&[ints(1), Int(9)]);
}

#[test]
fn identical_clones_become_one() {
    let clones = ["one", "two"].map(|id| large(&format!("{id} = function \"f\" inline_never"), 3)).concat();
    let other = large("three = function \"f\" inline_never", 5);
    let text = "a: i32 = call one n\nb: i32 = call two a\nc: i32 = call three b\nout[0] = c\nreturn\n";
    let kernel = optimize("out: ref, n: i32", &format!("{text}{clones}{other}"));
    assert_eq!(kernel.simplifying.functions_merged, 1);
    kernel.finishes(&[ints(1), Int(9)]);
}

#[test]
fn recursion_that_never_throws_loses_its_exception_and_unused_parameters() {
    let kernel = optimize(
        "out: ref, n: i32",
        "v: i32, thrown: ref = call sum n, out, 2
        failed: i32 = ne thrown, null
        branch failed, handler, done
        handler cold:
            out[1] = 1
            return
        done:
            out[0] = v
            return
        sum = function -> i32, ref
        entry(n: i32, unused: ref, step: i32):
            ends: i32 = le n, 0
            branch ends, base, deeper
        base:
            return 0, null
        deeper:
            m: i32 = sub n, step
            rest: i32, thrown: ref = call sum m, unused, step
            failed: i32 = ne thrown, null
            branch failed, unwind, done
        unwind cold:
            return 0, thrown
        done:
            total: i32 = add rest, n
            return total, null",
    );
    assert_eq!((kernel.simplifying.results_removed, kernel.simplifying.parameters_removed), (1, 2));
    kernel.has(1, "branch");
    kernel.finishes(&[ints(2), Int(7)]);
}

#[test]
fn dispatch_on_a_new_object_folds() {
    let kernel = optimize(
        "out: ref",
        "b: ref = new B
        number: i32 = type_number b
        switch number, 65: a, 66: b, default: neither
        a:
            out[0] = 10
            return
        b:
            out[0] = 20
            return
        neither:
            unreachable",
    );
    kernel.has(0, "switch");
    assert_eq!(kernel.finishes(&[ints(1)]).allocations, 0);
}
