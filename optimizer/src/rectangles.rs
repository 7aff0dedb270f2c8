//! Indexes an array of rows, such as a `float[][]`, as one flat array.
//!
//! This is for launches whose host has found that the rows are equally long and lie evenly spaced. An element is then
//! reached from the first row by arithmetic, so no row is loaded, and its checks can leave their loop.

use crate::support::definitions::null_in;
use cranelift_entity::SecondaryMap;
use indexmap::IndexSet;
use ssa::{BinaryOp, Builder, Check, Condition, Function, INDEX_PARAMS, Inst, Op, Place, Storage, Type, Value};

const MOST_MATRICES: usize = 8;
/// What each matrix adds to the body's parameters: its first row, its rows' length, how many elements apart they
/// begin, and how many there are from the start of the first to the end of the last.
const FACTS: [Type; 4] = [Type::Ref, Type::I32, Type::I32, Type::I32];

pub struct Rectangles {
    /// Their places among the kernel's parameters.
    pub matrices: Vec<usize>,
    /// The place of the first fact among the body's parameters.
    first_fact: usize,
}

impl Rectangles {
    /// Gives the body with the new parameters, or nothing if it takes no element from such a row.
    pub fn flatten(body: &Function) -> Option<(Function, Rectangles)> {
        let (order, given) = (body.reverse_postorder(), &body.params()[INDEX_PARAMS..]);
        let mut rows: SecondaryMap<Value, Option<(usize, Value)>> = SecondaryMap::new();
        let mut matrices = IndexSet::<usize, rustc_hash::FxBuildHasher>::default();
        for data in order.iter().map(|&block| &body.blocks[block]) {
            for inst in &data.insts {
                if matches!(inst.op, Op::Get(Place::Element(Storage::Ref), access) if access.constant) {
                    let matrix = given.iter().position(|&param| param == inst.args[0]);
                    rows[inst.results[0]] = matrix.map(|matrix| (matrix, inst.args[1]));
                } else if takes_number(inst) && !data.cold && matrices.len() < MOST_MATRICES {
                    matrices.extend(rows[inst.args[0]].map(|row| row.0));
                }
            }
        }
        if matrices.is_empty() {
            return None;
        }

        let (mut flat, null) = (body.clone(), null_in(body));
        let facts: Vec<_> = matrices.iter().map(|_| FACTS.map(|ty| flat.add_param(body.entry(), ty))).collect();
        for block in order {
            let insts = std::mem::take(&mut flat.blocks[block].insts);
            let mut builder = Builder::at_end_of(&mut flat, block);
            for mut inst in insts {
                let row = inst.args.first().and_then(|&array| rows[array]);
                if let Some((matrix, number)) = row
                    && let Some([first, length, stride, _]) = matrices.get_index_of(&matrix).map(|index| facts[index])
                {
                    match inst.op {
                        Op::Check(Check::NotNull) => continue,
                        Op::Compare(Condition::Ne) if Some(inst.args[1]) == null => inst.args[0] = first,
                        Op::ArrayLength(_) => become_copy(&mut inst, length),
                        _ if takes_number(&inst) => {
                            let start = builder.binary(BinaryOp::Mul, number, stride);
                            (inst.args[0], inst.args[1]) = (first, builder.binary(BinaryOp::Add, start, inst.args[1]));
                        }
                        _ => {}
                    }
                }
                builder.push(inst);
            }
        }
        Some((flat, Rectangles { matrices: matrices.into_iter().collect(), first_fact: body.params().len() }))
    }

    /// For the optimised body and its schedules. A pass that moves a load tests it against its array's length, and the first
    /// row now stands for all.
    pub fn finish(&self, function: &mut Function) {
        let params = function.params().to_vec();
        let facts = &params[self.first_fact..][..self.matrices.len() * FACTS.len()];
        for inst in function.blocks.values_mut().flat_map(|data| &mut data.insts) {
            if matches!(inst.op, Op::ArrayLength(_))
                && let Some(&[.., extent]) = facts.chunks(FACTS.len()).find(|facts| facts[0] == inst.args[0])
            {
                become_copy(inst, extent);
            }
        }
    }
}

fn takes_number(inst: &Inst) -> bool {
    let (Op::Get(place, _) | Op::Put(place, _) | Op::Update(place, ..)) = inst.op else { return false };
    matches!(place, Place::Element(storage) if storage != Storage::Ref)
}

fn become_copy(inst: &mut Inst, value: Value) {
    (inst.op, inst.args) = (Op::Select, [value; 3][..].into());
}
