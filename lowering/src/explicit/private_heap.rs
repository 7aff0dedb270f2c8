//! Allocation in the index's private heap. A GPU writes each store to its stack through to the second cache, whose
//! rate then sets a kernel's pace. So a new object is zeroed only where its constructor stores nothing.

use super::Lowering;
use crate::collection::PublicTypes;
use crate::manifest::Manifest;
use cranelift_entity::SecondaryMap;
use kernel_image::abi;
use ssa::{Access, AliasClass, Builder, Condition, Function, Op, Place, Storage, Type, Value};

/// More would slow LLVM.
const MOST_IN_LINE: usize = 150;

/// A bit for each of an object's first bytes.
pub type Bytes = u128;

pub struct PrivateHeap<'l> {
    /// None if no object may be private.
    public: Option<&'l PublicTypes>,
    pub allocations: u32,
    in_line: usize,
}

impl<'l> PrivateHeap<'l> {
    pub fn new(public: Option<&'l PublicTypes>) -> Self {
        PrivateHeap { public, allocations: 0, in_line: 0 }
    }

    pub fn admits(&mut self, allocation: &Op) -> bool {
        let is_private = self.public.is_some_and(|public| public.spare(allocation));
        self.allocations += u32::from(is_private);
        is_private
    }

    pub fn is_worth_inlining(&mut self, builder: &Builder, bytes: u32) -> bool {
        let is_wanted = !builder.function.blocks[builder.block].cold && bytes <= Bytes::BITS;
        self.in_line += usize::from(is_wanted);
        is_wanted && self.in_line <= MOST_IN_LINE
    }
}

/// For each new instance, the bytes that its block stores before anything can read them.
pub fn stored_at_once(function: &Function, manifest: &mut Manifest) -> SecondaryMap<Value, Bytes> {
    let mut stored = SecondaryMap::<Value, Bytes>::new();
    for data in function.reverse_postorder().into_iter().map(|block| &function.blocks[block]) {
        let mut fresh = Vec::new();
        for inst in &data.insts {
            let seen = match inst.op {
                Op::Put(Place::Field(field), _) if fresh.contains(&inst.args[0]) => {
                    let bytes: Bytes = (1 << field.storage().bytes()) - 1;
                    stored[inst.args[0]] |= bytes.checked_shl(manifest.field_offset(field)).unwrap_or(0);
                    &inst.args[1..]
                }
                // A root, which only a launch without private heaps follows.
                Op::Put(_, access) if access.alias == AliasClass::ROOTS => &[],
                _ => &inst.args[..],
            };
            fresh.retain(|object| !seen.contains(object));
            fresh.extend(inst.results.first().filter(|_| matches!(inst.op, Op::New(_))));
        }
    }
    stored
}

impl Lowering<'_, '_> {
    pub(super) fn allocate_privately(
        &mut self,
        builder: &mut Builder,
        type_id: Value,
        bytes: u32,
        stored: Bytes,
        in_heap: impl FnOnce(&mut Self, &mut Builder) -> Value,
    ) -> Value {
        let size = builder.i64(bytes.into());
        let address = self.support.value(builder, "PrivateHeap.take(J)J", &[size]);
        let fits = builder.compare_zero(Condition::Ne, address);
        let [on_stack, elsewhere] = [(); 2].map(|()| builder.function.add_block(&[]));
        let done = builder.function.add_block(&[Type::Ref]);
        builder.branch(fits, on_stack, elsewhere);

        builder.block = elsewhere;
        let object = in_heap(self, builder);
        builder.jump(done, &[object]);

        builder.block = on_stack;
        let (object, zero) = (builder.value(Op::Bitcast, &[address], Type::Ref), builder.i32(0));
        let fields = (abi::HEADER_BYTES..bytes).step_by(4).filter(|&offset| stored >> offset & 0xf != 0xf);
        let zeros = fields.chain([abi::HEADER_HASH]).map(|offset| (offset, zero));
        for (offset, value) in zeros.chain([(abi::HEADER_TYPE, type_id)]) {
            let offset = builder.i64(offset.into());
            builder.effect(Op::Put(Place::Raw(Storage::I32), Access::default()), &[object, offset, value]);
        }
        builder.jump(done, &[object]);
        builder.block = done;
        builder.function.blocks[done].params[0]
    }
}
