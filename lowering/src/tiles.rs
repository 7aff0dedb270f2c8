//! Adds the optimiser's tiles, and its schedules for a block, to a module.

use crate::java::bodies::Bodies;
use crate::manifest::Manifest;
use crate::traps::Skipping;
use crate::{Diagnostic, explicit};
use cranelift_entity::{EntityRef, PrimaryMap};
use kernel_image::BlockSchedule;
use optimizer::{Blocks, Jammed, Scheduled, Tiling};
use ssa::{Bins, BlockCode, FuncId, Mapping, Module, Op, Tile};

/// The module is still linked, and is then made explicit with them.
pub fn add_blocks(module: &mut Module, blocks: Blocks) -> Vec<BlockSchedule> {
    let add = |Scheduled { schedule, mut function, for_index, is_polled, registers }| {
        let for_index = module.functions.push(for_index);
        let insts = function.blocks.values_mut().flat_map(|data| &mut data.insts);
        insts.filter(|inst| inst.op == Op::Call(module.body)).for_each(|inst| inst.op = Op::Call(for_index));
        let (function, capability) = (module.functions.push(function), *schedule.cards.capabilities().start());
        module.mapping.blocks.push(BlockCode { function, for_index, is_polled, registers, capability });
        schedule
    };
    blocks.schedules.into_iter().map(add).collect()
}

/// The module is already explicit. Each tile is made so on its own, as if it were a kernel's body.
pub fn add<'a>(
    module: &mut Module,
    tiling: Tiling,
    bins: &[Bins],
    bodies: &'a Bodies<'a>,
    manifest: &mut Manifest<'a>,
) -> Result<kernel_image::Mapping, Diagnostic> {
    let row_length = tiling.gpu.as_ref().and_then(|tile| tile.row_length.clone());
    let mut add = |Jammed { lanes, function, row_length }| {
        let row_length =
            row_length.map(|formula| module.functions.push(optimizer::formula_function(&formula, &function)));
        let mut functions = PrimaryMap::new();
        let body = functions.push(function);
        let mut alone = Module { functions, body, mapping: Mapping::default(), ..*module };
        explicit::make_explicit(&mut alone, bodies, manifest, 0..0, &|_| false, Default::default(), Skipping::Nothing)?;
        let first = module.functions.len();
        for (_, mut function) in alone.functions {
            for inst in function.blocks.values_mut().flat_map(|data| &mut data.insts) {
                if let Op::Call(callee) = &mut inst.op {
                    *callee = FuncId::new(first + callee.index());
                }
            }
            module.functions.push(function);
        }
        Ok::<_, Diagnostic>(Tile { lanes, function: FuncId::new(first), row_length })
    };
    let (gpu_tile, cpu_tile) = (tiling.gpu.map(&mut add).transpose()?, tiling.cpu.map(&mut add).transpose()?);
    let stride_axis = (!bins.is_empty()).then_some(u32::from(module.shape == ssa::Shape::Plane));
    let bins = std::array::from_fn(|place| bins.get(place).copied());
    let (warp_axis, blocks) = (tiling.warp_axis, std::mem::take(&mut module.mapping.blocks));
    module.mapping = Mapping { warp_axis, bins, gpu_tile, cpu_tile, blocks };
    let [gpu_tile, cpu_tile] = [gpu_tile, cpu_tile]
        .map(|tile| tile.map(|Tile { lanes, .. }| kernel_image::Tile { counts: lanes.counts, steps: lanes.steps }));
    let Tiling { gathers, is_even, .. } = tiling;
    Ok(kernel_image::Mapping {
        turned: tiling.warp_axis == 1,
        gathers,
        is_even,
        stride_axis,
        gpu_tile,
        row_length,
        cpu_tile,
    })
}
