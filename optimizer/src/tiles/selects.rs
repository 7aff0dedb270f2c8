//! Replaces a short branch on which indices may disagree by both of its sides and a choice between their results.
//!
//! A side may also load, if a test of a border guards it that a tile cannot peel. An index that depends on what is tested
//! is then *masked*: where the side would not have run, it is 0.

use crate::accesses::polynomials::Polynomials;
use crate::accesses::slopes::{Rate, Slopes};
use crate::context::Context;
use crate::loops::{Nest, is_harmless};
use crate::simplify::simplify;
use crate::support::definitions::Definitions;
use crate::support::emit::Emit;
use crate::tuning::tiles::LONGEST_SIDE;
use rustc_hash::FxHashMap;
use ssa::{
    Access, AliasClass, BinaryOp, Block, Builder, Check, Condition, Constant, Edge, Function, Inst, Op, Place,
    Terminator, Type, Value, Values,
};

/// Each round takes one level of nesting.
const MOST_ROUNDS: usize = 12;

pub fn form_selects(function: &mut Function, context: &mut Context) {
    convert(function, false, context);
}

/// For a line that is split into rows: also takes the sides that load, behind tests on which all its lanes agree.
pub fn mask_borders(function: &mut Function, context: &mut Context) {
    // A test of a number may otherwise be what says that a reference is an array.
    let mut insts = function.blocks.values().flat_map(|data| &data.insts);
    let tests_types = insts.any(|inst| matches!(inst.op, Op::TypeNumber | Op::TypeId | Op::InstanceOf(_)));
    convert(function, !tests_types, context);
}

fn convert(function: &mut Function, may_mask: bool, context: &mut Context) {
    for _ in 0..MOST_ROUNDS {
        let nest = Nest::normalize(function);
        let slopes = if may_mask { Slopes::within_rows(function) } else { Slopes::of(function) };
        let (definitions, polynomials) = (nest.definitions(function), may_mask.then(|| Polynomials::of(function)));
        let before = context.statistics.branches_selected;
        for &block in nest.predecessors.reverse_postorder() {
            let Terminator::Branch { condition, then, otherwise } = function.blocks[block].terminator.clone() else {
                continue;
            };
            let may_load = nest.loops.depth(block) > 0 && skips_one_trip(&slopes, &definitions, condition);
            let border = polynomials.as_ref().and_then(|all| Border::of(&slopes, &definitions, all, condition));
            let is_side = |edge: &Edge| {
                let data = &function.blocks[edge.target];
                let can_run = |inst: &Inst| {
                    is_pure(function, inst)
                        || ((may_load || border.is_some()) && is_element_read(&inst.op))
                        || (border.is_some() && is_expectation(&inst.op))
                };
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
                context.statistics.loads_masked +=
                    select(function, block, condition, [then, otherwise], merge, border.as_ref());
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

/// What masking leaves in a side, and what a tile expects there.
fn is_expectation(op: &Op) -> bool {
    matches!(op, Op::ArrayLength(_) | Op::Check(Check::Divisor))
}

/// A comparison of integers that follow from the first lane's index.
struct Border<'a> {
    slopes: &'a Slopes,
    definitions: &'a Definitions,
    polynomials: &'a Polynomials,
    /// Those of its sides' factors that differ between indices.
    tested: Vec<Value>,
}

impl<'a> Border<'a> {
    fn of(slopes: &'a Slopes, definitions: &'a Definitions, polynomials: &'a Polynomials, test: Value) -> Option<Self> {
        let (Op::Compare(_), sides) = definitions.expression(test)? else { return None };
        let factors = sides.iter().flat_map(|&side| polynomials.get(side).factors().collect::<Vec<_>>());
        let tested: Vec<Value> = factors.filter(|&factor| !slopes.is_uniform(factor)).collect();
        let is_loaded = tested.iter().any(|&factor| matches!(definitions.op(factor), Some(Op::Get(..))));
        (slopes.varies(test) == [true, false] && slopes.is_regular(test) && !is_loaded).then_some(Border {
            slopes,
            definitions,
            polynomials,
            tested,
        })
    }

    /// Whether the test may be what keeps an index within bounds.
    fn guards(&self, index: Value) -> bool {
        self.slopes.rates(index)[0] != Rate::ZERO
            || self.definitions.op(index) == Some(&Op::Select)
            || self.polynomials.get(index).factors().any(|factor| self.tested.contains(&factor))
    }
}

/// Gives the number of loads that it has masked.
fn select(
    function: &mut Function,
    block: Block,
    condition: Value,
    edges: [Edge; 2],
    merge: Block,
    border: Option<&Border>,
) -> u32 {
    let mut builder = Builder::at_end_of(function, block);
    let mut sides = [Condition::Ne, Condition::Eq].map(|test| Side {
        runs: builder.compare_zero(test, condition),
        border,
        masked: 0,
    });
    let mut results = [0, 1].map(|side| {
        if edges[side].target == merge { edges[side].args.clone() } else { sides[side].run(&mut builder, &edges[side]) }
    });
    // So the selects of a chain of `&&` have the same form, and join.
    let first = usize::from(edges[0].target == merge);
    results.rotate_left(first);
    let choose = |(&then, &otherwise)| choose(&mut builder, sides[first].runs, then, otherwise);
    let chosen: Values = results[0].iter().zip(&results[1]).map(choose).collect();
    builder.jump(merge, &chosen);
    sides[0].masked + sides[1].masked
}

/// The condition is 0 or 1. It takes in a select that has just been made with the same alternative.
fn choose(builder: &mut Builder, condition: Value, then: Value, otherwise: Value) -> Value {
    let mut insts = builder.function.blocks[builder.block].insts.iter();
    let inner = insts.rfind(|inst| inst.op == Op::Select && inst.results[0] == then && inst.args[2] == otherwise);
    let Some(&[inner, then, _]) = inner.map(|inst| inst.args.clone()).as_deref() else {
        return builder.select(condition, then, otherwise);
    };
    let holds = builder.compare_zero(Condition::Ne, inner);
    let both = builder.binary(BinaryOp::And, condition, holds);
    builder.select(both, then, otherwise)
}

struct Side<'a> {
    /// Whether it would have run.
    runs: Value,
    border: Option<&'a Border<'a>>,
    masked: u32,
}

impl Side<'_> {
    /// Copies its instructions, and gives the arguments of its jump.
    fn run(&mut self, builder: &mut Builder, edge: &Edge) -> Values {
        let side = builder.function.blocks[edge.target].clone();
        let mut copies: FxHashMap<Value, Value> = side.params.iter().copied().zip(edge.args.iter().copied()).collect();
        let renamed = |copies: &FxHashMap<Value, Value>, values: &[Value]| -> Values {
            values.iter().map(|value| *copies.get(value).unwrap_or(value)).collect()
        };
        for inst in side.insts {
            let mut args = renamed(&copies, &inst.args);
            builder.position = inst.position;
            match inst.op {
                Op::Check(Check::Bounds) => _ = self.mask(builder, inst.args[0], &mut args[0]),
                Op::ArrayLength(_) => builder.effect(Op::Check(Check::NotNull), &args),
                // The branch may have been what proved its checks.
                Op::Get(_, access) => {
                    let stand_in = self.mask(builder, inst.args[1], &mut args[1]);
                    self.masked += u32::from(stand_in.is_some());
                    builder.effect(Op::Check(Check::NotNull), &args[..1]);
                    let header = Access { alias: AliasClass::ANY, ..access };
                    let length = builder.value(Op::ArrayLength(header), &args[..1], Type::I32);
                    builder.effect(Op::Check(Check::Bounds), &[stand_in.unwrap_or(args[1]), length]);
                }
                _ => {}
            }
            let types: Vec<Type> = inst.results.iter().map(|&result| builder.type_of(result)).collect();
            copies.extend(inst.results.iter().copied().zip(builder.emit(inst.op, &args, &types)));
        }
        side.terminator.edges().flat_map(|onward| renamed(&copies, &onward.args)).collect()
    }

    /// Masks the copy of an index if that is needed, and then gives the 0.
    fn mask(&self, builder: &mut Builder, original: Value, copy: &mut Value) -> Option<Value> {
        self.border.filter(|border| border.guards(original))?;
        let mut constants = builder.function.blocks[builder.function.entry()].insts.iter();
        let known = constants.find(|inst| inst.op == Op::Const(Constant::I32(0))).map(|inst| inst.results[0]);
        let zero = known.unwrap_or_else(|| builder.i32(0));
        *copy = choose(builder, self.runs, *copy, zero);
        Some(zero)
    }
}
