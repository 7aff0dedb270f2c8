//! A hash of what compiled code relies on in a class, by which a stale kernel is told from a current one.
//!
//! Kernel images store these hashes, so the encoding below never changes. It is XXH3-64, with seed 0, of numbers as
//! little-endian 64-bit integers, and of texts and lists each after its length.

use crate::{
    Annotation, AnnotationValue, ClassFile, Code, Constant, Dynamic, Handle, Instruction, Member, Result, Shuffle,
};
use xxhash_rust::xxh3::Xxh3Default;

const STATIC: u16 = 0x8;
/// Final, interface and abstract.
const CLASS_FLAGS: u16 = 0x10 | 0x200 | 0x400;
/// The annotation that sets the options of kernels.
const OPTIONS: &str = "dev/sassafras/GpuKernel";
/// Final and volatile.
const FIELD_FLAGS: u16 = 0x10 | 0x40;
/// The three of access, static, final, synchronized, native and abstract.
const METHOD_FLAGS: u16 = 0x7 | STATIC | 0x10 | 0x20 | 0x100 | 0x400;

/// As [`ClassFile::fingerprint`], from a class file's bytes.
pub fn fingerprint(bytes: &[u8], members: &[String]) -> Result<u64> {
    ClassFile::parse(bytes)?.fingerprint(members)
}

impl ClassFile {
    /// Covers the supertypes, the flags, the instance fields, every `@GpuKernel`, and each of the members (a method's
    /// name and descriptor, or a static field's with a colon between) or its absence. Other members, debug information,
    /// and the layout of the constant pool do not count.
    pub fn fingerprint(&self, members: &[String]) -> Result<u64> {
        let mut hash = Encoder(Xxh3Default::new());
        hash.number(self.flags & CLASS_FLAGS);
        hash.list(self.superclass.as_slice(), Encoder::text);
        hash.list(&self.interfaces, Encoder::text);
        let instance_fields: Vec<_> = self.fields.iter().filter(|field| field.flags & STATIC == 0).collect();
        hash.list(&instance_fields, |hash, field| {
            hash.number(field.flags & FIELD_FLAGS).text(&field.name).text(&field.descriptor)
        });
        for wanted in members {
            hash.text(wanted);
            let is_wanted = |name, descriptor| *wanted == format!("{name}:{descriptor}");
            if let Some(field) = self.fields.iter().find(|field| is_wanted(&field.name, &field.descriptor)) {
                hash.number(true).number(field.flags & (STATIC | FIELD_FLAGS));
                continue;
            }
            let found = self.methods.iter().find(|each| wanted.strip_prefix(&each.name) == Some(&each.descriptor));
            hash.number(found.is_some());
            if let Some(method) = found {
                hash.number(method.flags & METHOD_FLAGS).list(self.code(method)?.as_slice(), Encoder::code);
            }
        }
        hash.options("", "", self.annotations()?);
        for method in &self.methods {
            hash.options(&method.name, &method.descriptor, self.annotations_of(method)?);
        }
        Ok(hash.0.digest())
    }

    /// Covers one method's code and nothing else of the class. None if it is absent, native or abstract.
    pub fn code_fingerprint(&self, name: &str, descriptor: &str) -> Result<Option<u64>> {
        let found = self.methods.iter().find(|each| each.name == name && each.descriptor == descriptor);
        let code = found.map(|method| self.code(method)).transpose()?.flatten();
        Ok(code.map(|code| Encoder(Xxh3Default::new()).code(&code).0.digest()))
    }
}

struct Encoder(Xxh3Default);

impl Encoder {
    fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        self.0.update(&number.into().to_le_bytes());
        self
    }

    fn index(&mut self, index: usize) -> &mut Self {
        self.number(index as i64)
    }

    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.index(text.as_ref().len()).0.update(text.as_ref());
        self
    }

    fn list<'h, 'i, T>(
        &'h mut self,
        items: &'i [T],
        item: impl Fn(&'h mut Self, &'i T) -> &'h mut Self,
    ) -> &'h mut Self {
        items.iter().fold(self.index(items.len()), item)
    }

    fn options(&mut self, name: &str, descriptor: &str, annotations: Vec<Annotation>) {
        for annotation in annotations.iter().filter(|annotation| annotation.class == OPTIONS) {
            self.text(name).text(descriptor);
            self.list(&annotation.elements, |hash, (name, value)| hash.text(name).option(value));
        }
    }

    fn option(&mut self, value: &AnnotationValue) -> &mut Self {
        match value {
            AnnotationValue::Integer(value) => self.number(1).number(*value),
            AnnotationValue::Class(descriptor) => self.number(2).text(descriptor),
            AnnotationValue::Array(values) => self.number(3).list(values, Encoder::option),
            _ => self.number(0),
        }
    }

    fn code(&mut self, code: &Code) -> &mut Self {
        self.list(&code.instructions, Encoder::instruction).list(&code.handlers, |hash, handler| {
            hash.index(handler.range.start).index(handler.range.end).index(handler.target);
            hash.text(handler.class.unwrap_or_default())
        })
    }

    fn member(&mut self, member: &Member) -> &mut Self {
        self.text(member.owner).text(member.name).text(member.descriptor)
    }

    fn handle(&mut self, handle: &Handle) -> &mut Self {
        self.number(handle.kind).member(&handle.member)
    }

    fn dynamic(&mut self, dynamic: &Dynamic) -> &mut Self {
        self.text(dynamic.name).text(dynamic.descriptor).handle(&dynamic.bootstrap);
        self.list(&dynamic.arguments, Encoder::constant)
    }

    fn constant(&mut self, constant: &Constant) -> &mut Self {
        match constant {
            Constant::Null => self.number(0),
            Constant::Int(value) => self.number(1).number(*value),
            Constant::Long(value) => self.number(2).number(*value),
            Constant::Float(bits) => self.number(3).number(*bits),
            Constant::Double(bits) => self.number(4).number(bits.cast_signed()),
            Constant::String(text) => self.number(5).text(text.0),
            Constant::Class(name) => self.number(6).text(name),
            Constant::MethodType(descriptor) => self.number(7).text(descriptor),
            Constant::MethodHandle(handle) => self.number(8).handle(handle),
            Constant::Dynamic(dynamic) => self.number(9).dynamic(dynamic),
        }
    }

    fn instruction(&mut self, instruction: &Instruction) -> &mut Self {
        use Instruction as I;
        match *instruction {
            I::Nop => self.number(0),
            I::Constant(ref constant) => self.number(1).constant(constant),
            I::Load(kind, local) => self.number(2).number(kind as u8).number(local),
            I::Store(kind, local) => self.number(3).number(kind as u8).number(local),
            I::Increment { local, by } => self.number(4).number(local).number(by),
            I::LoadElement(element) => self.number(5).number(element as u8),
            I::StoreElement(element) => self.number(6).number(element as u8),
            I::Shuffle(Shuffle::Pop { words }) => self.number(7).number(words),
            I::Shuffle(Shuffle::Duplicate { words, under }) => self.number(8).number(words).number(under),
            I::Shuffle(Shuffle::Swap) => self.number(9),
            I::Arithmetic(kind, operation) => self.number(10).number(kind as u8).number(operation as u8),
            I::Negate(kind) => self.number(11).number(kind as u8),
            I::Convert { from, to } => self.number(12).number(from as u8).number(to as u8),
            I::Narrow(element) => self.number(13).number(element as u8),
            I::Compare { kind, nan_is_greater } => self.number(14).number(kind as u8).number(nan_is_greater),
            I::If { operands, test, target } => self.number(15).number(operands as u8).number(test as u8).index(target),
            I::Goto(target) => self.number(16).index(target),
            I::Jsr(target) => self.number(17).index(target),
            I::Ret(local) => self.number(18).number(local),
            I::Switch { ref cases, default } => {
                self.number(19).list(cases, |hash, &(key, target)| hash.number(key).index(target)).index(default)
            }
            I::Return(kind) => self.number(20).list(kind.as_slice(), |hash, &kind| hash.number(kind as u8)),
            I::GetStatic(ref field) => self.number(21).member(field),
            I::PutStatic(ref field) => self.number(22).member(field),
            I::GetField(ref field) => self.number(23).member(field),
            I::PutField(ref field) => self.number(24).member(field),
            I::Invoke(invocation, ref method) => self.number(25).number(invocation as u8).member(method),
            I::InvokeDynamic(ref site) => self.number(26).dynamic(site),
            I::New(class) => self.number(27).text(class),
            I::NewArray { ref descriptor, lengths } => self.number(28).text(descriptor).number(lengths),
            I::ArrayLength => self.number(29),
            I::Throw => self.number(30),
            I::CheckCast(name) => self.number(31).text(name),
            I::InstanceOf(name) => self.number(32).text(name),
            I::MonitorEnter => self.number(33),
            I::MonitorExit => self.number(34),
        }
    }
}
