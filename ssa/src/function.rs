//! Functions, their blocks, and the instructions and edges in them.

use crate::{Name, Op, Position, Type, TypeName};
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use smallvec::SmallVec;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Block(u32);
entity_impl!(Block, "b");

pub type Values = SmallVec<[Value; 4]>;

/// The first block is the entry: its parameters are the function's, and no edge leads to it. Blocks that cannot be
/// reached from it mean nothing, and every pass ignores them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Function {
    /// For people only: any text, and not unique.
    pub name: Name,
    pub results: Vec<Type>,
    pub inlining: Inlining,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub values: PrimaryMap<Value, Type>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Auto,
    Always,
    Never,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Inst>,
    pub terminator: Terminator,
    /// Seldom runs: branches avoid it, and a loop that it heads is not unrolled.
    pub cold: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inst {
    pub op: Op,
    pub args: Values,
    pub results: Values,
    pub position: Position,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edge {
    pub target: Block,
    pub args: Values,
}

impl From<Block> for Edge {
    fn from(target: Block) -> Edge {
        Edge { target, args: Values::new() }
    }
}

impl Edge {
    pub fn new(target: Block, args: &[Value]) -> Edge {
        Edge { target, args: args.into() }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Terminator {
    Jump(Edge),
    /// Takes `then` if the `I32` condition is not zero.
    Branch {
        condition: Value,
        then: Edge,
        otherwise: Edge,
    },
    /// On an `I32`, with distinct keys.
    Switch {
        key: Value,
        cases: Vec<(i32, Edge)>,
        default: Edge,
    },
    Return(Values),
    /// Bytecode level only. The block's last instruction is the only one in it that may throw, and takes `handler`
    /// if it does; its results exist only along `normal`. The handler does its own type tests and throws again what
    /// is none of `catches`, where `java/lang/Throwable` stands for a `finally`.
    Try {
        normal: Edge,
        handler: Edge,
        catches: Arc<[TypeName]>,
    },
    /// Control never gets here.
    #[default]
    Unreachable,
}

impl Terminator {
    pub fn edges(&self) -> impl DoubleEndedIterator<Item = &Edge> {
        let (cases, others): (&[_], _) = match self {
            Terminator::Jump(edge) => (&[], [Some(edge), None]),
            Terminator::Branch { then, otherwise, .. } => (&[], [Some(then), Some(otherwise)]),
            Terminator::Switch { cases, default, .. } => (cases, [Some(default), None]),
            Terminator::Try { normal, handler, .. } => (&[], [Some(normal), Some(handler)]),
            Terminator::Return(_) | Terminator::Unreachable => (&[], [None, None]),
        };
        cases.iter().map(|(_, edge)| edge).chain(others.into_iter().flatten())
    }

    pub fn edges_mut(&mut self) -> impl Iterator<Item = &mut Edge> {
        let (cases, others): (&mut [_], _) = match self {
            Terminator::Jump(edge) => (&mut [], [Some(edge), None]),
            Terminator::Branch { then, otherwise, .. } => (&mut [], [Some(then), Some(otherwise)]),
            Terminator::Switch { cases, default, .. } => (cases, [Some(default), None]),
            Terminator::Try { normal, handler, .. } => (&mut [], [Some(normal), Some(handler)]),
            Terminator::Return(_) | Terminator::Unreachable => (&mut [], [None, None]),
        };
        cases.iter_mut().map(|(_, edge)| edge).chain(others.into_iter().flatten())
    }

    /// The values that it tests or returns; its edges' arguments are not among them.
    pub fn operands(&self) -> &[Value] {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { key: value, .. } => {
                std::slice::from_ref(value)
            }
            Terminator::Return(values) => values,
            _ => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Value] {
        match self {
            Terminator::Branch { condition: value, .. } | Terminator::Switch { key: value, .. } => {
                std::slice::from_mut(value)
            }
            Terminator::Return(values) => values,
            _ => &mut [],
        }
    }
}

impl BlockData {
    /// Every use of a value, in instructions, the terminator and its edges.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        let in_insts = self.insts.iter().flat_map(|inst| &inst.args);
        let on_edges = self.terminator.edges().flat_map(|edge| &edge.args);
        in_insts.chain(self.terminator.operands()).chain(on_edges).copied()
    }

    pub fn replace_uses(&mut self, mut replacement: impl FnMut(Value) -> Value) {
        let mut replace = |value: &mut Value| *value = replacement(*value);
        self.insts.iter_mut().flat_map(|inst| &mut inst.args).for_each(&mut replace);
        self.terminator.operands_mut().iter_mut().for_each(&mut replace);
        self.terminator.edges_mut().flat_map(|edge| &mut edge.args).for_each(&mut replace);
    }
}

impl Function {
    /// A function with only its entry block.
    pub fn new(name: Name, params: &[Type], results: &[Type]) -> Function {
        let mut function = Function {
            name,
            results: results.to_vec(),
            inlining: Inlining::Auto,
            blocks: PrimaryMap::new(),
            values: PrimaryMap::new(),
        };
        function.add_block(params);
        function
    }

    pub fn is_of_runtime(&self) -> bool {
        self.name.replace('/', ".").starts_with("dev.sassafras.device.")
    }

    pub fn is_of_collector(&self) -> bool {
        self.name.replace('/', ".").starts_with("dev.sassafras.device.collector.")
    }

    pub fn entry(&self) -> Block {
        Block::new(0)
    }

    pub fn params(&self) -> &[Value] {
        &self.blocks[self.entry()].params
    }

    pub fn add_block(&mut self, params: &[Type]) -> Block {
        let params = params.iter().map(|&ty| self.values.push(ty)).collect();
        self.blocks.push(BlockData { params, ..BlockData::default() })
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let value = self.values.push(ty);
        self.blocks[block].params.push(value);
        value
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub fn reverse_postorder(&self) -> Vec<Block> {
        let mut seen = vec![false; self.blocks.len()];
        let mut order = Vec::with_capacity(self.blocks.len());
        let mut stack = vec![(self.entry(), self.blocks[self.entry()].terminator.edges())];
        while let Some((block, edges)) = stack.last_mut() {
            match edges.next_back() {
                Some(edge) if std::mem::replace(&mut seen[edge.target.index()], true) => {}
                Some(edge) => stack.push((edge.target, self.blocks[edge.target].terminator.edges())),
                None => {
                    order.push(*block);
                    stack.pop();
                }
            }
        }
        order.reverse();
        order
    }
}
