use super::Input::{Array, Int, Ints, Null, Object};
use super::{Optimized, ints, optimize};
use crate::Trips;

/// `for (k = start; k CONDITION limit; k += step) { body }`, where the body may change `sum` into `total`.
fn counted(params: &str, [start, condition, limit, step]: [&str; 4], body: &str) -> Optimized {
    let text = format!(
        "check not_null a
        length: i32 = array_length a
        last: i32 = sub length, 1
        jump head({start}, 0)
        head(k: i32, sum: i32):
            more: i32 = {condition} k, {limit}
            branch more, body, done
        body:
            {body}
            next: i32 = add k, {step}
            jump head(next, total)
        done:
            put element i32 out, 0, sum
            return"
    );
    optimize(&format!("out: ref, a: ref, {params}"), &text)
}

const SUM: &str = "v: i32 = a[k]\ntotal: i32 = add sum, v";

fn hot_trips(kernel: &Optimized) -> Vec<Trips> {
    let body = &kernel.after.functions[kernel.after.body];
    crate::loop_bounds(body).iter().filter(|bound| !body.blocks[bound.header].cold).map(|bound| bound.trips).collect()
}

#[test]
fn loops_over_a_whole_array_need_no_checks_and_no_copy() {
    for header in [["0", "lt", "length", "1"], ["last", "ge", "0", "-1"]] {
        let kernel = counted("", header, SUM);
        kernel.has(0, "check bounds");
        assert_eq!(kernel.loops.loops_versioned, 0);
        [0, 5].into_iter().for_each(|length| _ = kernel.finishes(&[ints(1), ints(length)]));
    }
}

#[test]
fn a_loop_that_goes_one_too_far_keeps_its_check() {
    counted("", ["0", "le", "length", "1"], SUM).fails(&[ints(1), ints(5)]);
    counted("", ["length", "ge", "0", "-1"], SUM).fails(&[ints(1), ints(5)]);
}

#[test]
fn masks_and_remainders_prove_checks() {
    let proven = |index: &str| {
        let text =
            format!("table: ref = new_array [I 256\n{index}\ntable[j] = 1\nv: i32 = table[x]\nout[0] = v\nreturn");
        let kernel = optimize("out: ref, i: i32", &text);
        [-1, 0, 300].into_iter().for_each(|i| _ = kernel.compare(&[ints(1), Int(i)]).unwrap());
        kernel.loops.checks_proven > 0
    };
    assert!(proven("j: i32 = and i, 255"));
    assert!(proven("j: i32 = unsigned_shr i, 24"));
    assert!(proven("j: i32 = rem x, 256"));
    assert!(!proven("j: i32 = rem i, 256"));
    assert!(!proven("j: i32 = and i, 256"));
}

#[test]
fn a_strided_loop_is_tested_once() {
    let kernel = counted("from: i32, to: i32, step: i32", ["from", "le", "to", "step"], SUM);
    assert_eq!(hot_trips(&kernel), [Trips::Counted]);
    assert!(kernel.loops.indices_widened > 0);
    assert_eq!(kernel.finishes(&[ints(1), ints(20), Int(1), Int(21), Int(3)]).checks, 1);
    kernel.fails(&[ints(1), ints(20), Int(1), Int(22), Int(3)]);
    kernel.fails(&[ints(1), ints(20), Int(1), Int(i32::MAX), Int(i32::MAX)]);
    kernel.fails(&[ints(1), ints(20), Int(5), Int(9), Int(-2)]);
}

#[test]
fn faults_in_a_loop_of_no_trips_do_not_happen() {
    let body = "v: i32 = b[0]\ncheck divisor d\nq: i32 = div 7, d\nw: i32 = add v, q\ntotal: i32 = add sum, w";
    let kernel = counted("b: ref, d: i32, n: i32", ["0", "lt", "n", "1"], body);
    kernel.finishes(&[ints(1), ints(1), Null, Int(0), Int(0)]);
    kernel.fails(&[ints(1), ints(1), ints(1), Int(0), Int(2)]);
    assert_eq!(kernel.finishes(&[ints(1), ints(1), ints(1), Int(2), Int(9)]).checks, 1);
}

#[test]
fn a_load_is_not_hoisted_past_a_store_or_a_type_test() {
    let stored = "v: i32 = a[0]\ntotal: i32 = add sum, v\na[k] = total\nw: i32 = add v, 1\na[0] = w";
    counted("n: i32", ["0", "lt", "n", "1"], stored).finishes(&[ints(1), ints(4), Int(4)]);
    let tested = "is: i32 = instance_of V o
        branch is, yes, done
        yes:
            field: i32 = get field V.x:I o
            v: i32 = a[k]
            total: i32 = add field, v";
    let kernel = counted("o: ref, n: i32", ["0", "lt", "n", "1"], tested);
    for object in [Object("W", vec![]), Object("V", vec![("x", 3)])] {
        kernel.finishes(&[ints(1), ints(4), object, Int(4)]);
    }
}

#[test]
fn a_guarded_neighbour_does_not_spoil_the_fast_copy() {
    let body = "v: i32 = a[k]
        inner: i32 = gt k, 0
        branch inner, look, merge(v)
        look:
            j: i32 = sub k, 1
            w: i32 = b[j]
            jump merge(w)
        merge(u: i32):
            total: i32 = add sum, u";
    let kernel = counted("b: ref, n: i32", ["0", "lt", "n", "1"], body);
    assert_eq!(kernel.finishes(&[ints(1), ints(9), ints(9), Int(9)]).checks, 1 + 2 * 8);
}

#[test]
fn a_loop_with_a_shuffle_is_not_copied() {
    let body = "v: i32 = a[k]\ntotal: i32 = machine shuffle -1, v, 0";
    assert_eq!(counted("n: i32", ["0", "lt", "n", "1"], body).loops.loops_versioned, 0);
}

/// Two nested loops up to `n`, the inner one from `start`, that add up `v`.
fn nest(start: &str, body: &str) -> Optimized {
    let text = format!(
        "jump rows(0, 0)
        rows(i: i32, outer: i32):
            more_rows: i32 = lt i, n
            branch more_rows, columns({start}, outer), done
        columns(j: i32, sum: i32):
            more: i32 = lt j, n
            branch more, body, next_row
        body:
            {body}
            total: i32 = add sum, v
            next_j: i32 = add j, 1
            jump columns(next_j, total)
        next_row:
            next_i: i32 = add i, 1
            jump rows(next_i, sum)
        done:
            put element i32 out, 0, outer
            return"
    );
    optimize("out: ref, a: ref, n: i32", &text)
}

#[test]
fn a_rectangular_nest_is_tested_once_and_a_triangular_one_for_each_row() {
    let body = "row: i32 = mul j, n\nat: i32 = add row, i\nv: i32 = a[at]";
    for (start, copies) in [("0", 1), ("i", 2)] {
        let kernel = nest(start, body);
        assert_eq!(kernel.loops.loops_versioned, copies);
        assert_eq!(kernel.finishes(&[ints(1), ints(25), Int(5)]).checks, 0);
        kernel.fails(&[ints(1), ints(24), Int(5)]);
        kernel.fails(&[ints(1), ints(24), Int(65536)]);
    }
}

#[test]
fn rows_are_loaded_and_tested_outside_the_inner_loop() {
    let kernel = nest("0", "row: ref = a[i]\nv: i32 = row[j]");
    assert_eq!(kernel.finishes(&[ints(1), Array(vec![ints(2), Ints(vec![7, 9])]), Int(2)]).checks, 0);
    kernel.fails(&[ints(1), Array(vec![ints(2), ints(1)]), Int(2)]);
    kernel.fails(&[ints(1), Array(vec![ints(2), Null]), Int(2)]);
}

#[test]
fn neighbours_share_one_wide_index() {
    let kernel = optimize("a: ref, i: i32", "l: i32 = sub i, 1\nr: i32 = add i, 1\nv: i32 = a[l]\na[r] = v\nreturn");
    assert_eq!(kernel.loops.indices_widened, 1);
    kernel.finishes(&[ints(3), Int(1)]);
}

#[test]
fn bounds_tell_endless_loops_from_counted_ones() {
    let trips = |[start, condition, limit, step]: [&str; 4]| {
        let text = format!(
            "module body line
            body = function
            entry(x: i32, y: i32, width: i32, n: i32):
                jump head({start})
            head(k: i32):
                next: i32 = add k, {step}
                more: i32 = {condition} k, {limit}
                branch more, head(next), done
            done:
                return"
        );
        let module = ssa::parse_module(&text).unwrap();
        crate::loop_bounds(&module.functions[module.body])[0].trips
    };
    assert_eq!(trips(["0", "lt", "10", "3"]), Trips::Constant(5));
    assert_eq!(trips(["9", "ge", "0", "-1"]), Trips::Constant(11));
    assert_eq!(trips(["x", "lt", "n", "1"]), Trips::Counted);
    assert_eq!(trips(["x", "le", "100", "2"]), Trips::Counted);
    assert_eq!(trips(["0", "le", "2147483647", "1"]), Trips::Unbounded);
    assert_eq!(trips(["0", "le", "n", "1"]), Trips::Unbounded);
    assert_eq!(trips(["0", "lt", "n", "2"]), Trips::Unbounded);
    assert_eq!(trips(["0", "lt", "n", "x"]), Trips::Unbounded);
    assert_eq!(trips(["0", "lt", "next", "1"]), Trips::Unbounded);
}

#[test]
fn a_check_that_is_caught_is_tested_once_too() {
    let body = "inside: i32 = below k, length
        branch inside, load, handler
        handler cold:
            put element i32 out, 0, k
            return
        load:
            v: i32 = get element i32 a, k
            total: i32 = add sum, v";
    let kernel = counted("from: i32, to: i32", ["from", "lt", "to", "1"], body);
    assert_eq!(kernel.loops.checks_hoisted, 1);
    [(0, 4), (0, 5), (-1, 2)]
        .into_iter()
        .for_each(|(from, to)| _ = kernel.finishes(&[ints(1), ints(4), Int(from), Int(to)]));
}
