//! Puts the arrays of numbers that never leave their function on the thread's stack. A GPU interleaves its lanes'
//! stacks, so neighbouring indices' accesses coalesce, and the next index finds the same memory in the cache.

use crate::support::definitions::Definitions;
use rustc_hash::{FxHashMap, FxHashSet};
use ssa::analysis::{CallGraph, Dominators, Predecessors};
use ssa::{
    Access, BinaryOp, Block, Builder, Check, Condition, Edge, Function, Inst, Machine, Module, Op, Order, Place, Space,
    Storage, Type, Value,
};

/// A GPU reserves the stack for every thread that it can hold.
const MOST_BYTES_A_KERNEL: u32 = 2048;
/// For the elements of one whose length is not known. If it is longer, it goes to the heap.
const BYTES_FOR_ANY_LENGTH: u32 = 512;
const WORD: u32 = 8;

/// Where an array has its parts.
#[derive(Clone, Copy)]
pub struct ArrayLayout {
    pub length: u32,
    pub elements: u32,
}

struct Site {
    element_bytes: u32,
    room: u32,
    always_fits: bool,
}

/// Runs last, since the arrays no longer look new. The module must not be recursive. Returns how many it has placed.
pub fn place_arrays_on_stack(module: &mut Module, layout: ArrayLayout) -> u32 {
    let (mut budget, mut count) = (MOST_BYTES_A_KERNEL, 0);
    // Callers first: the nearer to the body, the likelier an array is to be the user's own.
    for id in CallGraph::new(module).bottom_up().rev() {
        let function = &mut module.functions[id];
        if function.blocks.values().flat_map(|data| &data.insts).any(|inst| numbers_in(inst).is_some()) {
            let (sites, names) = choose(function, &mut budget);
            count += sites.len() as u32;
            rewrite(function, &sites, &names, layout);
        }
    }
    count
}

fn numbers_in(inst: &Inst) -> Option<Storage> {
    let Op::NewArray(ty) = inst.op else { return None };
    ty.element_storage().filter(|&storage| storage != Storage::Ref)
}

/// Gives the sites by their results, and all the values that may be their arrays.
fn choose(function: &Function, budget: &mut u32) -> (FxHashMap<Value, Site>, FxHashSet<Value>) {
    let predecessors = Predecessors::new(function);
    let (order, dominators) = (predecessors.reverse_postorder(), Dominators::new(&predecessors));
    let (definitions, uses) = (Definitions::of(function, order), Uses::new(function, order));
    let (mut sites, mut all_names) = (FxHashMap::default(), FxHashSet::default());
    for &block in order.iter().filter(|&&block| !function.blocks[block].cold) {
        for inst in &function.blocks[block].insts {
            let Some(element_bytes) = numbers_in(inst).map(Storage::bytes) else { continue };
            let length = definitions.integer(inst.args[0]);
            let bytes = length.map_or(BYTES_FOR_ANY_LENGTH.into(), |length| length * i64::from(element_bytes));
            let Some(room) = u32::try_from(bytes).ok().filter(|&room| room <= *budget) else { continue };
            let (array, room) = (inst.results[0], room.next_multiple_of(WORD));
            let Some(names) = uses.names_if_confined(array) else { continue };
            // Such a name may still stand for the last trip's array when this one is made in its place.
            let outlasts = |name: &Value| *name != array && dominators.dominates(uses.homes[name], block);
            if !names.iter().any(outlasts) {
                *budget -= room;
                sites.insert(array, Site { element_bytes, room, always_fits: length.is_some() });
                all_names.extend(names);
            }
        }
    }
    (sites, all_names)
}

#[derive(Default)]
struct Uses {
    /// The parameters of blocks, and the results of selections, that each reference may become.
    renamings: FxHashMap<Value, Vec<Value>>,
    homes: FxHashMap<Value, Block>,
    /// Those that are used in a way that needs an object of the heap.
    escaping: FxHashSet<Value>,
}

impl Uses {
    fn new(function: &Function, order: &[Block]) -> Uses {
        let mut uses = Uses::default();
        for &block in order {
            let data = &function.blocks[block];
            for inst in &data.insts {
                match inst.op {
                    Op::Get(Place::Element(_), access) | Op::Put(Place::Element(_), access)
                        if access.order == Order::Plain =>
                    {
                        uses.escaping.extend(&inst.args[1..]);
                    }
                    Op::ArrayLength(_) | Op::Compare(_) => {}
                    Op::Check(Check::NotNull) if inst.results.is_empty() => {}
                    Op::Select => inst.args[1..].iter().for_each(|&arg| uses.rename(arg, inst.results[0], block)),
                    _ => uses.escaping.extend(&inst.args),
                }
            }
            uses.escaping.extend(data.terminator.operands());
            for edge in data.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.target].params) {
                    uses.rename(arg, param, edge.target);
                }
            }
        }
        uses
    }

    fn rename(&mut self, value: Value, name: Value, home: Block) {
        self.renamings.entry(value).or_default().push(name);
        self.homes.insert(name, home);
    }

    fn names_if_confined(&self, array: Value) -> Option<FxHashSet<Value>> {
        let (mut names, mut pending) = (FxHashSet::default(), vec![array]);
        while let Some(name) = pending.pop() {
            if self.escaping.contains(&name) {
                return None;
            } else if names.insert(name) {
                pending.extend(self.renamings.get(&name).into_iter().flatten());
            }
        }
        Some(names)
    }
}

fn rewrite(function: &mut Function, sites: &FxHashMap<Value, Site>, names: &FxHashSet<Value>, layout: ArrayLayout) {
    for block in function.reverse_postorder().into_iter().filter(|_| !sites.is_empty()) {
        let data = &mut function.blocks[block];
        let (insts, terminator) = (std::mem::take(&mut data.insts), std::mem::take(&mut data.terminator));
        let builder = &mut Builder::at_end_of(function, block);
        for mut inst in insts {
            if let Op::Get(_, access) | Op::Put(_, access) | Op::ArrayLength(access) = &mut inst.op
                && inst.args.first().is_some_and(|base| names.contains(base))
            {
                access.space = Space::Generic;
            }
            match inst.results.first().and_then(|result| sites.get(result)) {
                Some(site) => allocate(builder, &inst, site, layout),
                None => builder.push(inst),
            }
        }
        builder.terminate(terminator);
    }
}

/// Leaves the builder in a block whose parameter is the allocation's result.
fn allocate(builder: &mut Builder, allocation: &Inst, site: &Site, layout: ArrayLayout) {
    builder.position = allocation.position.clone();
    let (length, done) = (allocation.args[0], builder.function.add_block(&[]));
    builder.function.blocks[done].params.push(allocation.results[0]);
    if !site.always_fits {
        let longest = builder.i32((site.room / site.element_bytes) as i32);
        let fits = builder.compare(Condition::Le, length, longest);
        let too_long = builder.guard(fits);
        let on_stack = std::mem::replace(&mut builder.block, too_long);
        let array = builder.value(allocation.op.clone(), &[length], Type::Ref);
        builder.jump(done, &[array]);
        builder.block = on_stack;
    }
    let array = builder.value(Op::Machine(Machine::Scratch(layout.elements + site.room)), &[], Type::Ref);
    let put = |builder: &mut Builder, storage, offset, value| {
        builder.effect(Op::Put(Place::Raw(storage), Access::default()), &[array, offset, value]);
    };
    let [place, first, zero] = [layout.length, layout.elements, 0].map(|number| builder.i64(number.into()));
    put(builder, Storage::I32, place, length);

    // The first test is there to show that the loop is short, so that it needs no poll.
    let [element_bytes, room, word, start] = [site.element_bytes, site.room, WORD, 0].map(|n| builder.i32(n as i32));
    let bytes = builder.binary(BinaryOp::Mul, length, element_bytes);
    let header = builder.function.add_block(&[Type::I32]);
    let cleared = builder.function.blocks[header].params[0];
    builder.jump(header, &[start]);
    builder.block = header;
    for end in [room, bytes] {
        let (goes_on, next) = (builder.compare(Condition::Lt, cleared, end), builder.function.add_block(&[]));
        builder.branch(goes_on, next, Edge::new(done, &[array]));
        builder.block = next;
    }
    let offset = builder.value(Op::ZeroExtend, &[cleared], Type::I64);
    let offset = builder.binary(BinaryOp::Add, first, offset);
    put(builder, Storage::I64, offset, zero);
    let more = builder.binary(BinaryOp::Add, cleared, word);
    builder.jump(header, &[more]);
    builder.block = done;
}
