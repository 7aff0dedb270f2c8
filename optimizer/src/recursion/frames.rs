//! The array in which a recursion that has become a loop keeps each level's values.

use rustc_hash::FxHashMap;
use ssa::{
    Access, AliasClass, BinaryOp, Builder, Condition, Function, Machine, Op, Order, Place, Space, Storage, Type, Value,
};

/// A GPU sets this aside for each of its threads.
const ARRAY_BYTES: u32 = 768;
const FEWEST_FRAMES: u32 = 4;
/// Where several sites save frames, each begins with its site's number.
const NUMBER_BYTES: u32 = 8;

const LOCAL: Access =
    Access { alias: AliasClass::ANY, constant: false, space: Space::Local, order: Order::Plain, run_bytes: 0 };

pub struct Frames {
    array: Value,
    frame_bytes: u32,
    /// For each site, its values and their offsets in a frame.
    layouts: Vec<Vec<(Value, u32)>>,
}

impl Frames {
    /// Takes the values that each site saves. Gives nothing if too few frames would fit.
    pub fn new(function: &mut Function, saved: Vec<Vec<Value>>) -> Option<Frames> {
        let start = if saved.len() > 1 { NUMBER_BYTES } else { 0 };
        let bytes = |value: Value| Storage::from(function.values[value]).bytes();
        let (mut frame_bytes, mut layouts) = (start, Vec::new());
        for mut values in saved {
            values.sort_by_key(|&value| std::cmp::Reverse(bytes(value)));
            let (mut layout, mut end) = (Vec::new(), start);
            for value in values {
                layout.push((value, end));
                end += bytes(value);
            }
            frame_bytes = frame_bytes.max(end.next_multiple_of(8));
            layouts.push(layout);
        }
        let (entry, make) = (function.entry(), Op::Machine(Machine::Frame(ARRAY_BYTES)));
        let array = Builder::at_end_of(function, entry).value(make, &[], Type::I64);
        (frame_bytes * FEWEST_FRAMES <= ARRAY_BYTES).then_some(Frames { array, frame_bytes, layouts })
    }

    /// Whether the frame at this depth exists. Nothing if frames take no room.
    pub fn has_room(&self, builder: &mut Builder, depth: Value) -> Option<Value> {
        let count = builder.i32(ARRAY_BYTES.checked_div(self.frame_bytes)? as i32);
        Some(builder.compare(Condition::Lt, depth, count))
    }

    pub fn save(&self, builder: &mut Builder, site: usize, depth: Value) {
        let number = (self.layouts.len() > 1).then(|| (builder.i32(site as i32), 0));
        for &(value, offset) in number.iter().chain(&self.layouts[site]) {
            let (place, offset) = (Place::Raw(builder.type_of(value).into()), self.offset(builder, depth, offset));
            builder.effect(Op::Put(place, LOCAL), &[self.array, offset, value]);
        }
    }

    /// Each saved value, and its copy from the frame.
    pub fn restore(&self, builder: &mut Builder, site: usize, depth: Value) -> FxHashMap<Value, Value> {
        let layout = self.layouts[site].iter();
        layout.map(|&(value, offset)| (value, self.load(builder, builder.type_of(value), depth, offset))).collect()
    }

    /// The number of the site that saved the frame.
    pub fn site(&self, builder: &mut Builder, depth: Value) -> Value {
        if self.layouts.len() > 1 { self.load(builder, Type::I32, depth, 0) } else { builder.i32(0) }
    }

    fn load(&self, builder: &mut Builder, ty: Type, depth: Value, offset: u32) -> Value {
        let offset = self.offset(builder, depth, offset);
        builder.value(Op::Get(Place::Raw(ty.into()), LOCAL), &[self.array, offset], ty)
    }

    fn offset(&self, builder: &mut Builder, depth: Value, within: u32) -> Value {
        let depth = builder.value(Op::ZeroExtend, &[depth], Type::I64);
        let (size, within) = (builder.i64(self.frame_bytes.into()), builder.i64(within.into()));
        let start = builder.binary(BinaryOp::Mul, depth, size);
        builder.binary(BinaryOp::Add, start, within)
    }
}
