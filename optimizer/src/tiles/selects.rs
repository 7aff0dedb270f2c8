//! Replaces a short branch on which indices may disagree by both of its sides and a choice between their results.

use crate::accesses::slopes::Slopes;
use crate::context::Context;
use crate::loops::{Nest, is_harmless};
use crate::simplify::simplify;
use crate::support::definitions::Definitions;
use crate::tuning::tiles::LONGEST_SIDE;
use rustc_hash::FxHashMap;
use ssa::{
    Access, AliasClass, BinaryOp, Block, Builder, Check, Condition, Edge, Function, Inst, Op, Place, Terminator, Type,
    Value, Values,
};

/// Each round takes one level of nesting.
const MOST_ROUNDS: usize = 12;

pub fn form_selects(function: &mut Function, context: &mut Context) {
    for _ in 0..MOST_ROUNDS {
        let nest = Nest::normalize(function);
        let (slopes, definitions) = (Slopes::of(function), nest.definitions(function));
        let before = context.statistics.branches_selected;
        for &block in nest.predecessors.reverse_postorder() {
            let Terminator::Branch { condition, then, otherwise } = function.blocks[block].terminator.clone() else {
                continue;
            };
            let may_load = nest.loops.depth(block) > 0 && skips_one_trip(&slopes, &definitions, condition);
            let is_side = |edge: &Edge| {
                let data = &function.blocks[edge.target];
                let can_run = |inst: &Inst| is_pure(function, inst) || (may_load && is_element_read(&inst.op));
                matches!(data.terminator, Terminator::Jump(_))
                    && nest.dominators.dominated_by(edge.target).len() == 1
                    && !data.cold
                    && data.insts.len() <= LONGEST_SIDE
                    && data.insts.iter().all(can_run)
            };
            let ends = |edge: &Edge| {
                let onward = function.blocks[edge.target].terminator.edges().next().filter(|_| is_side(edge));
                [Some(edge.target), onward.map(|onward| onward.target)].into_iter().flatten()
            };
            let merge = ends(&then).find(|&end| ends(&otherwise).any(|other| other == end));
            if let Some(merge) = merge.filter(|_| !slopes.is_uniform(condition)) {
                select(function, block, condition, [then, otherwise], merge);
                context.statistics.branches_selected += 1;
            }
        }
        context.verify("forming selects", function);
        simplify(function, context);
        if context.statistics.branches_selected == before {
            return;
        }
    }
}

/// As `j != i` does, which is seldom there to keep an access within bounds.
fn skips_one_trip(slopes: &Slopes, definitions: &Definitions, condition: Value) -> bool {
    matches!(definitions.expression(condition), Some((Op::Compare(Condition::Eq | Condition::Ne), &[_, right]))
        if slopes.is_regular(condition) && definitions.constant(right).is_none())
}

fn is_pure(function: &Function, inst: &Inst) -> bool {
    match inst.op {
        Op::Binary(BinaryOp::Div) => function.values[inst.args[0]].is_float(),
        Op::Const(_) | Op::Fma | Op::Bitcast | Op::Half(_) => true,
        ref op => is_harmless(op),
    }
}

fn is_element_read(op: &Op) -> bool {
    match op {
        Op::Get(Place::Element(_), access) => access.constant,
        op => matches!(op, Op::Check(Check::NotNull | Check::Bounds | Check::Initialized(_))),
    }
}

fn select(function: &mut Function, block: Block, condition: Value, edges: [Edge; 2], merge: Block) {
    let mut builder = Builder::at_end_of(function, block);
    let [then, otherwise] =
        edges.map(|edge| if edge.target == merge { edge.args } else { run_side(&mut builder, &edge) });
    let choose = |(&then, &otherwise)| builder.value(Op::Select, &[condition, then, otherwise], builder.type_of(then));
    let chosen: Values = then.iter().zip(&otherwise).map(choose).collect();
    builder.jump(merge, &chosen);
}

/// Copies the side's instructions, and gives the arguments of its jump.
fn run_side(builder: &mut Builder, edge: &Edge) -> Values {
    let side = builder.function.blocks[edge.target].clone();
    let mut copies: FxHashMap<Value, Value> = side.params.iter().copied().zip(edge.args.iter().copied()).collect();
    let renamed = |copies: &FxHashMap<Value, Value>, values: &[Value]| -> Values {
        values.iter().map(|value| *copies.get(value).unwrap_or(value)).collect()
    };
    for inst in side.insts {
        let args = renamed(&copies, &inst.args);
        builder.position = inst.position;
        // The branch may have been what proved its checks.
        if let Op::Get(_, access) = inst.op {
            builder.effect(Op::Check(Check::NotNull), &args[..1]);
            let length =
                builder.value(Op::ArrayLength(Access { alias: AliasClass::ANY, ..access }), &args[..1], Type::I32);
            builder.effect(Op::Check(Check::Bounds), &[args[1], length]);
        }
        let types: Vec<Type> = inst.results.iter().map(|&result| builder.type_of(result)).collect();
        copies.extend(inst.results.iter().copied().zip(builder.emit(inst.op, &args, &types)));
    }
    side.terminator.edges().flat_map(|onward| renamed(&copies, &onward.args)).collect()
}
