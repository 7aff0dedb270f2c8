//! Hashes of what compiled code relies on in a class, by which a stale kernel is told from a current one.
//!
//! Kernel images store these hashes, so the encoding below changes only with their format. It is XXH3-64, with seed 0,
//! of numbers as little-endian 64-bit integers, and of texts and lists each after its length.

use crate::canonical::Canonical;
use crate::{
    Annotation, AnnotationValue, ClassFile, Code, Constant, Declaration, Dynamic, Handle, Handler, Instruction, Member,
    Result, Shuffle, descriptor, probes,
};
use xxhash_rust::xxh3::xxh3_64;

const STATIC: u16 = 0x8;
const INTERFACE: u16 = 0x200;
/// Final and abstract.
const CLASS_FLAGS: u16 = 0x10 | 0x400;
/// The annotation that sets the options of kernels.
const OPTIONS: &str = "dev/sassafras/GpuKernel";
/// Static, final and volatile.
const FIELD_FLAGS: u16 = STATIC | 0x10 | 0x40;
/// The three of access, static, final, synchronized, native and abstract.
const METHOD_FLAGS: u16 = 0x7 | STATIC | 0x10 | 0x20 | 0x100 | 0x400;
const INITIALIZER: &str = "<clinit>()V";

/// Other members, debug information, the layout of the constant pool and a coverage agent's probes do not count.
#[derive(Debug, PartialEq, Eq)]
pub struct Fingerprints {
    /// Covers the supertypes, the flags, the instance fields, and the flags or the absence of each member asked for.
    pub declarations: u64,
    /// Covers every `@GpuKernel`.
    pub options: u64,
    /// One for each method asked for.
    pub methods: Vec<CodeFingerprints>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CodeFingerprints {
    /// Covers what a JVM shows of a running method, or its absence.
    pub instructions: u64,
    /// Also covers its exception table and its bootstrap methods. It is the same number if there are none.
    pub whole: u64,
}

impl CodeFingerprints {
    /// Of a JDK method that a tool has rebuilt to do the same as before, so that only its class file can tell.
    pub const WRAPPED: CodeFingerprints = CodeFingerprints { instructions: 0, whole: 0 };
}

impl ClassFile {
    /// A method is named by its name and descriptor, and a field by those with a colon between.
    pub fn fingerprints(&self, members: &[String], methods: &[String]) -> Result<Fingerprints> {
        let mut options = Encoder::default();
        options.options("", "", self.annotations()?);
        for method in &self.methods {
            options.options(&method.name, &method.descriptor, self.annotations_of(method)?);
        }
        Ok(Fingerprints {
            declarations: self.declarations_fingerprint(members)?,
            options: options.digest(),
            methods: methods.iter().map(|method| self.canonical_fingerprints(method)).collect::<Result<_>>()?,
        })
    }

    fn declarations_fingerprint(&self, members: &[String]) -> Result<u64> {
        let mut hash = Encoder::default();
        // Old compilers did not call interfaces abstract, and the JVM mends that.
        hash.number(if self.flags & INTERFACE != 0 { INTERFACE } else { self.modifiers()? & CLASS_FLAGS });
        hash.list(self.superclass.as_slice(), Encoder::text);
        hash.list(&self.interfaces, Encoder::text);
        let mut instance_fields: Vec<_> = self.fields.iter().filter(|field| field.flags & STATIC == 0).collect();
        instance_fields.sort_by_key(|field| (&field.name, &field.descriptor));
        hash.list(&instance_fields, |hash, field| {
            hash.number(field.flags & FIELD_FLAGS).text(&field.name).text(&field.descriptor)
        });
        for wanted in members {
            let field = self.fields.iter().find(|field| field.is_named(wanted, ":"));
            let flags = field.map(|field| field.flags & FIELD_FLAGS);
            let flags = flags.or_else(|| self.method_named(wanted).map(|method| method.flags & METHOD_FLAGS));
            hash.text(wanted).list(flags.as_slice(), |hash, &flags| hash.number(flags));
        }
        Ok(hash.digest())
    }

    fn method_named(&self, wanted: &str) -> Option<&Declaration> {
        self.methods.iter().find(|method| method.is_named(wanted, ""))
    }

    fn canonical_fingerprints(&self, wanted: &str) -> Result<CodeFingerprints> {
        const NO_CODE: CodeFingerprints = CodeFingerprints { instructions: 1, whole: 1 };
        let Some(method) = self.method_named(wanted) else { return Ok(NO_CODE) };
        let Some(code) = self.code(method)? else { return Ok(NO_CODE) };
        if probes::is_wrapped(&self.name, &method.name, &code) {
            return Ok(CodeFingerprints::WRAPPED);
        }
        let words = descriptor::parameters(&method.descriptor).map(|ty| 1 + usize::from(matches!(ty, "J" | "D")));
        let code = Canonical::of(&code, words.sum::<usize>() + usize::from(method.flags & STATIC == 0));
        // An agent adds an initialiser to an interface that has none.
        if wanted == INITIALIZER && code.only_returns() {
            return Ok(NO_CODE);
        }
        let hash = |omits_bootstraps, handlers| {
            let mut hash = Encoder { omits_bootstraps, ..Encoder::default() };
            hash.index(code.entry).list(&code.instructions, |hash, (it, next)| hash.instruction(it).index(*next));
            hash.list(handlers, Encoder::handler).digest()
        };
        Ok(CodeFingerprints { instructions: hash(true, &[]), whole: hash(false, &code.handlers) })
    }

    /// Covers one method's code as it stands, and nothing else of the class. None if it is absent, native or abstract.
    pub fn code_fingerprint(&self, name: &str, descriptor: &str) -> Result<Option<u64>> {
        let found = self.methods.iter().find(|each| each.name == name && each.descriptor == descriptor);
        let code = found.map(|method| self.code(method)).transpose()?.flatten();
        Ok(code.map(|code| Encoder::default().code(&code).digest()))
    }
}

impl Declaration {
    fn is_named(&self, wanted: &str, separator: &str) -> bool {
        wanted.strip_prefix(&self.name).and_then(|rest| rest.strip_prefix(separator)) == Some(&self.descriptor)
    }
}

#[derive(Default)]
struct Encoder {
    bytes: Vec<u8>,
    omits_bootstraps: bool,
}

impl Encoder {
    fn digest(&self) -> u64 {
        xxh3_64(&self.bytes)
    }

    fn number(&mut self, number: impl Into<i64>) -> &mut Self {
        self.bytes.extend(number.into().to_le_bytes());
        self
    }

    fn index(&mut self, index: usize) -> &mut Self {
        self.number(index as i64)
    }

    fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.index(text.as_ref().len()).bytes.extend(text.as_ref());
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
        self.list(&code.instructions, Encoder::instruction).list(&code.handlers, Encoder::handler)
    }

    fn handler(&mut self, handler: &Handler) -> &mut Self {
        self.index(handler.range.start).index(handler.range.end).index(handler.target);
        self.text(handler.class.unwrap_or_default())
    }

    fn member(&mut self, member: &Member) -> &mut Self {
        self.text(member.owner).text(member.name).text(member.descriptor)
    }

    fn handle(&mut self, handle: &Handle) -> &mut Self {
        self.number(handle.kind).member(&handle.member)
    }

    fn dynamic(&mut self, dynamic: &Dynamic) -> &mut Self {
        self.text(dynamic.name).text(dynamic.descriptor);
        if self.omits_bootstraps {
            self
        } else {
            self.handle(&dynamic.bootstrap).list(&dynamic.arguments, Encoder::constant)
        }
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
