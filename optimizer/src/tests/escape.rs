use super::Input::{self, Array, Int, Null, Object};
use super::{ints, optimize};

fn vector(x: i32) -> Input {
    Object("V", vec![("x", x)])
}

#[test]
fn a_mutable_object_and_a_short_array_become_variables() {
    let kernel = optimize(
        "out: ref, n: i32",
        "counter: ref = new C
        pair: ref = new_array [I 2
        put field C.pair:[I counter, pair
        jump head(0)
        head(k: i32):
            more: i32 = lt k, n
            branch more, body, done
        body:
            old: i32 = get field C.low:B counter
            sum: i32 = add old, 100
            put field C.low:B counter, sum
            held: ref = get field C.pair:[I counter
            held[1] = k
            next: i32 = add k, 1
            jump head(next)
        done:
            low: i32 = get field C.low:B counter
            last: i32 = pair[1]
            out[0] = low
            out[1] = last
            return",
    );
    (0..4).for_each(|n| assert_eq!(kernel.finishes(&[ints(2), Int(n)]).allocations, 0));
}

#[test]
fn an_object_is_allocated_only_where_it_escapes_and_only_once() {
    let kernel = optimize(
        "out: ref, slots: ref, first: i32, second: i32",
        "v: ref = new V
        put field V.x:I v, 4
        branch first, keep, merge
        keep:
            put element ref slots, 0, v
            put field V.x:I v, 5
            jump merge
        merge:
            branch second, again, done
        again:
            put element ref slots, 1, v
            jump done
        done:
            out[0] = 1
            return",
    );
    for (first, second) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        kernel.finishes(&[ints(1), Array(vec![Null, Null]), Int(first), Int(second)]);
    }
    let rare = optimize(
        "slots: ref, keeps: i32",
        "v: ref = new V
        put field V.x:I v, 4
        put field V.self:LV; v, null
        branch keeps, keep, done
        keep:
            put field V.self:LV; v, v
            put element ref slots, 0, v
            return
        done:
            return",
    );
    (0..2).for_each(|keeps| assert_eq!(rare.finishes(&[Array(vec![Null]), Int(keeps)]).allocations, keeps as u32));
}

/// `sum = start; n times { sum = new V(sum.x + 1) }`, and then the ending.
fn accumulate(ending: &str) -> super::Optimized {
    let text = format!(
        "jump head(0, start)
        head(k: i32, sum: ref):
            more: i32 = lt k, n
            branch more, body, done
        body:
            check not_null sum @ body:1
            old: i32 = get field V.x:I sum
            grown: i32 = add old, 1
            fresh: ref = new V
            put field V.x:I fresh, grown
            next: i32 = add k, 1
            jump head(next, fresh)
        done:
            {ending}
            return"
    );
    optimize("out: ref, slots: ref, start: ref, n: i32", &text)
}

fn inputs(start: Input, n: i32) -> [Input; 4] {
    [ints(1), Array(vec![Null, Null]), start, Int(n)]
}

#[test]
fn an_accumulator_that_is_only_read_is_never_allocated() {
    let kernel = accumulate("check not_null sum @ done:2\nv: i32 = get field V.x:I sum\nout[0] = v");
    (0..3).for_each(|n| assert_eq!(kernel.finishes(&inputs(vector(7), n)).allocations, 0));
    (0..2).for_each(|n| kernel.fails(&inputs(Null, n)));
}

#[test]
fn an_accumulator_that_escapes_is_allocated_once() {
    let kernel = accumulate("put element ref slots, 0, sum");
    assert_eq!(kernel.finishes(&inputs(vector(7), 5)).allocations, 1);
    assert_eq!(kernel.finishes(&inputs(vector(7), 0)).allocations, 0);
    kernel.finishes(&inputs(Null, 0));
}

#[test]
fn identity_survives_two_escapes() {
    accumulate("put element ref slots, 0, sum\nput element ref slots, 1, sum").finishes(&inputs(vector(7), 3));
}

#[test]
fn a_field_that_changes_is_not_read_early() {
    let kernel = accumulate("put field V.x:I start, 50\nv: i32 = get field V.x:I sum\nout[0] = v");
    (0..2).for_each(|n| _ = kernel.finishes(&inputs(vector(7), n)));
}

#[test]
fn an_object_of_another_class_is_not_looked_into() {
    let kernel = optimize(
        "out: ref, other: ref, n: i32",
        "branch n, make, pass(other)
        make:
            v: ref = new V
            put field V.x:I v, n
            jump pass(v)
        pass(either: ref):
            call show either, out
            return
        show = function inline_never
        entry(o: ref, out: ref):
            is: i32 = instance_of V o
            branch is, yes, no
        yes:
            x: i32 = get field V.x:I o
            out[0] = x
            return
        no:
            return",
    );
    (0..2).for_each(|n| _ = kernel.finishes(&[ints(1), Object("W", vec![]), Int(n)]));
}

#[test]
fn nested_records_pass_through_recursion_unallocated() {
    let kernel = optimize(
        "out: ref, zero: ref, n: i32",
        "ray: ref = new Ray
        put field Ray.from:LV; ray, zero
        sample: ref = call trace ray, zero, n
        light: ref = get field Sample.light:LV; sample
        check not_null light
        v: i32 = get field V.x:I light
        out[0] = v
        return
        trace = function -> ref
        entry(ray: ref, zero: ref, depth: i32):
            sample: ref = new Sample
            branch depth, deeper, last
        last:
            put field Sample.light:LV; sample, zero
            return sample
        deeper:
            from: ref = get field Ray.from:LV; ray
            point: ref = call plus from, depth
            onward: ref = new Ray
            put field Ray.from:LV; onward, point
            less: i32 = sub depth, 1
            rest: ref = call trace onward, zero, less
            light: ref = get field Sample.light:LV; rest
            x: i32 = get field V.x:I point
            sum: ref = call plus light, x
            put field Sample.light:LV; sample, sum
            return sample
        plus = function -> ref
        entry(v: ref, amount: i32):
            sum: ref = new V
            check not_null v
            x: i32 = get field V.x:I v
            total: i32 = add x, amount
            call construct sum, total
            return sum
        construct = function
        entry(this: ref, x: i32):
            put field V.x:I this, x
            return",
    );
    kernel.has(0, "= new");
    (0..4).for_each(|n| _ = kernel.finishes(&[ints(1), vector(3), Int(n)]));
}

#[test]
fn a_mutable_helper_is_lent_to_a_recursion_unless_it_has_an_alias() {
    let program = |second: &str| {
        let text = format!(
            "dice: ref = new D
            other: ref = new D
            put field D.state:I dice, 1
            call roll dice, {second}, n
            v: i32 = get field D.state:I dice
            out[0] = v
            return
            roll = function
            entry(dice: ref, other: ref, n: i32):
                old: i32 = get field D.state:I dice
                new: i32 = mul old, 5
                put field D.state:I dice, new
                put field D.state:I other, n
                less: i32 = sub n, 1
                branch n, deeper, done
            deeper:
                call roll dice, other, less
                return
            done:
                return"
        );
        optimize("out: ref, n: i32", &text)
    };
    assert_eq!(program("other").finishes(&[ints(1), Int(3)]).allocations, 0);
    program("dice").finishes(&[ints(1), Int(3)]);
}

#[test]
fn private_objects_may_refer_to_each_other_and_use_atomics() {
    let kernel = optimize(
        "out: ref, n: i32",
        "outer: ref = new A
        inner: ref = new B
        put field B.outer:LA; inner, outer
        put field A.inner:LB; outer, inner
        put field A.state:I {volatile} outer, 1
        old: i32 = update compare_exchange field A.state:I {volatile} outer, n, 9
        new: i32 = get field A.state:I {volatile} outer
        out[0] = old
        out[1] = new
        return",
    );
    (0..2).for_each(|n| assert_eq!(kernel.finishes(&[ints(2), Int(n)]).allocations, 0));
}

#[test]
fn a_short_array_may_have_variable_indices() {
    let text = "t: ref = new_array [I 3\nt[0] = 4\nt[i] = 5\nv: i32 = t[j]\nout[0] = v\nreturn";
    let kernel = optimize("out: ref, i: i32, j: i32", text);
    kernel.has(0, "new_array");
    (0..16).for_each(|pair| _ = kernel.compare(&[ints(1), Int(pair / 4), Int(pair % 4)]).unwrap());
}
