//! From the parser's two hundred opcodes to [`Instruction`]s.

use crate::code::Offsets;
use crate::pool::{Budget, Pool};
use crate::reader::Reader;
use crate::{Arithmetic, Constant, Element, Instruction, Invocation, Kind, Operands, Result, Shuffle, Test, invalid};
use classfile_parser::code_attribute::{Instruction as Raw, instruction_parser};

const TABLESWITCH: u8 = 0xaa;

pub(crate) fn instructions<'c>(
    bytecode: &[u8],
    pool: &'c Pool,
    budget: &mut Budget,
) -> Result<(Vec<Instruction<'c>>, Offsets)> {
    let (mut raws, mut offsets, mut rest) = (Vec::new(), Offsets(Vec::new()), bytecode);
    while let Some(&opcode) = rest.first() {
        let offset = bytecode.len() - rest.len();
        if opcode == TABLESWITCH {
            check_table_range(rest, offset)?;
        }
        let malformed = |_| invalid(format!("the instruction at offset {offset}, with opcode {opcode}, is malformed"));
        let (tail, raw) = instruction_parser(rest, offset).map_err(malformed)?;
        raws.push(raw);
        offsets.0.push(offset);
        rest = tail;
    }
    offsets.0.push(bytecode.len());

    let instructions = raws.into_iter().zip(&offsets.0).map(|(raw, &offset)| {
        normalize(raw, pool, budget, |jump| offsets.instruction(offset as i64 + i64::from(jump)))
    });
    Ok((instructions.collect::<Result<_>>()?, offsets))
}

/// The parser subtracts the bounds in 32 bits.
fn check_table_range(instruction: &[u8], offset: usize) -> Result<()> {
    let mut reader = Reader(instruction);
    reader.skip(4 - offset % 4)?;
    let (_default, low, high) = (reader.i32()?, i64::from(reader.i32()?), i64::from(reader.i32()?));
    if (0..i64::from(u16::MAX)).contains(&(high - low)) {
        Ok(())
    } else {
        Err(invalid(format!("the switch at offset {offset} has keys from {low} to {high}")))
    }
}

fn normalize<'c>(
    raw: Raw,
    pool: &'c Pool,
    budget: &mut Budget,
    target: impl Fn(i32) -> Result<usize>,
) -> Result<Instruction<'c>> {
    use Kind::{Double, Float, Int, Long, Reference};
    use {Instruction as I, Raw as R};
    let int = |value| I::Constant(Constant::Int(value));
    let branch = |operands, test, jump: i16| target(jump.into()).map(|target| I::If { operands, test, target });
    Ok(match raw {
        R::Nop => I::Nop,
        R::Aconstnull => I::Constant(Constant::Null),
        R::Iconstm1 => int(-1),
        R::Iconst0 => int(0),
        R::Iconst1 => int(1),
        R::Iconst2 => int(2),
        R::Iconst3 => int(3),
        R::Iconst4 => int(4),
        R::Iconst5 => int(5),
        R::Bipush(value) => int(value.into()),
        R::Sipush(value) => int(value.into()),
        R::Lconst0 => I::Constant(Constant::Long(0)),
        R::Lconst1 => I::Constant(Constant::Long(1)),
        R::Fconst0 => I::Constant(Constant::Float(0f32.to_bits())),
        R::Fconst1 => I::Constant(Constant::Float(1f32.to_bits())),
        R::Fconst2 => I::Constant(Constant::Float(2f32.to_bits())),
        R::Dconst0 => I::Constant(Constant::Double(0f64.to_bits())),
        R::Dconst1 => I::Constant(Constant::Double(1f64.to_bits())),
        R::Ldc(index) => I::Constant(pool.constant(index.into(), budget, 0)?),
        R::LdcW(index) | R::Ldc2W(index) => I::Constant(pool.constant(index, budget, 0)?),

        R::Iload(local) => I::Load(Int, local.into()),
        R::IloadWide(local) => I::Load(Int, local),
        R::Iload0 => I::Load(Int, 0),
        R::Iload1 => I::Load(Int, 1),
        R::Iload2 => I::Load(Int, 2),
        R::Iload3 => I::Load(Int, 3),
        R::Lload(local) => I::Load(Long, local.into()),
        R::LloadWide(local) => I::Load(Long, local),
        R::Lload0 => I::Load(Long, 0),
        R::Lload1 => I::Load(Long, 1),
        R::Lload2 => I::Load(Long, 2),
        R::Lload3 => I::Load(Long, 3),
        R::Fload(local) => I::Load(Float, local.into()),
        R::FloadWide(local) => I::Load(Float, local),
        R::Fload0 => I::Load(Float, 0),
        R::Fload1 => I::Load(Float, 1),
        R::Fload2 => I::Load(Float, 2),
        R::Fload3 => I::Load(Float, 3),
        R::Dload(local) => I::Load(Double, local.into()),
        R::DloadWide(local) => I::Load(Double, local),
        R::Dload0 => I::Load(Double, 0),
        R::Dload1 => I::Load(Double, 1),
        R::Dload2 => I::Load(Double, 2),
        R::Dload3 => I::Load(Double, 3),
        R::Aload(local) => I::Load(Reference, local.into()),
        R::AloadWide(local) => I::Load(Reference, local),
        R::Aload0 => I::Load(Reference, 0),
        R::Aload1 => I::Load(Reference, 1),
        R::Aload2 => I::Load(Reference, 2),
        R::Aload3 => I::Load(Reference, 3),
        R::Istore(local) => I::Store(Int, local.into()),
        R::IstoreWide(local) => I::Store(Int, local),
        R::Istore0 => I::Store(Int, 0),
        R::Istore1 => I::Store(Int, 1),
        R::Istore2 => I::Store(Int, 2),
        R::Istore3 => I::Store(Int, 3),
        R::Lstore(local) => I::Store(Long, local.into()),
        R::LstoreWide(local) => I::Store(Long, local),
        R::Lstore0 => I::Store(Long, 0),
        R::Lstore1 => I::Store(Long, 1),
        R::Lstore2 => I::Store(Long, 2),
        R::Lstore3 => I::Store(Long, 3),
        R::Fstore(local) => I::Store(Float, local.into()),
        R::FstoreWide(local) => I::Store(Float, local),
        R::Fstore0 => I::Store(Float, 0),
        R::Fstore1 => I::Store(Float, 1),
        R::Fstore2 => I::Store(Float, 2),
        R::Fstore3 => I::Store(Float, 3),
        R::Dstore(local) => I::Store(Double, local.into()),
        R::DstoreWide(local) => I::Store(Double, local),
        R::Dstore0 => I::Store(Double, 0),
        R::Dstore1 => I::Store(Double, 1),
        R::Dstore2 => I::Store(Double, 2),
        R::Dstore3 => I::Store(Double, 3),
        R::Astore(local) => I::Store(Reference, local.into()),
        R::AstoreWide(local) => I::Store(Reference, local),
        R::Astore0 => I::Store(Reference, 0),
        R::Astore1 => I::Store(Reference, 1),
        R::Astore2 => I::Store(Reference, 2),
        R::Astore3 => I::Store(Reference, 3),
        R::Iinc { index, value } => I::Increment { local: index.into(), by: value.into() },
        R::IincWide { index, value } => I::Increment { local: index, by: value },

        R::Iaload => I::LoadElement(Element::Int),
        R::Laload => I::LoadElement(Element::Long),
        R::Faload => I::LoadElement(Element::Float),
        R::Daload => I::LoadElement(Element::Double),
        R::Aaload => I::LoadElement(Element::Reference),
        R::Baload => I::LoadElement(Element::Byte),
        R::Caload => I::LoadElement(Element::Char),
        R::Saload => I::LoadElement(Element::Short),
        R::Iastore => I::StoreElement(Element::Int),
        R::Lastore => I::StoreElement(Element::Long),
        R::Fastore => I::StoreElement(Element::Float),
        R::Dastore => I::StoreElement(Element::Double),
        R::Aastore => I::StoreElement(Element::Reference),
        R::Bastore => I::StoreElement(Element::Byte),
        R::Castore => I::StoreElement(Element::Char),
        R::Sastore => I::StoreElement(Element::Short),

        R::Pop => I::Shuffle(Shuffle::Pop { words: 1 }),
        R::Pop2 => I::Shuffle(Shuffle::Pop { words: 2 }),
        R::Dup => I::Shuffle(Shuffle::Duplicate { words: 1, under: 0 }),
        R::Dupx1 => I::Shuffle(Shuffle::Duplicate { words: 1, under: 1 }),
        R::Dupx2 => I::Shuffle(Shuffle::Duplicate { words: 1, under: 2 }),
        R::Dup2 => I::Shuffle(Shuffle::Duplicate { words: 2, under: 0 }),
        R::Dup2x1 => I::Shuffle(Shuffle::Duplicate { words: 2, under: 1 }),
        R::Dup2x2 => I::Shuffle(Shuffle::Duplicate { words: 2, under: 2 }),
        R::Swap => I::Shuffle(Shuffle::Swap),

        R::Iadd => I::Arithmetic(Int, Arithmetic::Add),
        R::Isub => I::Arithmetic(Int, Arithmetic::Sub),
        R::Imul => I::Arithmetic(Int, Arithmetic::Mul),
        R::Idiv => I::Arithmetic(Int, Arithmetic::Div),
        R::Irem => I::Arithmetic(Int, Arithmetic::Rem),
        R::Ishl => I::Arithmetic(Int, Arithmetic::Shl),
        R::Ishr => I::Arithmetic(Int, Arithmetic::Shr),
        R::Iushr => I::Arithmetic(Int, Arithmetic::UnsignedShr),
        R::Iand => I::Arithmetic(Int, Arithmetic::And),
        R::Ior => I::Arithmetic(Int, Arithmetic::Or),
        R::Ixor => I::Arithmetic(Int, Arithmetic::Xor),
        R::Ineg => I::Negate(Int),
        R::Ladd => I::Arithmetic(Long, Arithmetic::Add),
        R::Lsub => I::Arithmetic(Long, Arithmetic::Sub),
        R::Lmul => I::Arithmetic(Long, Arithmetic::Mul),
        R::Ldiv => I::Arithmetic(Long, Arithmetic::Div),
        R::Lrem => I::Arithmetic(Long, Arithmetic::Rem),
        R::Lshl => I::Arithmetic(Long, Arithmetic::Shl),
        R::Lshr => I::Arithmetic(Long, Arithmetic::Shr),
        R::Lushr => I::Arithmetic(Long, Arithmetic::UnsignedShr),
        R::Land => I::Arithmetic(Long, Arithmetic::And),
        R::Lor => I::Arithmetic(Long, Arithmetic::Or),
        R::Lxor => I::Arithmetic(Long, Arithmetic::Xor),
        R::Lneg => I::Negate(Long),
        R::Fadd => I::Arithmetic(Float, Arithmetic::Add),
        R::Fsub => I::Arithmetic(Float, Arithmetic::Sub),
        R::Fmul => I::Arithmetic(Float, Arithmetic::Mul),
        R::Fdiv => I::Arithmetic(Float, Arithmetic::Div),
        R::Frem => I::Arithmetic(Float, Arithmetic::Rem),
        R::Fneg => I::Negate(Float),
        R::Dadd => I::Arithmetic(Double, Arithmetic::Add),
        R::Dsub => I::Arithmetic(Double, Arithmetic::Sub),
        R::Dmul => I::Arithmetic(Double, Arithmetic::Mul),
        R::Ddiv => I::Arithmetic(Double, Arithmetic::Div),
        R::Drem => I::Arithmetic(Double, Arithmetic::Rem),
        R::Dneg => I::Negate(Double),
        R::I2l => I::Convert { from: Int, to: Long },
        R::I2f => I::Convert { from: Int, to: Float },
        R::I2d => I::Convert { from: Int, to: Double },
        R::L2i => I::Convert { from: Long, to: Int },
        R::L2f => I::Convert { from: Long, to: Float },
        R::L2d => I::Convert { from: Long, to: Double },
        R::F2i => I::Convert { from: Float, to: Int },
        R::F2l => I::Convert { from: Float, to: Long },
        R::F2d => I::Convert { from: Float, to: Double },
        R::D2i => I::Convert { from: Double, to: Int },
        R::D2l => I::Convert { from: Double, to: Long },
        R::D2f => I::Convert { from: Double, to: Float },
        R::I2b => I::Narrow(Element::Byte),
        R::I2c => I::Narrow(Element::Char),
        R::I2s => I::Narrow(Element::Short),
        R::Lcmp => I::Compare { kind: Long, nan_is_greater: false },
        R::Fcmpl => I::Compare { kind: Float, nan_is_greater: false },
        R::Fcmpg => I::Compare { kind: Float, nan_is_greater: true },
        R::Dcmpl => I::Compare { kind: Double, nan_is_greater: false },
        R::Dcmpg => I::Compare { kind: Double, nan_is_greater: true },

        R::Ifeq(jump) => branch(Operands::IntAndZero, Test::Eq, jump)?,
        R::Ifne(jump) => branch(Operands::IntAndZero, Test::Ne, jump)?,
        R::Iflt(jump) => branch(Operands::IntAndZero, Test::Lt, jump)?,
        R::Ifge(jump) => branch(Operands::IntAndZero, Test::Ge, jump)?,
        R::Ifgt(jump) => branch(Operands::IntAndZero, Test::Gt, jump)?,
        R::Ifle(jump) => branch(Operands::IntAndZero, Test::Le, jump)?,
        R::IfIcmpeq(jump) => branch(Operands::Ints, Test::Eq, jump)?,
        R::IfIcmpne(jump) => branch(Operands::Ints, Test::Ne, jump)?,
        R::IfIcmplt(jump) => branch(Operands::Ints, Test::Lt, jump)?,
        R::IfIcmpge(jump) => branch(Operands::Ints, Test::Ge, jump)?,
        R::IfIcmpgt(jump) => branch(Operands::Ints, Test::Gt, jump)?,
        R::IfIcmple(jump) => branch(Operands::Ints, Test::Le, jump)?,
        R::IfAcmpeq(jump) => branch(Operands::References, Test::Eq, jump)?,
        R::IfAcmpne(jump) => branch(Operands::References, Test::Ne, jump)?,
        R::Ifnull(jump) => branch(Operands::ReferenceAndNull, Test::Eq, jump)?,
        R::Ifnonnull(jump) => branch(Operands::ReferenceAndNull, Test::Ne, jump)?,
        R::Goto(jump) => I::Goto(target(jump.into())?),
        R::GotoW(jump) => I::Goto(target(jump)?),
        R::Jsr(jump) => I::Jsr(target(jump.into())?),
        R::JsrW(jump) => I::Jsr(target(jump)?),
        R::Ret(local) => I::Ret(local.into()),
        R::RetWide(local) => I::Ret(local),
        R::Tableswitch { default, low, high, offsets } => switch((low..=high).zip(offsets).collect(), default, target)?,
        R::Lookupswitch { default, pairs } => switch(pairs, default, target)?,
        R::Ireturn => I::Return(Some(Int)),
        R::Lreturn => I::Return(Some(Long)),
        R::Freturn => I::Return(Some(Float)),
        R::Dreturn => I::Return(Some(Double)),
        R::Areturn => I::Return(Some(Reference)),
        R::Return => I::Return(None),
        R::Athrow => I::Throw,

        R::Getstatic(index) => I::GetStatic(pool.field(index)?),
        R::Putstatic(index) => I::PutStatic(pool.field(index)?),
        R::Getfield(index) => I::GetField(pool.field(index)?),
        R::Putfield(index) => I::PutField(pool.field(index)?),
        R::Invokevirtual(index) => I::Invoke(Invocation::Virtual, pool.method(index)?),
        R::Invokespecial(index) => I::Invoke(Invocation::Special, pool.method(index)?),
        R::Invokestatic(index) => I::Invoke(Invocation::Static, pool.method(index)?),
        R::Invokeinterface { index, .. } => I::Invoke(Invocation::Interface, pool.method(index)?),
        R::Invokedynamic(index) => I::InvokeDynamic(Box::new(pool.call_site(index, budget)?)),
        R::New(index) => I::New(pool.class(index)?),
        R::Newarray(element) => new_array(primitive_array(element)?.to_owned(), 1)?,
        R::Anewarray(index) => new_array(array_of(pool.type_name(index)?), 1)?,
        R::Multianewarray { index, dimensions } => new_array(pool.type_name(index)?.to_owned(), dimensions)?,
        R::Arraylength => I::ArrayLength,
        R::Checkcast(index) => I::CheckCast(pool.type_name(index)?),
        R::Instanceof(index) => I::InstanceOf(pool.type_name(index)?),
        R::Monitorenter => I::MonitorEnter,
        R::Monitorexit => I::MonitorExit,
    })
}

fn switch<'c>(jumps: Vec<(i32, i32)>, default: i32, target: impl Fn(i32) -> Result<usize>) -> Result<Instruction<'c>> {
    if !jumps.is_sorted_by(|left, right| left.0 < right.0) {
        return Err(invalid("a switch's keys do not ascend"));
    }
    let cases = jumps.into_iter().filter(|&(_, jump)| jump != default).map(|(key, jump)| Ok((key, target(jump)?)));
    Ok(Instruction::Switch { cases: cases.collect::<Result<_>>()?, default: target(default)? })
}

fn primitive_array(element: u8) -> Result<&'static str> {
    let descriptors = ["[Z", "[C", "[F", "[D", "[B", "[S", "[I", "[J"];
    let descriptor = descriptors.get(usize::from(element.wrapping_sub(4))).copied();
    descriptor.ok_or_else(|| invalid(format!("newarray has the unknown type {element}")))
}

fn array_of(component: &str) -> String {
    if component.starts_with('[') { format!("[{component}") } else { format!("[L{component};") }
}

fn new_array<'c>(descriptor: String, lengths: u8) -> Result<Instruction<'c>> {
    let dimensions = descriptor.bytes().take_while(|&byte| byte == b'[').count();
    if !(1..=dimensions).contains(&lengths.into()) {
        return Err(invalid(format!("a new {descriptor} cannot have {lengths} lengths")));
    }
    Ok(Instruction::NewArray { descriptor, lengths })
}
