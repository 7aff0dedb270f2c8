//! Indexes an array of rows, such as a `float[][]` or a `float[][][]`, as one flat array.
//!
//! This is for launches whose host has found that the rows are equally long and lie evenly spaced. An element is then
//! reached from the first row by arithmetic, so no row is loaded, and its checks can leave their loop.

use crate::support::definitions::null_in;
use crate::support::emit::Emit;
use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use kernel_image::RowFact;
use ssa::{Builder, Check, Condition, Function, INDEX_PARAMS, Inst, Op, Place, Storage, Type, Value, Values};

const MOST_MATRICES: usize = 8;
/// What a matrix adds to the body's parameters, and what a cube does. Each begins with the first row and the extent, and
/// then has a length and a stride for each level, the outermost first.
const FACTS: [&[RowFact]; 2] = {
    use RowFact::*;
    [&[First, Extent, Length, Stride], &[CubeFirst, CubeExtent, PlaneLength, PlaneStride, CubeLength, CubeStride]]
};

pub struct Rectangles {
    /// The body's new parameters. Each is about the array at a place among the kernel's.
    pub facts: Vec<(usize, RowFact)>,
    /// The place of each first row among the body's parameters.
    firsts: Vec<usize>,
}

/// A row or a plane: the place of a kernel's parameter, and the indices that lead from there.
type Path = (usize, Values);

impl Rectangles {
    /// Gives the body with the new parameters, or nothing if it takes no element from such a row.
    pub fn flatten(body: &Function) -> Option<(Function, Rectangles)> {
        let order = body.reverse_postorder();
        let mut paths: SecondaryMap<Value, Option<Path>> = SecondaryMap::new();
        for (place, &param) in body.params()[INDEX_PARAMS..].iter().enumerate() {
            paths[param] = Some((place, Values::new()));
        }
        // How many indices lead to each one's rows.
        let mut depths = IndexMap::<usize, usize, rustc_hash::FxBuildHasher>::default();
        for data in order.iter().map(|&block| &body.blocks[block]) {
            for inst in &data.insts {
                let Some((matrix, mut numbers)) = inst.args.first().and_then(|&array| paths[array].clone()) else {
                    continue;
                };
                if matches!(inst.op, Op::Get(Place::Element(Storage::Ref), access) if access.constant) {
                    numbers.push(inst.args[1]);
                    paths[inst.results[0]] = (numbers.len() <= FACTS.len()).then_some((matrix, numbers));
                } else if takes_number(inst) && !numbers.is_empty() && !data.cold && depths.len() < MOST_MATRICES {
                    depths.entry(matrix).or_insert(numbers.len());
                }
            }
        }
        if depths.is_empty() {
            return None;
        }

        let (mut flat, null) = (body.clone(), null_in(body));
        let mut found = Rectangles { facts: Vec::new(), firsts: Vec::new() };
        for (&matrix, &depth) in &depths {
            found.firsts.push(flat.params().len());
            for (number, &fact) in FACTS[depth - 1].iter().enumerate() {
                flat.add_param(body.entry(), if number == 0 { Type::Ref } else { Type::I32 });
                found.facts.push((matrix, fact));
            }
        }
        let params = flat.params().to_vec();
        for block in order {
            let insts = std::mem::take(&mut flat.blocks[block].insts);
            let mut builder = Builder::at_end_of(&mut flat, block);
            for mut inst in insts {
                if let Some((matrix, numbers)) = inst.args.first().and_then(|&array| paths[array].as_ref())
                    && let Some((place, _, &depth)) = depths.get_full(matrix)
                    && (1..=depth).contains(&numbers.len())
                {
                    let (first, levels) = (params[found.firsts[place]], &params[found.firsts[place] + 2..]);
                    match inst.op {
                        Op::Check(Check::NotNull) => continue,
                        Op::Compare(Condition::Ne) if Some(inst.args[1]) == null => inst.args[0] = first,
                        Op::ArrayLength(_) => become_copy(&mut inst, levels[2 * (numbers.len() - 1)]),
                        _ if takes_number(&inst) && numbers.len() == depth => {
                            let starts = numbers.iter().zip(levels.chunks(2));
                            let index = starts
                                .fold(inst.args[1], |index, (&number, level)| builder.mul_add(number, level[1], index));
                            (inst.args[0], inst.args[1]) = (first, index);
                        }
                        _ => {}
                    }
                }
                builder.push(inst);
            }
        }
        Some((flat, found))
    }

    pub fn count(&self) -> u32 {
        self.firsts.len() as u32
    }

    /// For the optimised body and its schedules. A pass that moves a load tests it against its array's length, and the first
    /// row now stands for all.
    pub fn finish(&self, function: &mut Function) {
        let params = function.params().to_vec();
        for inst in function.blocks.values_mut().flat_map(|data| &mut data.insts) {
            if matches!(inst.op, Op::ArrayLength(_))
                && let Some(place) = self.firsts.iter().find(|&&place| params[place] == inst.args[0])
            {
                become_copy(inst, params[place + 1]);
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
