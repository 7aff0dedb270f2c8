use super::Input::{Int, Null, Object};
use super::{ints, optimize};

#[test]
fn folds_constants_and_their_branches() {
    let kernel = optimize(
        "out: ref",
        "big: i32 = add 2147483647, 1
        wrapped: i32 = lt big, 0
        branch wrapped, yes, no
        yes:
            shifted: i32 = unsigned_shr big, 63
            out[0] = shifted
            return
        no:
            out[1] = 7
            return",
    );
    kernel.has(0, "branch");
    kernel.has(1, "put element");
    kernel.finishes(&[ints(2)]);
}

#[test]
fn keeps_the_first_of_repeated_checks() {
    let kernel = optimize("a: ref, i: i32", "v: i32 = a[i]\nw: i32 = add v, 1\na[i] = w\nreturn");
    kernel.has(2, "check");
    kernel.finishes(&[ints(3), Int(2)]);
    kernel.fails(&[ints(3), Int(3)]);
    kernel.fails(&[Null, Int(0)]);
}

#[test]
fn keeps_a_check_that_only_one_path_has_made() {
    let kernel = optimize(
        "a: ref, flag: i32",
        "branch flag, checked, merge
        checked:
            check not_null a @ first:1
            jump merge
        merge:
            check not_null a @ second:2
            return",
    );
    kernel.fails(&[Null, Int(0)]);
    kernel.fails(&[Null, Int(1)]);
}

#[test]
fn a_type_test_implies_the_cast_and_the_null_check() {
    let kernel = optimize(
        "o: ref, out: ref",
        "is: i32 = instance_of A o
        branch is, yes, no
        yes:
            a: ref = check cast A o
            check not_null a
            v: i32 = get field A.v:I a
            put element i32 out, 0, v
            return
        no:
            b: ref = check cast B o @ cast:1
            return",
    );
    kernel.has(1, "check");
    kernel.finishes(&[Object("A", vec![("v", 5)]), ints(1)]);
    kernel.fails(&[Object("C", vec![]), ints(1)]);
}

#[test]
fn threads_a_merged_boolean() {
    let kernel = optimize(
        "out: ref, i: i32",
        "negative: i32 = lt i, 0
        branch negative, merge(0, 5), other
        other:
            small: i32 = lt i, 3
            branch small, merge(1, 6), merge(0, 7)
        merge(inside: i32, mark: i32):
            no: i32 = eq inside, 0
            branch no, outside, within
        within:
            out[i] = mark
            return
        outside:
            out[0] = mark
            return",
    );
    assert!(kernel.simplifying.jumps_threaded > 0);
    kernel.has(2, "branch");
    (-1..5).for_each(|i| _ = kernel.finishes(&[ints(3), Int(i)]));
}

#[test]
fn forwards_a_store_narrowed_but_not_past_what_may_change_it() {
    let program = |between: &str| {
        let text = format!("put field A.b:B a, 300\n{between}\nv: i32 = get field A.b:B a\nout[0] = v\nreturn");
        optimize("a: ref, other: ref, out: ref", &text)
    };
    let forwarded = program("put field A.c:B other, 1");
    forwarded.has(0, "get field");
    forwarded.finishes(&[Object("A", vec![]), Object("A", vec![]), ints(1)]);
    for between in ["put field A.b:B other, 1", "machine fence", "f: i32 = get field A.f:I {volatile} other"] {
        program(between).has(1, "get field A.b");
    }
}

#[test]
fn a_comparison_with_nan_does_not_imply_its_opposite() {
    let kernel = optimize(
        "p: f32, q: f32, out: ref",
        "less: i32 = lt p, q
        branch less, done, other
        other:
            not_less: i32 = ge p, q
            same: i32 = eq p, p
            both: i32 = add not_less, same
            put element i32 out, 0, both
            return
        done:
            return",
    );
    kernel.has(1, "= ge");
    kernel.has(1, "= eq");
}

#[test]
fn keeps_a_cycle_with_two_entries() {
    let kernel = optimize(
        "out: ref, n: i32",
        "odd: i32 = and n, 1
        branch odd, up(n, 0), down(n, 0)
        up(a: i32, s: i32):
            t: i32 = add s, a
            jump down(a, t)
        down(b: i32, u: i32):
            c: i32 = sub b, 1
            more: i32 = gt c, 0
            branch more, up(c, u), done
        done:
            out[0] = u
            return",
    );
    (0..4).for_each(|n| _ = kernel.finishes(&[ints(1), Int(n)]));
    assert_eq!(crate::loop_bounds(&kernel.after.functions[kernel.after.body])[0].trips, crate::Trips::Unbounded);
}

#[test]
fn checks_come_before_the_loads_that_they_do_not_need() {
    let kernel = optimize(
        "a: ref, i: i32, j: i32",
        "p: i32 = a[i]\nq: i32 = a[j]\na[0] = q\nk: i32 = a[1]\nr: i32 = a[k]\ns: i32 = add p, r\na[1] = s\nreturn",
    );
    assert!(kernel.loops.checks_advanced > 0);
    for (i, j) in [(0, 1), (2, 2), (5, 6), (0, 6), (1, 0)] {
        kernel.compare(&[ints(3), Int(i), Int(j)]).unwrap();
    }
}

#[test]
fn the_root_of_a_float_stays_a_float() {
    let root_of = |ty: &str| {
        let text =
            "wide: f64 = convert v\nroot: f64 = sqrt wide\nf: f32 = convert root\nput element f32 out, 0, f\nreturn";
        optimize(&format!("out: ref, v: {ty}"), text)
    };
    root_of("f32").has(1, "f32 = sqrt");
    root_of("i32").has(1, "f64 = sqrt");
}

#[test]
fn a_run_of_checks_shares_one_branch() {
    let text = "check bounds i, n @ run:1\ncheck divisor i @ run:2\ncheck not_null a @ run:3\nreturn";
    let kernel = optimize("a: ref, i: i32, n: i32", text);
    assert_eq!(kernel.finishes(&[ints(1), Int(1), Int(2)]).checks, 0);
    (0..3).for_each(|i| kernel.fails(&[Null, Int(i), Int(2)]));
}

#[test]
fn a_check_does_not_overtake_a_store_to_the_threads_own_state() {
    let kernel = optimize("a: ref", "put thread 0 7L\ncheck not_null a\nreturn");
    let printed = kernel.after.to_string();
    assert!(printed.find("put thread").unwrap() < printed.find("check").unwrap(), "{printed}");
}

#[test]
fn the_class_of_a_new_object_is_known() {
    for (class, answer) in [("A", "const 11"), ("B", "const 10")] {
        let text = format!(
            "a: ref = new A
            table: ref = literal class_table
            id: i32 = type_id a
            index: i32 = class_index id
            actual: ref = get element ref {{constant}} table, index
            expected: ref = literal class {class}
            same: i32 = eq actual, expected
            marked: i32 = add same, 10
            put element i32 out, 0, marked
            return"
        );
        let kernel = optimize("out: ref", &text);
        kernel.has(1, answer);
        kernel.has(0, "= new");
    }
}
