//! The graph along which values are passed unchanged through a whole module: into block parameters, into calls, out of
//! them, and to other lanes.

use cranelift_entity::{EntityRef, SecondaryMap, entity_impl};
use smallvec::SmallVec;
use ssa::{Block, FuncId, Inst, Machine, Module, Op, Terminator, Value};

/// A value of a function, or one of its results.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Node(u32);
entity_impl!(Node, "node");

type Links = SecondaryMap<Node, SmallVec<[Node; 2]>>;

pub struct Flows {
    pub functions: Vec<FuncId>,
    /// The nodes of a function's first result and first value.
    starts: SecondaryMap<FuncId, (usize, usize)>,
    sources: Links,
    targets: Links,
}

impl Flows {
    /// Needs functions with no block that cannot be reached.
    pub fn new(module: &Module) -> Flows {
        let functions = module.reachable_functions();
        let mut starts = SecondaryMap::new();
        let mut count = 0;
        for &id in &functions {
            let function = &module.functions[id];
            starts[id] = (count, count + function.results.len());
            count += function.results.len() + function.values.len();
        }
        let mut flows = Flows { functions, starts, sources: SecondaryMap::new(), targets: SecondaryMap::new() };
        let (mut sources, mut targets) = (Links::with_capacity(count), Links::with_capacity(count));
        for &id in &flows.functions {
            flows.for_each_in(module, id, |_, source, target| {
                sources[target].push(source);
                targets[source].push(target);
            });
        }
        (flows.sources, flows.targets) = (sources, targets);
        flows
    }

    /// Visits each flow that a function's code makes, with its block, source and target.
    pub fn for_each_in(&self, module: &Module, id: FuncId, mut visit: impl FnMut(Block, Node, Node)) {
        let function = &module.functions[id];
        for (block, data) in &function.blocks {
            for inst in &data.insts {
                if is_trade(inst) {
                    visit(block, self.value(id, inst.args[0]), self.value(id, inst.results[0]));
                }
                let Op::Call(callee) = inst.op else { continue };
                for (&arg, &param) in inst.args.iter().zip(module.functions[callee].params()) {
                    visit(block, self.value(id, arg), self.value(callee, param));
                }
                for (index, &result) in inst.results.iter().enumerate() {
                    visit(block, self.result(callee, index), self.value(id, result));
                }
            }
            for edge in data.terminator.edges() {
                for (&arg, &param) in edge.args.iter().zip(&function.blocks[edge.target].params) {
                    visit(block, self.value(id, arg), self.value(id, param));
                }
            }
            if let Terminator::Return(values) = &data.terminator {
                for (index, &value) in values.iter().enumerate() {
                    visit(block, self.value(id, value), self.result(id, index));
                }
            }
        }
    }

    pub fn value(&self, function: FuncId, value: Value) -> Node {
        Node::new(self.starts[function].1 + value.index())
    }

    pub fn result(&self, function: FuncId, index: usize) -> Node {
        Node::new(self.starts[function].0 + index)
    }

    pub fn sources(&self, node: Node) -> &[Node] {
        &self.sources[node]
    }

    pub fn targets(&self, node: Node) -> &[Node] {
        &self.targets[node]
    }
}

/// What holds of its operand holds of its result, since every lane runs the same instruction.
pub fn is_trade(inst: &Inst) -> bool {
    inst.op == Op::Machine(Machine::Trade)
}
