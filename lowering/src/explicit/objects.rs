//! Fields, elements, allocation and type tests, as raw memory laid out by [`kernel_image::abi`].

use super::{Lowering, copy};
use crate::java::runtime::RAW;
use crate::link::{HEADER_ALIAS, LAUNCH_ALIAS};
use crate::manifest::Manifest;
use kernel_image::abi;
use ssa::{
    Access, BinaryOp, Builder, Condition, Constant, Edge, Inst, Machine, Op, Order, Place, Space, Storage, Type,
    TypeName, Value, Values,
};

/// What the host wrote for the launch: its block, and the type table.
const FROM_HOST: Access =
    Access { alias: LAUNCH_ALIAS, constant: true, space: Space::Global, order: Order::Plain, run_bytes: 0 };

impl Lowering<'_, '_> {
    pub(super) fn lower_object_op(&mut self, builder: &mut Builder, inst: Inst) {
        let args = &inst.args;
        let value = match inst.op {
            Op::Get(Place::Static(field), _) if field.owner == *RAW => {
                return lower_header_access(builder, self.manifest, inst);
            }
            Op::Get(place, access) => return self.access(builder, place, &inst, |raw| Op::Get(raw, access)),
            Op::Put(place, access) => return self.access(builder, place, &inst, |raw| Op::Put(raw, access)),
            Op::Update(place, op, access) => {
                return self.access(builder, place, &inst, |raw| Op::Update(raw, op, access));
            }
            Op::Accumulate(place, op, access) => {
                return self.access(builder, place, &inst, |raw| Op::Accumulate(raw, op, access));
            }
            Op::ArrayLength(access) => {
                let length = load(builder, Storage::I32, access, args[0], abi::ARRAY_LENGTH);
                // Tells LLVM that it is not negative.
                let mask = builder.i32(i32::MAX);
                builder.binary(BinaryOp::And, length, mask)
            }
            Op::Literal(ref literal) => {
                self.manifest.footprint.fetches_subject |=
                    *literal == ssa::Literal::Argument(kernel_image::Role::Kernel as u8);
                load_slot(builder, Storage::Ref, self.manifest.literal_slot(literal))
            }
            Op::New(class) => {
                let args = [self.id_of(builder, class), builder.i64(self.manifest.instance_bytes(class).into())];
                self.allocate(builder, "Heap.newInstance(IJ)Ljava/lang/Object;", &args)
            }
            Op::NewArray(ty) => {
                let id = self.id_of(builder, ty);
                self.new_array(builder, id, args[0], ty.element_storage().unwrap_or(Storage::Ref))
            }
            Op::NewArrayOfTypeId(storage) => self.new_array(builder, args[0], args[1], storage),
            Op::Clone => self.allocate(builder, "Heap.copyInstance(Ljava/lang/Object;)Ljava/lang/Object;", args),
            Op::InstanceOf(ty) => self.type_test(builder, args[0], ty, false),
            Op::TypeNumber => self.load_from_row(builder, Storage::I32, args[0], abi::ROW_NUMBER),
            Op::ClassIndex => self.load_by_id(builder, Storage::I32, args[0], abi::ROW_CLASS),
            _ => return lower_header_access(builder, self.manifest, inst),
        };
        copy(builder, value, inst.results[0]);
    }

    fn access(&mut self, builder: &mut Builder, place: Place, inst: &Inst, op: impl Fn(Place) -> Op) {
        let (base, offset) = match place {
            Place::Bytes(_) => unreachable!("nothing updates a view's memory atomically"),
            Place::Raw(_) | Place::Thread(_) => return builder.push(inst.clone()),
            Place::Field(field) => (inst.args[0], builder.i64(self.manifest.field_offset(field).into())),
            Place::Static(field) => {
                (launch_block(builder), builder.i64(slot_offset(self.manifest.static_slot(field)).into()))
            }
            Place::Element(storage) => {
                let index = match builder.type_of(inst.args[1]) {
                    Type::I32 => builder.value(Op::ZeroExtend, &inst.args[1..2], Type::I64),
                    _ => inst.args[1],
                };
                let (size, data) = (builder.i64(storage.bytes().into()), builder.i64(abi::ARRAY_DATA.into()));
                let scaled = builder.binary(BinaryOp::Mul, index, size);
                (inst.args[0], builder.binary(BinaryOp::Add, scaled, data))
            }
        };
        let args: Values =
            [base, offset].into_iter().chain(inst.args[place.address_operands()..].iter().copied()).collect();
        builder.define(op(Place::Raw(place.storage())), &args, &inst.results);
    }

    fn allocate(&mut self, builder: &mut Builder, signature: &str, args: &[Value]) -> Value {
        self.allocates = true;
        self.support.value(builder, signature, args)
    }

    fn new_array(&mut self, builder: &mut Builder, type_id: Value, length: Value, element: Storage) -> Value {
        let size = builder.i32(element.bytes() as i32);
        self.allocate(builder, "Heap.newArray(III)Ljava/lang/Object;", &[type_id, length, size])
    }

    pub(super) fn id_of(&mut self, builder: &mut Builder, ty: TypeName) -> Value {
        load_slot(builder, Storage::I32, self.manifest.type_id_slot(ty))
    }

    /// Whether the reference is an instance of the type, or else `if_null`.
    pub(super) fn type_test(&mut self, builder: &mut Builder, object: Value, ty: TypeName, if_null: bool) -> Value {
        let (test, done) = (builder.function.add_block(&[]), builder.function.add_block(&[Type::I32]));
        for block in [test, done] {
            builder.function.blocks[block].cold = builder.function.blocks[builder.block].cold;
        }
        let (is_null, if_null) = (builder.compare_zero(Condition::Eq, object), builder.i32(if_null.into()));
        builder.branch(is_null, Edge::new(done, &[if_null]), test);
        builder.block = test;
        let passes = match self.manifest.test_column(ty) {
            Some(column) => {
                let answer = self.load_from_row(builder, Storage::I8, object, abi::ROW_TESTS + column);
                builder.compare_zero(Condition::Ne, answer)
            }
            None => {
                let (actual, wanted) = (type_id(builder, object), self.id_of(builder, ty));
                builder.compare(Condition::Eq, actual, wanted)
            }
        };
        builder.jump(done, &[passes]);
        builder.block = done;
        builder.function.blocks[done].params[0]
    }

    fn load_from_row(&mut self, builder: &mut Builder, storage: Storage, object: Value, offset: u32) -> Value {
        let id = type_id(builder, object);
        self.load_by_id(builder, storage, id, offset)
    }

    fn load_by_id(&mut self, builder: &mut Builder, storage: Storage, id: Value, offset: u32) -> Value {
        let block = launch_block(builder);
        let table = load(builder, Storage::I64, FROM_HOST, block, abi::LAUNCH_TYPE_TABLE);
        let (id, stride) =
            (builder.value(Op::ZeroExtend, &[id], Type::I64), builder.i64(self.manifest.type_row_bytes().into()));
        let distance = builder.binary(BinaryOp::Mul, id, stride);
        let row = builder.binary(BinaryOp::Add, table, distance);
        load(builder, storage, FROM_HOST, row, offset)
    }
}

/// Lowers the two operations that the runtime's support functions share with Java code, and keeps any other.
pub fn lower_header_access(builder: &mut Builder, manifest: &Manifest, inst: Inst) {
    match inst.op {
        Op::TypeId => {
            let id = type_id(builder, inst.args[0]);
            copy(builder, id, inst.results[0]);
        }
        Op::Get(Place::Static(field), _) if field.owner == *RAW => {
            builder.define(Op::Const(Constant::I32(manifest.type_row_bytes() as i32)), &[], &inst.results);
        }
        _ => builder.push(inst),
    }
}

pub fn type_id(builder: &mut Builder, object: Value) -> Value {
    let access = Access { alias: HEADER_ALIAS, constant: false, ..FROM_HOST };
    load(builder, Storage::I32, access, object, abi::HEADER_TYPE)
}

fn launch_block(builder: &mut Builder) -> Value {
    builder.value(Op::Machine(Machine::LaunchBlock), &[], Type::I64)
}

fn slot_offset(slot: u32) -> u32 {
    abi::LAUNCH_SLOTS + 8 * slot
}

fn load_slot(builder: &mut Builder, storage: Storage, slot: u32) -> Value {
    let block = launch_block(builder);
    load(builder, storage, FROM_HOST, block, slot_offset(slot))
}

fn load(builder: &mut Builder, storage: Storage, access: Access, base: Value, offset: u32) -> Value {
    let offset = builder.i64(offset.into());
    builder.value(Op::Get(Place::Raw(storage), access), &[base, offset], storage.value_type())
}
