//! Copying, splitting and renumbering blocks.

use cranelift_entity::{EntitySet, PrimaryMap, SecondaryMap};
use rustc_hash::FxHashMap;
use ssa::{Block, BlockData, Edge, Function, Op, Terminator, Value};

pub fn defined_in(data: &BlockData) -> impl Iterator<Item = Value> {
    data.params.iter().chain(data.insts.iter().flat_map(|inst| &inst.results)).copied()
}

/// Roughly the machine instructions that a block comes to.
pub fn block_size(data: &BlockData) -> usize {
    let sizes = data.insts.iter().map(|inst| match inst.op {
        Op::Const(_) => 0,
        Op::Call(_) => call_size(inst.args.len()),
        Op::Check(_) => 2,
        Op::New(_) | Op::NewArray(_) | Op::NewArrayOfTypeId(_) | Op::Clone => 4,
        _ => 1,
    });
    sizes.sum::<usize>() + data.terminator.edges().count().saturating_sub(1)
}

pub fn call_size(arguments: usize) -> usize {
    3 + arguments
}

pub fn function_size(function: &Function) -> usize {
    function.blocks.values().map(block_size).sum()
}

pub fn warm_size(function: &Function) -> usize {
    function.blocks.values().filter(|data| !data.cold).map(block_size).sum()
}

/// As `BlockData::replace_uses`, for a replacement that needs to add values or parameters.
pub fn replace_uses_in(
    function: &mut Function,
    block: Block,
    mut replacement: impl FnMut(&mut Function, Value) -> Value,
) {
    let mut data = std::mem::take(&mut function.blocks[block]);
    std::mem::swap(&mut data.params, &mut function.blocks[block].params);
    data.replace_uses(|value| replacement(function, value));
    std::mem::swap(&mut data.params, &mut function.blocks[block].params);
    function.blocks[block] = data;
}

/// Replaces values throughout, following chains of replacements.
pub fn substitute(function: &mut Function, replacements: &SecondaryMap<Value, Option<Value>>) {
    for data in function.blocks.values_mut() {
        data.replace_uses(|mut value| {
            while let Some(replacement) = replacements[value] {
                value = replacement;
            }
            value
        });
    }
}

/// Renames the values that a block defines and uses, and the blocks that it leads to.
pub fn rename(data: &mut BlockData, mut value: impl FnMut(Value) -> Value, block: impl Fn(Block) -> Block) {
    let defined = data.params.iter_mut().chain(data.insts.iter_mut().flat_map(|inst| &mut inst.results));
    defined.for_each(|defined| *defined = value(*defined));
    data.replace_uses(value);
    data.terminator.edges_mut().for_each(|edge| edge.target = block(edge.target));
}

pub struct Copies {
    pub blocks: Vec<Block>,
    /// Each value that the blocks define, and its copy.
    pub values: Vec<(Value, Value)>,
}

/// Copies blocks within a function. Edges and uses among them lead to the copies.
pub fn copy_blocks(function: &mut Function, originals: &[Block]) -> Copies {
    let blocks: Vec<Block> = originals.iter().map(|_| function.add_block(&[])).collect();
    let defined = originals.iter().flat_map(|&block| defined_in(&function.blocks[block]));
    let values: Vec<_> = defined.map(|value| (value, function.values.push(function.values[value]))).collect();
    let new_values: FxHashMap<Value, Value> = values.iter().copied().collect();
    let new_blocks: FxHashMap<Block, Block> = originals.iter().copied().zip(blocks.iter().copied()).collect();
    for (&original, &copy) in originals.iter().zip(&blocks) {
        let mut data = function.blocks[original].clone();
        let value = |value| new_values.get(&value).copied().unwrap_or(value);
        rename(&mut data, value, |block| new_blocks.get(&block).copied().unwrap_or(block));
        function.blocks[copy] = data;
    }
    Copies { blocks, values }
}

/// Gives each chosen edge of a branch or switch a block of its own, in which code can be put.
pub fn split_edges(function: &mut Function, chosen: impl Fn(&Function, &Edge) -> bool) {
    for block in function.blocks.keys() {
        if matches!(function.blocks[block].terminator, Terminator::Jump(_)) {
            continue;
        }
        let mut terminator = std::mem::take(&mut function.blocks[block].terminator);
        for edge in terminator.edges_mut() {
            if chosen(function, edge) {
                let cold = function.blocks[block].cold || function.blocks[edge.target].cold;
                let terminator = Terminator::Jump(edge.clone());
                *edge = function.blocks.push(BlockData { terminator, cold, ..BlockData::default() }).into();
            }
        }
        function.blocks[block].terminator = terminator;
    }
}

/// The blocks that an edge leads back to, given the reverse postorder. Every cycle holds one.
pub fn cycle_entries(function: &Function, order: &[Block]) -> EntitySet<Block> {
    let (mut passed, mut entries) = (EntitySet::with_capacity(function.blocks.len()), EntitySet::new());
    for &block in order {
        passed.insert(block);
        let targets = function.blocks[block].terminator.edges().map(|edge| edge.target);
        entries.extend(targets.filter(|&target| passed.contains(target)));
    }
    entries
}

/// Drops what cannot be reached, and numbers blocks and values in reverse postorder.
pub fn compact(function: &mut Function) {
    let order = function.reverse_postorder();
    let mut blocks = PrimaryMap::with_capacity(order.len());
    let mut values = PrimaryMap::new();
    let mut new_blocks = SecondaryMap::with_default(function.entry());
    let mut new_values = SecondaryMap::with_capacity(function.values.len());
    for block in order {
        new_blocks[block] = blocks.push(std::mem::take(&mut function.blocks[block]));
    }
    for data in blocks.values_mut() {
        let value =
            |old: Value| *Option::get_or_insert_with(&mut new_values[old], || values.push(function.values[old]));
        rename(data, value, |block| new_blocks[block]);
    }
    (function.blocks, function.values) = (blocks, values);
}

/// Whether passes over the whole module cost too much to repeat. Such a kernel is mostly library code.
pub fn is_large(module: &ssa::Module) -> bool {
    const LARGE: usize = 10_000;
    module.reachable_functions().iter().map(|&id| function_size(&module.functions[id])).sum::<usize>() > LARGE
}
