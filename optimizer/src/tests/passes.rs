//! The passes that a file may name. What one gives besides the module goes into `notes`.

use super::Flat;
use crate::context::Context;
use crate::{HeapFrames, Rectangles, Statistics, Table};
use ssa::{AliasClass, Constant, Module};

pub const FIRST_ELEMENT: u32 = 16;
const HOT_BUDGET: usize = 24;
const TRIPS_A_STRIP: u32 = 100;

pub fn run(pass: &str, module: &mut Module, notes: &mut String) -> Statistics {
    let mut context = Context::new(&Flat);
    let body = &mut module.functions[module.body];
    match pass {
        "simplify" => crate::simplify::simplify(body, &mut context),
        "simplify_module" => return crate::simplify_module(module, &Flat),
        "inline_hot_calls" => crate::calls::inline_hot::inline_hot_calls(module, HOT_BUDGET, &mut context),
        "optimize_loops" => return crate::optimize_loops(module, &Flat),
        "loop_recursion" => return crate::loop_recursion(module),
        "tile_indices" => {
            let (tiling, statistics) = crate::tile_indices(module, &Flat, FIRST_ELEMENT);
            *notes += &format!("; warps run along axis {}\n", tiling.warp_axis);
            notes.extend(tiling.gpu.map(|tile| format!("; {:?}\ntile = {}\n", tile.lanes, tile.function)));
            return statistics;
        }
        // The first parameter is likely to be {{1, 2}, {3, 4}}.
        "fold_tables" => {
            let row = |first: i32| {
                Table::Array([0, 1].map(|index| (index, Table::Number(Constant::I32(first + index)))).into())
            };
            return crate::fold_tables(module, &Flat, &[(0, Table::Array([(0, row(1)), (1, row(3))].into()))]);
        }
        "privatise_bins" => {
            let bins = crate::privatise_bins(module);
            notes.extend(bins.iter().map(|(array, bins)| format!("; parameter {array}: {bins:?}\n")));
            context.statistics.bins_privatised = bins.len() as u32;
        }
        "schedule_blocks" => {
            match crate::blocks::schedule(&module.clone(), module.functions[module.body].clone(), &mut context) {
                Ok(blocks) => {
                    notes.extend(blocks.schedules.iter().map(|each| format!("; schedule: {}\n", each.schedule)));
                    *notes += &format!("for_index = {}\n", blocks.schedules[0].for_index);
                }
                Err(obstacle) => notes.extend(obstacle.map(|obstacle| format!("; no schedule: {}\n", obstacle.reason))),
            }
        }
        "place_arrays_on_stack" => {
            let layout = crate::ArrayLayout { length: 8, elements: FIRST_ELEMENT };
            context.statistics.arrays_on_stack = crate::place_arrays_on_stack(module, layout);
        }
        "flatten_rectangles" => {
            if let Some((flat, rectangles)) = Rectangles::flatten(body) {
                (*body, context.statistics.matrices_flattened) = (flat, rectangles.count());
            }
        }
        "loop_bounds" => {
            notes.extend(crate::loop_bounds(body).iter().map(|bound| format!("; {} {:?}\n", bound.header, bound.trips)))
        }
        "copy_for_short_runs" => {
            let runs = crate::copy_for_short_runs(body, 4);
            notes.extend(runs.iter().map(|run| format!("; short runs at {}, long ones at {}\n", run.short, run.long)));
        }
        "strip_mine" => {
            let wanted: Vec<_> = crate::loop_bounds(body).iter().map(|bound| (bound.header, TRIPS_A_STRIP)).collect();
            *notes += &format!("; between strips: {:?}\n", crate::strip_mine(body, &wanted));
        }
        // The second function is the cycle, and the third gives room.
        "heap_frames" => {
            let ids: Vec<_> = module.functions.keys().collect();
            let frames = HeapFrames { with_room: ids[2], first_element: FIRST_ELEMENT.into(), alias: AliasClass(1) };
            let copy = frames.copy(module, &ids[1..2])[0];
            let insts = module.functions[module.body].blocks.values_mut().flat_map(|data| &mut data.insts);
            insts.filter(|inst| inst.op == ssa::Op::Call(ids[1])).for_each(|call| call.op = ssa::Op::Call(copy));
        }
        _ => panic!("there is no pass {pass}"),
    }
    context.statistics
}
