//! Reads the text that the printer writes, for tests. It covers the linked level's ordinary instructions.
//!
//! Values, blocks and functions may have any names, a constant may stand wherever a value is used, and a position is
//! `@ method:line`. A line that starts with `;` is a comment.

use crate::print::word;
use crate::{
    Access, AliasClass, AtomicOp, BinaryOp, Block, Builder, Check, Condition, Constant, Edge, FieldRef, FuncId,
    Function, Inlining, Literal, Machine, MethodRef, Module, Op, Order, Place, Position, Shape, Space, Storage,
    Terminator, Type, TypeName, UnaryOp, Value, Values,
};
use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;
use std::fmt::Debug;

#[derive(Debug, thiserror::Error)]
#[error("cannot read `{0}`")]
pub struct ParseError(String);

/// The first line is `module BODY SHAPE`.
pub fn parse_module(text: &str) -> Result<Module, ParseError> {
    let lines: Vec<&str> =
        text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';')).collect();
    let (&head, rest) = lines.split_first().ok_or_else(|| ParseError(text.to_owned()))?;
    let sources: Vec<&[&str]> = rest.chunk_by(|_, next| !next.contains("= function")).collect();
    let names: Vec<&str> = sources.iter().map(|source| words(source[0])[0]).collect();
    let functions = sources.iter().map(|source| parse_function(source, &names)).collect::<Result<_, _>>()?;
    let head_words = words(head);
    let body = head_words.get(1).and_then(|name| find(&names, name));
    let shape = head_words.get(2).and_then(|name| one_of(name, &[Shape::Line, Shape::Plane, Shape::Grid]));
    let (body, shape) = body.zip(shape).ok_or_else(|| ParseError(head.to_owned()))?;
    Ok(Module {
        functions,
        body,
        shape,
        mapping: Default::default(),
        has_long_method: false,
        fast_math: head_words.contains(&"fast_math"),
    })
}

fn parse_function<'t>(source: &[&'t str], functions: &[&'t str]) -> Result<Function, ParseError> {
    let head = words(source[0]);
    let results: Vec<Type> =
        head.iter().skip_while(|&&word| word != "->").filter_map(|word| parse_type(word)).collect();
    let name = source[0].split('"').nth(1).unwrap_or(head[0]);
    let mut function = Function::new(name.into(), &[], &results);
    let modes = [("inline_always", Inlining::Always), ("inline_never", Inlining::Never)];
    function.inlining = modes.into_iter().find(|mode| head.contains(&mode.0)).map_or(Inlining::Auto, |mode| mode.1);
    let blocks: Vec<&str> = source.iter().filter(|line| line.ends_with(':')).map(|line| words(line)[0]).collect();
    blocks.iter().skip(1).for_each(|_| _ = function.add_block(&[]));
    let builder = Builder::at_end_of(&mut function, Block::new(0));
    let mut parser = Parser { builder, functions, blocks, values: FxHashMap::default() };
    for &line in &source[1..] {
        parser.line(line).ok_or_else(|| ParseError(line.to_owned()))?;
    }
    Ok(function)
}

/// Brackets are words of their own; commas and colons only part words.
fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for piece in line.split([' ', ',', ':']).flat_map(|piece| piece.split_inclusive(['(', ')', '{', '}'])) {
        let (text, bracket) = piece.split_at(piece.trim_end_matches(['(', ')', '{', '}']).len());
        words.extend([text, bracket].into_iter().filter(|word| !word.is_empty()));
    }
    words
}

fn find<Id: EntityRef>(names: &[&str], name: &str) -> Option<Id> {
    names.iter().position(|&other| other == name).map(Id::new)
}

fn one_of<Variant: Copy + Debug>(name: &str, variants: &[Variant]) -> Option<Variant> {
    variants.iter().copied().find(|variant| word(variant) == name)
}

fn parse_type(name: &str) -> Option<Type> {
    one_of(name, &[Type::I32, Type::I64, Type::F32, Type::F64, Type::Ref])
}

fn parse_constant(text: &str) -> Option<Constant> {
    match text.split_at_checked(text.len().checked_sub(1)?)? {
        _ if text == "null" => Some(Constant::Null),
        (digits, "L") => digits.parse().ok().map(Constant::I64),
        (digits, "F") => digits.parse().ok().map(|value: f32| Constant::F32(value.to_bits())),
        (digits, "D") => digits.parse().ok().map(|value: f64| Constant::F64(value.to_bits())),
        _ => text.parse().ok().map(Constant::I32),
    }
}

type Words<'t> = std::iter::Peekable<std::vec::IntoIter<&'t str>>;

struct Parser<'a, 't> {
    builder: Builder<'a>,
    functions: &'a [&'t str],
    blocks: Vec<&'t str>,
    values: FxHashMap<&'t str, Value>,
}

impl<'t> Parser<'_, 't> {
    fn line(&mut self, line: &'t str) -> Option<()> {
        if line.ends_with(':') {
            let words = words(line);
            self.builder.block = find(&self.blocks, words[0])?;
            let params: Vec<&str> = words.iter().copied().skip(2).take_while(|&word| word != ")").collect();
            let params = self.definitions(&params)?.to_vec();
            let data = &mut self.builder.function.blocks[self.builder.block];
            (data.params, data.cold) = (params, words[1..].last() == Some(&"cold"));
            return Some(());
        }
        let (code, position) = line.split_once('@').unwrap_or((line, ""));
        self.builder.position = match words(position)[..] {
            [method, line, ..] => Position::new(MethodRef::new("Text", method, "()V"), None, line.parse().ok()),
            _ => Position::default(),
        };
        let (results, code) = code.split_once(" = ").unwrap_or(("", code));
        let results = self.definitions(&words(results))?;
        let words = &mut words(code).into_iter().peekable();
        let terminator = match words.next()? {
            "jump" => Terminator::Jump(self.edge(words)?),
            "branch" => Terminator::Branch {
                condition: self.value(words.next()?),
                then: self.edge(words)?,
                otherwise: self.edge(words)?,
            },
            "switch" => {
                let (key, mut cases) = (self.value(words.next()?), Vec::new());
                while let Ok(case) = words.next()?.parse() {
                    cases.push((case, self.edge(words)?));
                }
                Terminator::Switch { key, cases, default: self.edge(words)? }
            }
            "return" => Terminator::Return(words.map(|name| self.value(name)).collect()),
            "unreachable" => Terminator::Unreachable,
            name => {
                let op = self.op(name, words)?;
                let args: Values = words.map(|name| self.value(name)).collect();
                self.builder.define(op, &args, &results);
                return Some(());
            }
        };
        self.builder.terminate(terminator);
        Some(())
    }

    /// Pairs of a name and a type.
    fn definitions(&mut self, words: &[&'t str]) -> Option<Values> {
        let define = |pair: &[&'t str]| {
            let value = self.value(pair[0]);
            self.builder.function.values[value] = parse_type(pair.get(1)?)?;
            Some(value)
        };
        words.chunks(2).map(define).collect()
    }

    /// A value's definition sets its type, and may come later in the text.
    fn value(&mut self, name: &'t str) -> Value {
        match parse_constant(name) {
            Some(constant) => self.builder.constant(constant),
            None => *self.values.entry(name).or_insert_with(|| self.builder.function.values.push(Type::I32)),
        }
    }

    fn edge(&mut self, words: &mut Words<'t>) -> Option<Edge> {
        let mut edge = Edge::from(find::<Block>(&self.blocks, words.next()?)?);
        if words.next_if_eq(&"(").is_some() {
            edge.args = words.take_while(|&word| word != ")").map(|name| self.value(name)).collect();
        }
        Some(edge)
    }

    fn op(&self, name: &str, words: &mut Words) -> Option<Op> {
        Some(match name {
            "const" => Op::Const(parse_constant(words.next()?)?),
            "get" => Op::Get(parse_place(words)?, parse_access(words)?),
            "put" => Op::Put(parse_place(words)?, parse_access(words)?),
            "update" => {
                let op = one_of(
                    words.next()?,
                    &[AtomicOp::Add, AtomicOp::Max, AtomicOp::Exchange, AtomicOp::CompareExchange],
                )?;
                Op::Update(parse_place(words)?, op, parse_access(words)?)
            }
            "array_length" => Op::ArrayLength(parse_access(words)?),
            "call" => Op::Call(find::<FuncId>(self.functions, words.next()?)?),
            "new" => Op::New(TypeName::new(words.next()?)),
            "new_array" => Op::NewArray(TypeName::new(words.next()?)),
            "instance_of" => Op::InstanceOf(TypeName::new(words.next()?)),
            "literal" => Op::Literal(match words.next()? {
                "argument" => Literal::Argument(words.next()?.parse().ok()?),
                "class" => Literal::Class(TypeName::new(words.next()?)),
                "class_table" => Literal::ClassTable,
                _ => return None,
            }),
            "machine" => {
                Op::Machine(one_of(words.next()?, &[Machine::Exit, Machine::Fence, Machine::Shuffle, Machine::Trade])?)
            }
            "check" => Op::Check(match words.next()? {
                "cast" => Check::Cast(TypeName::new(words.next()?)),
                "initialized" => Check::Initialized(TypeName::new(words.next()?)),
                kind => one_of(kind, &[Check::NotNull, Check::Bounds, Check::Divisor, Check::ArraySize, Check::Store])?,
            }),
            _ => plain_ops().find(|op| op.to_string() == name)?,
        })
    }
}

/// The operations that are one word.
fn plain_ops() -> impl Iterator<Item = Op> {
    use {BinaryOp::*, Condition::*, UnaryOp::*};
    let unary = [Neg, Abs, Sqrt, Floor, Ceil, Rint, BitCount, LeadingZeros, TrailingZeros, ToByte, ToShort, ToChar];
    let binary = [Add, Sub, Mul, Div, Rem, And, Or, Xor, Shl, Shr, UnsignedShr, Min, Max];
    let others = [Op::Select, Op::Convert, Op::ZeroExtend, Op::Bitcast, Op::Fma, Op::Clone];
    let of_types = [Op::TypeId, Op::TypeNumber, Op::ClassIndex];
    let comparisons = [Eq, Ne, Lt, Le, Gt, Ge, Below].map(Op::Compare);
    unary.map(Op::Unary).into_iter().chain(binary.map(Op::Binary)).chain(comparisons).chain(others).chain(of_types)
}

fn parse_place(words: &mut Words) -> Option<Place> {
    use Storage::*;
    let (kind, name) = (words.next()?, words.next()?);
    let mut field = || name.split_once('.').and_then(|(owner, name)| Some(FieldRef::new(owner, name, words.next()?)));
    let storage = one_of(name, &[I8, I16, U16, I32, I64, F32, F64, Ref]);
    match kind {
        "field" => field().map(Place::Field),
        "static" => field().map(Place::Static),
        "element" => storage.map(Place::Element),
        "bytes" => storage.map(Place::Bytes),
        "raw" => storage.map(Place::Raw),
        "thread" => name.parse().ok().map(Place::Thread),
        _ => None,
    }
}

fn parse_access(words: &mut Words) -> Option<Access> {
    let mut access = Access::default();
    if words.next_if_eq(&"{").is_none() {
        return Some(access);
    }
    loop {
        match words.next()? {
            "}" => return Some(access),
            "alias" => access.alias = AliasClass(words.next()?.parse().ok()?),
            "constant" => access.constant = true,
            "global" => access.space = Space::Global,
            "shared" => access.space = Space::Shared,
            order => access.order = one_of(order, &[Order::Relaxed, Order::AcquireRelease, Order::Volatile])?,
        }
    }
}
