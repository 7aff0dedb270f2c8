//! Turns a function that calls itself at most once into two loops: down through the calls, and up through the returns.
//!
//! A GPU's call saves dozens of registers, and its lanes part at each level. The loops save only the values that are
//! needed after the call, in a small array of *frames*. When that is full, the original function does the rest.

mod frames;
mod heap_frames;
mod liveness;
mod sites;

pub use heap_frames::HeapFrames;

use crate::support::definitions::Definitions;
use crate::support::edit;
use frames::Frames;
use sites::Site;
use ssa::analysis::CallGraph;
use ssa::{
    BinaryOp, Block, BlockData, Builder, Condition, Edge, FuncId, Function, Inlining, Inst, Module, Op, Shape,
    Terminator, Type, Value,
};

const LARGEST_FUNCTION: usize = 4_000;
const MOST_SITES: usize = 6;
/// Each call in the body gets a copy of the loops.
const MOST_CALLS: usize = 3;

/// Gives the number of functions that it has turned.
pub fn loop_recursion(module: &mut Module) -> u32 {
    let graph = CallGraph::new(module);
    let mut turned = 0;
    for component in graph.components() {
        let &[id] = &component[..] else { continue };
        if module.shape != Shape::Grid
            && graph.is_recursive(id)
            && (1..=MOST_CALLS).contains(&warm_calls(module, id).count())
            && let Some(looped) = as_loops(module.functions[id].clone(), id)
        {
            let looped = module.functions.push(looped);
            warm_calls(module, id).for_each(|call| call.op = Op::Call(looped));
            turned += 1;
        }
    }
    turned
}

fn warm_calls(module: &mut Module, callee: FuncId) -> impl Iterator<Item = &mut Inst> {
    let warm = module.functions[module.body].blocks.values_mut().filter(|data| !data.cold);
    warm.flat_map(|data| &mut data.insts).filter(move |inst| inst.op == Op::Call(callee))
}

fn as_loops(mut function: Function, id: FuncId) -> Option<Function> {
    edit::compact(&mut function);
    let head = move_entry(&mut function);
    let sites = sites::split_at_calls(&mut function, id)?;
    if sites.len() > MOST_SITES || edit::function_size(&function) > LARGEST_FUNCTION {
        return None;
    }
    let order = function.reverse_postorder();
    let definitions = Definitions::of(&function, &order);
    let params = function.blocks[head].params.clone();
    let is_saved = |value: Value| {
        let place = params.iter().position(|&param| param == value);
        definitions.constant(value).is_none()
            && !place.is_some_and(|place| sites.iter().all(|site| site.call.args[place] == value))
    };
    let (tails, others): (Vec<&Site>, Vec<&Site>) = sites.iter().partition(|site| site.only_returns(&function));
    let saved = others.iter().map(|site| site.inputs(&function).into_iter().filter(|&v| is_saved(v)).collect());
    let saved = saved.collect();
    let frames = Frames::new(&mut function, saved)?;

    let depth = function.add_param(head, Type::I32);
    let entry = function.entry();
    let mut builder = Builder::at_end_of(&mut function, entry);
    let (params, zero) = (builder.function.params().to_vec(), builder.i32(0));
    builder.jump(head, &[&params[..], &[zero]].concat());

    let ascent = ascend(&mut function, &others, &frames, &definitions);
    order.iter().for_each(|&block| return_through(&mut function, block, ascent, depth));
    for site in tails {
        Builder::at_end_of(&mut function, site.before).jump(head, &[&site.call.args[..], &[depth]].concat());
    }
    for (number, site) in others.iter().enumerate() {
        let mut builder = Builder::at_end_of(&mut function, site.before);
        frames.save(&mut builder, number, depth);
        let one = builder.i32(1);
        let deeper = builder.binary(BinaryOp::Add, depth, one);
        if let Some(has_room) = frames.has_room(&mut builder, deeper) {
            let full = builder.guard(has_room);
            let mut builder = Builder::at_end_of(builder.function, full);
            builder.position = site.call.position.clone();
            let types = builder.function.results.clone();
            let results = builder.emit(site.call.op.clone(), &site.call.args, &types);
            builder.jump(ascent, &[&results[..], &[deeper]].concat());
        }
        builder.jump(head, &[&site.call.args[..], &[deeper]].concat());
    }
    function.inlining = Inlining::Always;
    edit::compact(&mut function);
    ssa::remove_redundant_params(&mut function);
    Some(function)
}

/// No edge may lead to the entry, so all of it but its constants moves to a block that can head a loop.
pub fn move_entry(function: &mut Function) -> Block {
    let entry = function.entry();
    let mut moved = std::mem::take(&mut function.blocks[entry]);
    let constants = moved.insts.extract_if(.., |inst| matches!(inst.op, Op::Const(_))).collect();
    moved.params.iter().for_each(|&param| _ = function.add_param(entry, function.values[param]));
    let head = function.blocks.push(moved);
    function.blocks[entry].insts = constants;
    function.blocks[entry].terminator = Terminator::Jump(head.into());
    head
}

/// Makes the loop that runs what follows each call. Its header takes the results and the number of frames.
fn ascend(function: &mut Function, sites: &[&Site], frames: &Frames, definitions: &Definitions) -> Block {
    let header = function.add_block(&function.results.clone());
    let results = function.blocks[header].params.clone();
    let count = function.add_param(header, Type::I32);
    let done =
        function.blocks.push(BlockData { terminator: Terminator::Return(results[..].into()), ..Default::default() });
    let popping = function.add_block(&[]);
    let mut builder = Builder::at_end_of(function, header);
    let (is_empty, one) = (builder.compare_zero(Condition::Eq, count), builder.i32(1));
    let depth = builder.binary(BinaryOp::Sub, count, one);
    builder.branch(is_empty, done, popping);

    let mut cases = Vec::new();
    for (number, site) in sites.iter().enumerate() {
        let restoring = function.add_block(&[]);
        let mut builder = Builder::at_end_of(function, restoring);
        let mut restored = frames.restore(&mut builder, number, depth);
        for input in site.inputs(builder.function) {
            restored.extend(definitions.constant(input).map(|constant| (input, builder.constant(constant))));
        }
        let copies = edit::copy_blocks(builder.function, &site.after).blocks;
        builder.jump(copies[0], &results);
        for copy in copies {
            function.blocks[copy].replace_uses(|value| restored.get(&value).copied().unwrap_or(value));
            return_through(function, copy, header, depth);
        }
        cases.push((number as i32, Edge::from(restoring)));
    }
    if let Some((_, default)) = cases.pop() {
        let mut builder = Builder::at_end_of(function, popping);
        let key = frames.site(&mut builder, depth);
        builder.terminate(Terminator::Switch { key, cases, default });
    }
    header
}

fn return_through(function: &mut Function, block: Block, ascent: Block, depth: Value) {
    if let Terminator::Return(results) = &function.blocks[block].terminator {
        function.blocks[block].terminator = Terminator::Jump(Edge::new(ascent, &[&results[..], &[depth]].concat()));
    }
}
