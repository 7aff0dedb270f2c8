//! A variant of a kernel on its way through the optimiser.

use crate::collection::Escapes;
use crate::manifest::Manifest;
use crate::parameters;
use crate::stack::Overflow;
use crate::views::{self, Disguise};
use kernel_image::{Parameter, abi};
use optimizer::{Rectangles, Statistics, Tiling};
use ssa::{Bins, Module};
use std::ops::Range;

pub struct Draft {
    pub module: Module,
    pub support: Range<usize>,
    pub escapes: Escapes,
    pub separate_arrays: bool,
    pub native_order: bool,
    pub parameters: Vec<Parameter>,
    pub disguises: Vec<Disguise>,
    pub bins: Vec<Bins>,
    pub tiling: Tiling,
    pub overflow: Overflow,
    pub statistics: Vec<Statistics>,
}

impl Draft {
    pub fn fold_tables(&mut self, manifest: &Manifest) {
        let tables = crate::tables::find(&self.parameters, manifest);
        self.statistics.push(optimizer::fold_tables(&mut self.module, manifest, &tables));
    }

    /// For a loop over indices with no traps: a thread that ends at one would not flush its share of the bins.
    pub fn privatise_bins(&mut self) {
        for (array, bins) in optimizer::privatise_bins(&mut self.module) {
            self.parameters.push(self.parameters[array].clone());
            self.bins.push(bins);
        }
        self.statistics.push(Statistics { bins_privatised: self.bins.len() as u32, ..Default::default() });
    }

    pub fn optimized(mut self, manifest: &mut Manifest, tries_tiles: bool) -> Draft {
        if tries_tiles {
            manifest.note_tested_types(&self.module);
            let fired;
            (self.tiling, fired) = optimizer::tile_indices(&self.module, manifest, abi::ARRAY_DATA);
            self.statistics.push(fired);
        }
        self.statistics.push(optimizer::optimize_loops(&mut self.module, manifest));
        views::give_lengths(&mut self.module.functions[self.module.body], &self.disguises);
        self.tiling.functions_mut().for_each(|function| views::give_lengths(function, &self.disguises));
        manifest.note_tested_types(&self.module);
        self
    }

    /// One that has no schedules yet.
    fn copy(&self) -> Draft {
        Draft {
            module: self.module.clone(),
            support: self.support.clone(),
            escapes: self.escapes.clone(),
            parameters: self.parameters.clone(),
            disguises: self.disguises.clone(),
            bins: self.bins.clone(),
            tiling: Tiling::default(),
            statistics: Vec::new(),
            ..*self
        }
    }

    /// A copy for recursion that the stack cannot hold.
    pub fn with_heap_frames(&self) -> Draft {
        Draft { bins: Vec::new(), overflow: Overflow::GoesOnInHeap, ..self.copy() }
    }

    /// A copy for buffers in the device's byte order, if it has any whose order matters.
    pub fn for_native_order(&self, manifest: &Manifest) -> Option<Draft> {
        let body = views::in_native_order(&self.module.functions[self.module.body], &self.parameters, manifest)?;
        let mut native = Draft { native_order: true, ..self.copy() };
        native.module.functions[self.module.body] = body;
        native.statistics.push(optimizer::simplify_body(&mut native.module, manifest));
        Some(native)
    }

    /// An optimised copy that indexes its arrays of rows flat, if it has any.
    pub fn for_rectangles(&self, manifest: &mut Manifest) -> Option<Draft> {
        let (body, rectangles) = Rectangles::flatten(&self.module.functions[self.module.body])?;
        let mut flat = Draft {
            parameters: parameters::with_row_facts(&self.parameters, &rectangles),
            statistics: vec![Statistics { matrices_flattened: rectangles.count(), ..Default::default() }],
            ..self.copy()
        };
        flat.module.functions[self.module.body] = body;
        flat = flat.optimized(manifest, true);
        rectangles.finish(&mut flat.module.functions[self.module.body]);
        flat.tiling.functions_mut().for_each(|function| rectangles.finish(function));
        Some(flat)
    }
}
