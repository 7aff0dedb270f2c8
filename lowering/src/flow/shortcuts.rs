//! Recognises a comparison of references that only spares a call of `equals`, as in `Objects.equals` and `HashMap`:
//! `a == b || a != null && a.equals(b)`.

use rustc_hash::FxHashMap;
use ssa::{BlockData, Check, Condition, Constant, Dispatch, Edge, Function, Inst, Op, Terminator, Value};

/// The idiom takes four, and more where a handler covers it.
const MOST_BLOCKS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Known {
    Operand,
    Null,
    Int(i32),
}

/// The operand whose `equals` is called with the other, if two different objects that are equal end up on the edge that
/// one object would take, with nothing else done on the way.
pub fn receiver_of_equals(function: &Function, block: &BlockData, comparison: &Inst) -> Option<Value> {
    let Terminator::Branch { condition, then, otherwise } = &block.terminator else { return None };
    let (same, mut edge) = match comparison.op {
        Op::Compare(Condition::Eq) => (then, otherwise),
        _ => (otherwise, then),
    };
    if *condition != comparison.results[0] || count_uses(function, *condition) != 1 {
        return None;
    }
    let operands = [comparison.args[0], comparison.args[1]];
    let mut known = FxHashMap::from_iter(operands.map(|operand| (operand, Known::Operand)));
    let mut receiver = None;
    for _ in 0..MOST_BLOCKS {
        if edge == same {
            return receiver;
        }
        let block = Some(&function.blocks[edge.target]).filter(|block| block.params.is_empty())?;
        for inst in &block.insts {
            let args: Vec<_> = inst.args.iter().map(|arg| known.get(arg).copied()).collect::<Option<_>>()?;
            let result = match (&inst.op, &args[..]) {
                (Op::Check(Check::NotNull), [Known::Operand]) => continue,
                (Op::Const(Constant::Null), _) => Known::Null,
                (Op::Const(Constant::I32(number)), _) => Known::Int(*number),
                (Op::Compare(test @ (Condition::Eq | Condition::Ne)), [x, y]) if args != [Known::Operand; 2] => {
                    Known::Int(((x == y) == (*test == Condition::Eq)).into())
                }
                (Op::Invoke(Dispatch::Virtual, method), [Known::Operand, Known::Operand])
                    if method.name == "equals"
                        && method.descriptor == "(Ljava/lang/Object;)Z"
                        && receiver.replace(inst.args[0]).is_none() =>
                {
                    Known::Int(1)
                }
                _ => return None,
            };
            known.insert(inst.results[0], result);
        }
        edge = edge_taken(&block.terminator, &known)?;
    }
    None
}

fn edge_taken<'t>(terminator: &'t Terminator, known: &FxHashMap<Value, Known>) -> Option<&'t Edge> {
    match terminator {
        Terminator::Jump(edge) | Terminator::Try { normal: edge, .. } => Some(edge),
        Terminator::Branch { condition, then, otherwise } => {
            Some(if *known.get(condition)? == Known::Int(0) { otherwise } else { then })
        }
        _ => None,
    }
}

fn count_uses(function: &Function, value: Value) -> usize {
    let uses = function.blocks.values().flat_map(|block| {
        let passed = block.terminator.edges().flat_map(|edge| &edge.args);
        block.insts.iter().flat_map(|inst| &inst.args).chain(block.terminator.operands()).chain(passed)
    });
    uses.filter(|&&used| used == value).count()
}
