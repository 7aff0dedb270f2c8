//! The IR as text. Only what can be reached is shown.

use crate::{
    Access, AliasClass, Check, Constant, Edge, Function, Inlining, Inst, Lanes, Literal, Module, Op, Order, Place,
    Position, Space, Terminator, Tile, Type, Value,
};
use std::fmt::{self, Debug, Display, Formatter};

/// The name of an enum's variant, in snake case.
pub(crate) fn word(variant: impl Debug) -> String {
    let mut word = String::new();
    for letter in format!("{variant:?}").chars() {
        match letter {
            '(' => word.push('.'),
            ')' => {}
            'A'..='Z' if !word.is_empty() && !word.ends_with('.') => word.extend(['_', letter.to_ascii_lowercase()]),
            _ => word.push(letter.to_ascii_lowercase()),
        }
    }
    word
}

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

impl Display for Module {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let math = if self.fast_math { " fast_math" } else { "" };
        writeln!(f, "module {} {}{math}", self.body, word(self.shape))?;
        self.reachable_functions().into_iter().try_for_each(|id| write!(f, "\n{id} = {}", self.functions[id]))?;
        for (target, tile) in [("gpu", self.mapping.gpu_tile), ("cpu", self.mapping.cpu_tile)] {
            if let Some(Tile { lanes: Lanes { counts, steps }, function, .. }) = tile {
                write!(
                    f,
                    "\n; {target} tile of {counts:?}, {steps:?} apart\n{function} = {}",
                    self.functions[function]
                )?;
            }
        }
        Ok(())
    }
}

impl Display for Function {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "function {:?}", self.name.as_str())?;
        if self.inlining != Inlining::Auto {
            write!(f, " inline_{}", word(self.inlining))?;
        }
        if !self.results.is_empty() {
            write!(f, " -> {}", list(&self.results))?;
        }
        writeln!(f)?;
        for block in self.reverse_postorder() {
            let data = &self.blocks[block];
            write!(f, "{block}")?;
            if !data.params.is_empty() {
                write!(f, "({})", self.typed(&data.params))?;
            }
            writeln!(f, "{}:", if data.cold { " cold" } else { "" })?;
            for inst in &data.insts {
                writeln!(f, "    {}", self.inst_text(inst))?;
            }
            writeln!(f, "    {}", data.terminator)?;
        }
        Ok(())
    }
}

impl Function {
    fn typed(&self, values: &[Value]) -> String {
        list(values.iter().map(|&value| match self.values.get(value) {
            Some(ty) => format!("{value}: {ty}"),
            None => value.to_string(),
        }))
    }

    pub(crate) fn inst_text(&self, inst: &Inst) -> String {
        let mut text = inst.op.to_string();
        if !inst.results.is_empty() {
            text = format!("{} = {text}", self.typed(&inst.results));
        }
        if !inst.args.is_empty() {
            text = format!("{text} {}", list(&inst.args));
        }
        if inst.position != Position::default() {
            text = format!("{text}  @ {}", inst.position);
        }
        text
    }
}

impl Display for Position {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (depth, frame) in self.frames().enumerate() {
            write!(f, "{}{}", if depth == 0 { "" } else { " < " }, frame.method.name)?;
            if let Some(line) = frame.line {
                write!(f, ":{line}")?;
            }
        }
        Ok(())
    }
}

impl Display for Terminator {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Terminator::Jump(edge) => write!(f, "jump {edge}"),
            Terminator::Branch { condition, then, otherwise } => write!(f, "branch {condition}, {then}, {otherwise}"),
            Terminator::Switch { key, cases, default } => {
                write!(f, "switch {key}, ")?;
                cases.iter().try_for_each(|(key, edge)| write!(f, "{key}: {edge}, "))?;
                write!(f, "default: {default}")
            }
            Terminator::Return(values) if values.is_empty() => write!(f, "return"),
            Terminator::Return(values) => write!(f, "return {}", list(values)),
            Terminator::Try { normal, handler, catches } => {
                write!(f, "try {normal}, {handler} catches {}", list(catches.iter()))
            }
            Terminator::Unreachable => write!(f, "unreachable"),
        }
    }
}

impl Display for Edge {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.args.is_empty() {
            write!(f, "{}", self.target)
        } else {
            write!(f, "{}({})", self.target, list(&self.args))
        }
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Op::Const(constant) => write!(f, "const {constant}"),
            Op::Unary(op) => f.write_str(&word(op)),
            Op::Binary(op) => f.write_str(&word(op)),
            Op::Compare(condition) => f.write_str(&word(condition)),
            Op::Get(place, access) => write!(f, "get {place}{}", Claims(access)),
            Op::Put(place, access) => write!(f, "put {place}{}", Claims(access)),
            Op::Update(place, op, access) => write!(f, "update {} {place}{}", word(op), Claims(access)),
            Op::Accumulate(place, op, access) => write!(f, "accumulate {} {place}{}", word(op), Claims(access)),
            Op::ByteDot { signed } => {
                write!(f, "byte_dot {}", signed.map(|signed| if signed { "i8" } else { "u8" }).join(" "))
            }
            Op::Call(callee) => write!(f, "call {callee}"),
            Op::Machine(machine) => write!(f, "machine {}", word(machine)),
            Op::Check(Check::Cast(class)) => write!(f, "check cast {class}"),
            Op::Check(Check::Initialized(class)) => write!(f, "check initialized {class}"),
            Op::Check(check) => write!(f, "check {}", word(check)),
            Op::Literal(Literal::String(units)) => write!(f, "literal string {:?}", String::from_utf16_lossy(units)),
            Op::Literal(Literal::Class(class)) => write!(f, "literal class {class}"),
            Op::Literal(Literal::ClassTable) => write!(f, "literal class_table"),
            Op::Literal(Literal::Argument(index)) => write!(f, "literal argument {index}"),
            Op::New(class) => write!(f, "new {class}"),
            Op::NewArray(class) => write!(f, "new_array {class}"),
            Op::SharedArray(class, place) => write!(f, "shared_array {class} {place}"),
            Op::ArrayLength(access) => write!(f, "array_length{}", Claims(access)),
            Op::InstanceOf(class) => write!(f, "instance_of {class}"),
            Op::Invoke(dispatch, method) => write!(f, "invoke {} {method}", word(dispatch)),
            _ => f.write_str(&word(self)),
        }
    }
}

impl Display for Constant {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Constant::I32(value) => write!(f, "{value}"),
            Constant::I64(value) => write!(f, "{value}L"),
            Constant::F32(bits) => write!(f, "{:?}F", f32::from_bits(bits)),
            Constant::F64(bits) => write!(f, "{:?}D", f64::from_bits(bits)),
            Constant::Null => write!(f, "null"),
        }
    }
}

impl Display for Place {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Place::Field(field) => write!(f, "field {field}:{}", field.descriptor),
            Place::Static(field) => write!(f, "static {field}:{}", field.descriptor),
            Place::Element(storage) => write!(f, "element {}", word(storage)),
            Place::Bytes(storage) => write!(f, "bytes {}", word(storage)),
            Place::Raw(storage) => write!(f, "raw {}", word(storage)),
            Place::Thread(index) => write!(f, "thread {index}"),
        }
    }
}

impl Display for Type {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&word(self))
    }
}

/// What an access claims, in braces; nothing for the default.
struct Claims<'a>(&'a Access);

impl Display for Claims<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Access { alias, constant, space, order, run_bytes } = *self.0;
        let claims = [
            (alias != AliasClass::ANY).then(|| format!("alias {}", alias.0)),
            constant.then(|| "constant".to_owned()),
            (space != Space::Generic).then(|| word(space)),
            (order != Order::Plain).then(|| word(order)),
            (run_bytes != 0).then(|| format!("run {run_bytes}")),
        ];
        if *self.0 == Access::default() { Ok(()) } else { write!(f, " {{{}}}", list(claims.iter().flatten())) }
    }
}
