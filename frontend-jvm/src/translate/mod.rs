//! Bytecode to SSA, by running it on a frame of values.
//!
//! Needs nothing of the code: what the verifier would refuse for its computational types is an error here too.
//! Guarantees a function that is valid at the bytecode level, with no dead or trivial block parameter, and with the
//! JVM's checks in the JVM's order (JVMS 6.5). Like every compiler's code, it must lock and unlock in pairs (2.11.10).
//!
//! Where paths meet, the live locals and the stack become block parameters. An instruction gets one block for each
//! shape of frame that reaches it. That is a single block, unless return addresses differ: so subroutines are inlined.

mod arrays;
mod control;
mod flow;
mod frame;
mod handlers;
mod instructions;
mod tidy;

use crate::dynamic::lambda::Lambdas;
use crate::emitter::{Emitter, empty_function};
use crate::{Flags, declarations, dynamic};
use class_file::{ClassFile, Code, Declaration, Error, Kind};
use flow::{Catch, Flow};
use frame::{Frame, Shape};
use rustc_hash::FxHashMap;
use ssa::{Block, Edge, Function, Literal, MethodRef, Name, Op, Position, Type, Value};

type Result<T> = std::result::Result<T, Error>;

fn invalid(cause: impl Into<String>) -> Error {
    Error::Invalid(cause.into())
}

/// Bounds one method's time and memory, in words of frames copied. Nested subroutines can make them exponential.
struct Effort(usize);

impl Effort {
    const LIMIT: usize = 1 << 26;

    fn spend(&mut self, words: usize) -> Result<()> {
        self.0 += words;
        if self.0 > Effort::LIMIT {
            let cause = format!("its branches times its variables come to more than {}", Effort::LIMIT);
            return Err(Error::OverLimit(cause));
        }
        Ok(())
    }
}

/// None for a method with no code.
pub(crate) fn method(class: &ClassFile, declaration: &Declaration, lambdas: &Lambdas) -> Result<Option<Function>> {
    let Some(code) = class.code(declaration)?.map(Code::without_probes) else { return Ok(None) };
    let method = declarations::declared_method(class, declaration);
    let translated = translate(method, Flags(declaration.flags), &code, dynamic::Holder { class, lambdas });
    translated.map(Some).map_err(|error| declaration.blame(error))
}

fn translate(method: MethodRef, flags: Flags, code: &Code, holder: dynamic::Holder) -> Result<Function> {
    let mut function = empty_function(method, !flags.is_static());
    let params = function.params().iter().map(|&param| (function.values[param], param));
    let mut effort = Effort(0);
    let mut translator = Translator {
        method,
        file: holder.class.source_file()?.map(Name::from),
        code,
        holder,
        flow: &Flow::of(code, &mut effort)?,
        effort,
        frame: Frame::on_entry(code.max_locals, params)?,
        out: Emitter::at_entry(&mut function),
        lock: None,
        positions: FxHashMap::default(),
        merges: FxHashMap::default(),
        dispatchers: FxHashMap::default(),
        pending: Vec::new(),
    };
    translator.run(flags)?;
    let never_null = translator.out.never_null;
    tidy::run(&mut function, &never_null);
    Ok(function)
}

struct Translator<'t> {
    method: MethodRef,
    file: Option<Name>,
    code: &'t Code<'t>,
    holder: dynamic::Holder<'t>,
    flow: &'t Flow,
    effort: Effort,
    frame: Frame,
    out: Emitter<'t>,
    /// The object that a synchronized method holds.
    lock: Option<Value>,
    /// By line.
    positions: FxHashMap<Option<u16>, Position>,
    /// By instruction.
    merges: FxHashMap<(usize, Shape), Block>,
    /// The blocks that exception edges lead to.
    dispatchers: FxHashMap<(&'t [Catch], Shape), Block>,
    /// The blocks that are still empty, each with its first instruction.
    pending: Vec<(Block, usize, Frame)>,
}

fn value_type(kind: Kind) -> Type {
    match kind {
        Kind::Int => Type::I32,
        Kind::Long => Type::I64,
        Kind::Float => Type::F32,
        Kind::Double => Type::F64,
        Kind::Reference => Type::Ref,
    }
}

impl Translator<'_> {
    fn run(&mut self, flags: Flags) -> Result<()> {
        self.locate(0);
        let this = (!flags.is_static()).then(|| self.out.function.params()[0]);
        self.out.never_null.extend(this);
        if flags.is_synchronized() {
            let lock = this.unwrap_or_else(|| self.out.object(Op::Literal(Literal::Class(self.method.owner)), &[]));
            self.out.effect(Op::MonitorEnter, &[lock]);
            self.lock = Some(lock);
        }
        let mut next = self.go_to(0)?;
        loop {
            while let Some(start) = next {
                next = self.region(start)?;
            }
            let Some((block, start, frame)) = self.pending.pop() else { return Ok(()) };
            (self.out.block, next, self.frame) = (block, Some(start), frame);
        }
    }

    /// Gives the instructions that are emitted next the position of one in the bytecode.
    fn locate(&mut self, instruction: usize) {
        let line = self.code.lines[instruction];
        let new = || Position::new(self.method, self.file, line.map(u32::from));
        self.out.position = self.positions.entry(line).or_insert_with(new).clone();
    }

    fn push(&mut self, value: Value) {
        self.frame.push(self.out.type_of(value), value);
    }

    /// An edge that takes the current frame to an instruction.
    fn edge(&mut self, target: usize) -> Result<Edge> {
        const BLOCK_WORDS: usize = 16;
        self.effort.spend(BLOCK_WORDS + self.frame.words())?;
        let region = self.flow.region(target)?;
        if !region.is_merge {
            let block = self.out.function.add_block(&[]);
            self.pending.push((block, target, self.frame.clone()));
            return Ok(block.into());
        }
        let (shape, args) = self.frame.clone().split(&region.live);
        let block = *self.merges.entry((target, shape)).or_insert_with_key(|(_, shape)| {
            let block = self.out.function.add_block(&[]);
            self.pending.push((block, target, shape.map(|ty, ()| self.out.function.add_param(block, ty))));
            block
        });
        Ok(Edge::new(block, &args))
    }
}
