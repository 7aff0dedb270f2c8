//! Lays out a block's shared memory, and has the block's threads prepare it before anything else.
//!
//! An array of constant length gets a constant offset. The host places the others, from a formula for the length where
//! the body has one, and else from what the kernel asks for.

use super::{Lowering, copy};
use crate::flow::OrderedMap;
use crate::link::HEADER_ALIAS;
use crate::manifest::Manifest;
use kernel_image::abi::{BLOCK_CONTROL, BLOCK_GRID_BARRIER, SHARED_ALIGNMENT, SHARED_CONTROL_BYTES, SHARED_DATA};
use kernel_image::{BlockNeeds, SizedArray, Term, TermKind};
use rustc_hash::FxHashMap;
use ssa::{BinaryOp, Builder, Constant, FuncId, INDEX_PARAMS, Inst, Machine, Module, Op, Space, TypeName, Value};

const MAX_FORMULA_DEPTH: usize = 6;

#[derive(Clone, Copy)]
enum Cell {
    Fixed { offset: i32, length: i32 },
    Planned { slot: u32 },
}

pub struct SharedLayout {
    /// By the number of their place in the bytecode.
    arrays: OrderedMap<u32, (TypeName, Cell)>,
    needs: BlockNeeds,
}

impl SharedLayout {
    pub fn new(module: &Module, functions: &[FuncId], manifest: &mut Manifest) -> SharedLayout {
        let features = manifest.block_features;
        let mut needs = BlockNeeds { cooperative: features & BLOCK_GRID_BARRIER != 0, ..BlockNeeds::default() };
        if features & BLOCK_CONTROL != 0 {
            needs.fixed_bytes = SHARED_CONTROL_BYTES.into();
        }
        let mut arrays = OrderedMap::default();
        for (place, (ty, length)) in lengths(module, functions) {
            let element_bytes = element_bytes(ty);
            let cell = match length[..] {
                // A launch is refused long before an offset wraps.
                [Term { kind: TermKind::Constant, value }] if value >= 0 => {
                    let offset = needs.fixed_bytes as i32;
                    let bytes = u64::from(SHARED_DATA) + value as u64 * u64::from(element_bytes);
                    needs.fixed_bytes += bytes.next_multiple_of(SHARED_ALIGNMENT.into());
                    Cell::Fixed { offset, length: value }
                }
                _ => {
                    let slot = manifest.shared_array_slot(place);
                    needs.sized_arrays.push(SizedArray { slot, element_bytes, length });
                    Cell::Planned { slot }
                }
            };
            arrays.insert(place, (ty, cell));
        }
        SharedLayout { arrays, needs }
    }

    /// Where there are shared arrays, an object whose type is read may be one of them.
    pub fn finish(self, module: &mut Module) -> BlockNeeds {
        let blocks = module.functions.values_mut().flat_map(|function| function.blocks.values_mut());
        for inst in blocks.flat_map(|block| &mut block.insts).filter(|_| !self.arrays.is_empty()) {
            if let Op::Get(_, access) = &mut inst.op
                && (access.alias, access.space, access.constant) == (HEADER_ALIAS, Space::Global, false)
            {
                access.space = Space::Generic;
            }
        }
        self.needs
    }
}

fn element_bytes(array: TypeName) -> u32 {
    array.element_storage().expect("a shared array is an array").bytes()
}

/// The type of each place's array, and the formula on which all copies of that place agree.
fn lengths(module: &Module, functions: &[FuncId]) -> OrderedMap<u32, (TypeName, Vec<Term>)> {
    let mut lengths: OrderedMap<u32, (TypeName, Vec<Term>)> = OrderedMap::default();
    for &id in functions {
        let function = &module.functions[id];
        let order = function.reverse_postorder();
        let insts = || order.iter().flat_map(|&block| &function.blocks[block].insts);
        for inst in insts() {
            let Op::SharedArray(ty, place) = inst.op else { continue };
            let definitions = insts().filter_map(|inst| Some((*inst.results.first()?, inst))).collect();
            let parameters = if id == module.body { &function.params()[INDEX_PARAMS..] } else { &[] };
            let length = formula(inst.args[0], &definitions, parameters, MAX_FORMULA_DEPTH).unwrap_or_default();
            let (_, agreed) = lengths.entry(place).or_insert_with(|| (ty, length.clone()));
            if *agreed != length {
                agreed.clear();
            }
        }
    }
    lengths
}

fn formula(
    value: Value,
    definitions: &FxHashMap<Value, &Inst>,
    parameters: &[Value],
    depth: usize,
) -> Option<Vec<Term>> {
    let leaf = |kind, value| Some(vec![Term { kind, value }]);
    if let Some(index) = parameters.iter().position(|&parameter| parameter == value) {
        return leaf(TermKind::Parameter, index as i32);
    }
    let inst = definitions.get(&value)?;
    let kind = match inst.op {
        Op::Const(Constant::I32(value)) => return leaf(TermKind::Constant, value),
        Op::Machine(Machine::BlockSize(axis)) => return leaf(TermKind::BlockSize, axis as i32),
        Op::Binary(BinaryOp::Add) => TermKind::Add,
        Op::Binary(BinaryOp::Sub) => TermKind::Subtract,
        Op::Binary(BinaryOp::Mul) => TermKind::Multiply,
        Op::Binary(BinaryOp::Div) => TermKind::Divide,
        Op::Binary(BinaryOp::Shl) => TermKind::ShiftLeft,
        Op::Binary(BinaryOp::Shr) => TermKind::ShiftRight,
        _ => return None,
    };
    let operand = |index: usize| formula(inst.args[index], definitions, parameters, depth.checked_sub(1)?);
    Some([operand(0)?, operand(1)?, vec![Term { kind, value: 0 }]].concat())
}

impl Lowering<'_, '_> {
    /// Comes first in the body: no thread may end before it has done its part.
    pub(super) fn begin_block(&mut self, builder: &mut Builder) {
        let has_control = self.manifest.block_features & BLOCK_CONTROL != 0;
        if has_control {
            self.support.call(builder, "Blocks.clearControl()V", &[]);
        }
        for (ty, cell) in self.shared.arrays.values().copied().collect::<Vec<_>>() {
            let [offset, length] = match cell {
                Cell::Fixed { offset, length } => [offset, length].map(|value| builder.i32(value)),
                Cell::Planned { slot } => {
                    let slot = builder.i32(slot as i32);
                    ["SharedArrays.plannedCell(I)I", "SharedArrays.plannedLength(I)I"]
                        .map(|signature| self.support.value(builder, signature, &[slot]))
                }
            };
            let args = [offset, length, self.id_of(builder, ty), builder.i32(element_bytes(ty) as i32)];
            self.support.call(builder, "SharedArrays.prepare(IIII)V", &args);
        }
        if has_control || !self.shared.arrays.is_empty() {
            builder.effect(Op::Machine(Machine::Barrier), &[]);
        }
    }

    pub(super) fn lower_shared_array(&mut self, builder: &mut Builder, place: u32, inst: &Inst) {
        let array = match self.shared.arrays[&place].1 {
            Cell::Fixed { offset, .. } => {
                let offset = builder.i32(offset);
                self.support.value(builder, "SharedArrays.arrayIn(I)Ljava/lang/Object;", &[offset])
            }
            Cell::Planned { slot } => {
                let args = [builder.i32(slot as i32), inst.args[0]];
                self.support.value(builder, "SharedArrays.plannedArray(II)Ljava/lang/Object;", &args)
            }
        };
        copy(builder, array, inst.results[0]);
    }
}
