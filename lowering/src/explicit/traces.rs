//! Numbers the sites of a module and encodes call paths, as [`kernel_image::Traces`] describes.

use crate::flow::{OrderedMap, OrderedSet};
use kernel_image::{Callers, Frame, Site, Traces};
use rustc_hash::FxHashMap;
use ssa::analysis::CallGraph;
use ssa::{BinaryOp, Builder, FuncId, Module, Position, Value};

pub struct TraceTable {
    frames: OrderedSet<Frame>,
    by_position: FxHashMap<Position, Option<u32>>,
    sites: OrderedSet<Site>,
    functions: OrderedMap<FuncId, Callers>,
}

impl TraceTable {
    pub fn new(module: &Module, functions: &[FuncId]) -> TraceTable {
        let calls = CallGraph::new(module);
        let bits = |id| calls.call_sites(id).next_power_of_two().ilog2() as u8;
        let functions = functions.iter().map(|&id| (id, Callers { bits: bits(id), callers: Vec::new() })).collect();
        let (frames, by_position, sites) = Default::default();
        TraceTable { frames, by_position, sites, functions }
    }

    pub fn site(&mut self, function: FuncId, position: &Position) -> u32 {
        let function = self.functions.get_index_of(&function).expect("the function is reachable") as u32;
        let frame = self.frame(position);
        self.sites.insert_full(Site { frame, function }).0 as u32
    }

    fn frame(&mut self, position: &Position) -> Option<u32> {
        if let Some(&known) = self.by_position.get(position) {
            return known;
        }
        let innermost = position.frames().next()?;
        let frame = Frame {
            class: innermost.method.owner.binary_name(),
            method: innermost.method.name.to_string(),
            file: innermost.file.map(|file| file.to_string()),
            line: innermost.line,
            caller: self.frame(&innermost.caller),
        };
        let index = Some(self.frames.insert_full(frame).0 as u32);
        self.by_position.insert(position.clone(), index);
        index
    }

    /// The callee's path, for a call at the builder's position.
    pub fn path_for_call(&mut self, builder: &mut Builder, caller: FuncId, path: Value, callee: FuncId) -> Value {
        let site = self.site(caller, &builder.position);
        let callee = &mut self.functions[&callee];
        let (bits, number) = (builder.i32(callee.bits.into()), builder.i64(callee.callers.len() as i64));
        callee.callers.push(site);
        let shifted = builder.binary(BinaryOp::Shl, path, bits);
        builder.binary(BinaryOp::Or, shifted, number)
    }

    pub fn finish(self) -> Traces {
        let (frames, sites) = (self.frames.into_iter().collect(), self.sites.into_iter().collect());
        Traces { frames, sites, functions: self.functions.into_values().collect() }
    }
}
