//! The printer, the verifier and the analyses, on functions written as text.

use crate::analysis::{CallGraph, Dominators, Loops, Predecessors};
use crate::{Block, Builder, Check, FuncId, Function, Level, Module, Op, Terminator, Type, TypeName};
use crate::{parse_module, remove_redundant_params, verify, verify_module};

const HEAD: &str = "module body line\nbody = function\nentry(x: i32, y: i32, width: i32, height: i32):\n";

fn module(text: &str) -> Module {
    parse_module(&format!("{HEAD}{text}")).unwrap()
}

fn function(text: &str) -> Function {
    module(text).functions[FuncId::from_u32(0)].clone()
}

fn problem(text: &str) -> String {
    verify_module(&module(text), Level::Linked).unwrap_err().problem
}

#[test]
fn printed_text_reads_back() {
    let text = r#"module f0 plane

f0 = function "body"
b0(v0: i32, v1: i32, v2: i32, v3: i32):
    v4: ref = literal argument 0
    v5: f32 = get field A.x:F {alias 3, constant, global} v4  @ run:7
    v6: i32 = call f1 v0
    switch v6, 1: b1(v0), default: b1(v1)
b1(v7: i32) cold:
    check bounds v7, v2
    return

f1 = function "same" inline_never -> i32
b0(v0: i32):
    return v0
"#;
    assert_eq!(parse_module(text).unwrap().to_string(), text);
}

#[test]
fn verifier_names_each_broken_rule() {
    assert!(problem("a: i64 = add x, y\nreturn").contains("cannot be [I32, I32] -> [I64]"));
    assert!(problem("a: i32 = add a, y\nreturn").contains("does not dominate"));
    assert!(
        problem("branch x, a, b\na:\nv: i32 = neg x\njump b\nb:\nw: i32 = neg v\nreturn").contains("does not dominate")
    );
    assert!(problem("jump a(x)\na(p: ref):\nreturn").contains("takes [Ref]"));
    assert!(problem("switch x, 1: a, 1: a, default: a\na:\nreturn").contains("distinct"));
    assert!(problem("jump entry(x, x, x, x)").contains("no edge may lead"));
    assert!(problem("return x").contains("result types"));
    assert!(problem("call f x\nreturn\nf = function\nentry:\nreturn").contains("does not fit"));
    assert!(verify(&function("check divisor x\nreturn"), Level::Explicit).unwrap_err().problem.contains("not allowed"));
}

#[test]
fn a_throwing_result_exists_only_along_the_normal_edge() {
    let verdict = |used_in_handler: bool| {
        let mut function = Function::new("f".into(), &[Type::Ref], &[Type::Ref]);
        let (entry, object) = (function.entry(), function.params()[0]);
        let (normal, handler) = (function.add_block(&[]), function.add_block(&[]));
        let mut builder = Builder::at_end_of(&mut function, entry);
        let cast = builder.value(Op::Check(Check::Cast(TypeName::new("A"))), &[object], Type::Ref);
        builder.terminate(Terminator::Try { normal: normal.into(), handler: handler.into(), catches: [].into() });
        builder.block = normal;
        builder.terminate(Terminator::Return([cast][..].into()));
        builder.block = handler;
        let caught = builder.value(Op::Caught, &[], Type::Ref);
        builder.terminate(Terminator::Return([if used_in_handler { cast } else { caught }][..].into()));
        verify(&function, Level::Bytecode)
    };
    assert_eq!(verdict(false), Ok(()));
    assert!(verdict(true).unwrap_err().problem.contains("does not dominate"));
}

fn analyse(text: &str) -> (Dominators, Loops) {
    let predecessors = Predecessors::new(&function(text));
    let dominators = Dominators::new(&predecessors);
    let loops = Loops::new(&predecessors, &dominators);
    (dominators, loops)
}

#[test]
fn loops_nest() {
    let (_, loops) = analyse("jump a\na:\nbranch x, b, d\nb:\nbranch y, b, c\nc:\njump a\nd:\nreturn");
    let depths = [0, 1, 2, 3, 4].map(|block| loops.depth(Block::from_u32(block)));
    assert_eq!(depths, [0, 1, 2, 1, 0]);
    assert_eq!(loops.iter().map(|(_, data)| data.blocks.len()).collect::<Vec<_>>(), [3, 1]);
}

#[test]
fn a_cycle_with_two_entries_is_no_loop() {
    let (dominators, loops) = analyse("branch x, a, b\na:\nbranch y, b, c\nb:\njump a\nc:\nreturn");
    let parents = [1, 2, 3].map(|block| dominators.parent(Block::from_u32(block)).map(Block::as_u32));
    assert_eq!(parents, [Some(0), Some(0), Some(1)]);
    assert!(loops.is_empty());
    assert_eq!(loops.irreducible_entries().len(), 1);
}

#[test]
fn only_needed_parameters_stay() {
    let mut function = function(
        "jump outer(x, x, x)
        outer(same: i32, unused: i32, counter: i32):
            next: i32 = add counter, same
            jump inner(same)
        inner(also_same: i32):
            branch y, inner(also_same), outer(also_same, next, next)",
    );
    remove_redundant_params(&mut function);
    assert_eq!(verify(&function, Level::Linked), Ok(()));
    assert_eq!(function.blocks.values().map(|data| data.params.len()).collect::<Vec<_>>(), [4, 1, 0]);
}

#[test]
fn call_graph_finds_recursion() {
    let calls = |name: &str, callees: &str| format!("{name} = function\nentry:\n{callees}\nreturn\n");
    let others =
        [calls("even", "call odd"), calls("odd", "call even\ncall leaf"), calls("leaf", ""), calls("unused", "")];
    let module = module(&format!("call even\ncall leaf\nreturn\n{}", others.concat()));
    let graph = CallGraph::new(&module);
    assert_eq!([0, 1, 2, 3].map(|id| graph.is_recursive(FuncId::from_u32(id))), [false, true, true, false]);
    assert_eq!(graph.bottom_up().map(FuncId::as_u32).collect::<Vec<_>>(), [3, 2, 1, 0]);
    assert_eq!(module.reachable_functions().len(), 4);
}
