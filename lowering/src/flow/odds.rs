//! Guesses how unlikely each block of a method is to run, in bits: one that runs in half of the calls has 1.
//!
//! Each way out of a block is taken equally often, but for those that lead to an exception.

use crate::java::bodies::{Bodies, Body};
use crate::java::hierarchy::Resolved;
use cranelift_entity::SecondaryMap;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::analysis::{Dominators, Predecessors};
use ssa::{Block, Condition, Constant, Edge, Function, Inst, MethodRef, Op, Terminator, Value};

/// Of a way into a block that fails.
const BITS_OF_FAILING: i32 = 6;
/// Through how many calls a method is seen never to return, as `reportError` does not.
const MOST_CALLS: u32 = 3;
/// Each pass counts one more trip of every loop.
const PASSES: usize = 6;

/// The best that can come of running a block.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    #[default]
    Returns,
    /// It handles an exception, or every way from it ends in one.
    Fails,
    /// Every way from it leads to something that a device cannot do, or to printing.
    Traps,
}

#[derive(Clone, Copy, Default)]
pub struct Odds {
    pub bits: u32,
    pub fate: Fate,
    /// The block runs only if this value is null, to make what the method would otherwise have gone on with.
    pub missed: Option<Value>,
}

pub fn of_blocks(bodies: &Bodies, body: &Body) -> SecondaryMap<Block, Odds> {
    let fates = fates(bodies, body, MOST_CALLS);
    let (function, visits) = (&body.function, visits(body, &fates));
    let predecessors = Predecessors::new(function);
    let dominators = Dominators::new(&predecessors);
    let insts = body.order.iter().flat_map(|&block| &function.blocks[block].insts);
    let definitions = insts.filter_map(|inst| Some((*inst.results.first()?, inst))).collect();
    let mut odds = SecondaryMap::<Block, Odds>::new();
    for &block in &body.order {
        let missed = dominators.parent(block).and_then(|parent| {
            let miss = miss(function, &definitions, parent);
            let is_only_way = |&(_, target): &(Value, Block)| target == block && predecessors.of(block).len() == 1;
            odds[parent].missed.or(miss.filter(is_only_way).map(|(value, _)| value))
        });
        odds[block] =
            Odds { fate: fates[block], bits: (-visits[block].clamp(1e-30, 1.0).log2()).round() as u32, missed };
    }
    odds
}

fn fates(bodies: &Bodies, body: &Body, depth: u32) -> SecondaryMap<Block, Fate> {
    let mut fates = SecondaryMap::<Block, Fate>::new();
    for &block in body.order.iter().rev() {
        let data = &body.function.blocks[block];
        let after = match &data.terminator {
            Terminator::Return(_) => Fate::Returns,
            Terminator::Try { normal, .. } => fates[normal.target],
            end => end.edges().map(|edge| fates[edge.target]).min().unwrap_or(Fate::Fails),
        };
        let calls = data.insts.iter().filter_map(|inst| match inst.op {
            Op::Invoke(_, callee) => Some(fate_of_call(bodies, callee, depth)),
            _ => None,
        });
        let own = if data.cold { Fate::Fails } else { Fate::Returns };
        fates[block] = calls.into_iter().find(|&fate| fate != Fate::Returns).unwrap_or(after).max(own);
    }
    fates
}

fn fate_of_call(bodies: &Bodies, method: MethodRef, depth: u32) -> Fate {
    let hierarchy = &bodies.hierarchy;
    let Ok(Resolved { member, flags }) = hierarchy.resolve_method(method) else { return Fate::Returns };
    if member.owner.as_str() == "java/io/PrintStream" {
        return Fate::Traps;
    }
    let is_jdks = hierarchy.source(member.owner) < Some(Source::Input);
    // Any other may be a default for subclasses to override, as `Iterator.remove` is.
    let is_fixed = flags.is_static() || flags.is_private() || flags.is_final() || member.name == "<init>";
    let takes_message = !flags.is_public() && member.descriptor.contains("Ljava/lang/String;");
    if flags.is_abstract() || !(is_fixed || is_jdks || takes_message) {
        return Fate::Returns;
    }
    match bodies.body(member) {
        Err(_) => Fate::Traps,
        Ok(body) if depth > 0 && !is_jdks => fates(bodies, &body, depth - 1)[body.function.entry()],
        Ok(_) => Fate::Returns,
    }
}

/// How often each block runs in one call.
fn visits(body: &Body, fates: &SecondaryMap<Block, Fate>) -> SecondaryMap<Block, f64> {
    let blocks = &body.function.blocks;
    let weight = |edge: &Edge| if fates[edge.target] != Fate::Returns { 0.5f64.powi(BITS_OF_FAILING) } else { 1.0 };
    let (mut visits, mut arriving) = (SecondaryMap::new(), SecondaryMap::<Block, f64>::new());
    arriving[body.function.entry()] = 1.0;
    for &block in std::iter::repeat_n(&body.order, PASSES).flatten() {
        let (now, end) = (std::mem::take(&mut arriving[block]), &blocks[block].terminator);
        visits[block] += now;
        match end {
            // A long `try` block has a way to its handler from each call, and is no less likely for that.
            Terminator::Try { normal, handler, .. } => {
                arriving[normal.target] += now;
                arriving[handler.target] += now * 0.5f64.powi(2 * BITS_OF_FAILING);
            }
            _ => {
                let total: f64 = end.edges().map(weight).sum();
                end.edges().for_each(|edge| arriving[edge.target] += now * weight(edge) / total);
            }
        }
    }
    visits
}

/// For a block that ends as `found != null ? found : make()` does, the value and the block that makes another.
fn miss(function: &Function, definitions: &FxHashMap<Value, &Inst>, block: Block) -> Option<(Value, Block)> {
    let Terminator::Branch { condition, then, otherwise } = &function.blocks[block].terminator else { return None };
    let test = definitions.get(condition)?;
    let (absent, present) = match test.op {
        Op::Compare(Condition::Eq) => (then, otherwise),
        Op::Compare(Condition::Ne) => (otherwise, then),
        _ => return None,
    };
    let found = test.args[0];
    let is_found = |value: &Value| {
        *value == found
            || definitions.get(value).is_some_and(|cast| matches!(cast.op, Op::Check(_)) && cast.args[0] == found)
    };
    let next = &function.blocks[present.target];
    let only_casts = next.insts.iter().all(|inst| matches!(inst.op, Op::Check(_)));
    let goes_on_with_it = present.args.iter().any(is_found)
        || only_casts
            && match &next.terminator {
                Terminator::Return(values) => values.iter().any(is_found),
                Terminator::Jump(edge) => edge.args.iter().any(is_found),
                _ => false,
            };
    (goes_on_with_it && definitions.get(&test.args[1])?.op == Op::Const(Constant::Null))
        .then_some((found, absent.target))
}
