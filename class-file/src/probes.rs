//! Finds what a coverage agent has put into a method: code that records, and leaves the program alone.
//!
//! A probe is a straight run of instructions that leaves the operand stack as it found it. It reads only constants and
//! the tool's own data, and writes only to that data. It may jump over other probes.

use crate::{Code, Constant, Instruction, Invocation, Kind, Member, Operands, Shuffle, descriptor};

/// How the names start of the members and dynamic constants that tools add to a class.
const TOOL_MEMBERS: [&str; 3] = ["$jacoco", "__$hits$__", "__$branchHits$__"];
/// How the names start of the tools' own classes.
const TOOL_CLASSES: [&str; 3] = ["java/lang/$JaCoCo", "org/jacoco/agent/rt/internal", "com/intellij/rt/coverage/"];

/// Methods of the JDK that a tool rebuilds for the whole process, without changing what they do: the class, the
/// method's name, and the package that it then calls.
const WRAPPED: [(&str, &str, &str); 3] = [
    ("java/lang/Error", "<init>", "jdk/jfr/"),
    ("java/lang/Throwable", "<init>", "jdk/jfr/internal/instrument/"),
    ("java/lang/Object", "equals", "org/mockito/"),
];

pub(crate) fn is_wrapped(class: &str, method: &str, code: &Code) -> bool {
    let calls = |package| {
        code.instructions.iter().any(|each| matches!(each, Instruction::Invoke(_, m) if m.owner.starts_with(package)))
    };
    WRAPPED.iter().any(|&(owner, name, package)| owner == class && name == method && calls(package))
}

impl Code<'_> {
    /// For a class that was instrumented on disk. What runs on a device is not recorded.
    pub fn without_probes(mut self) -> Self {
        let is_probe = find(&self);
        let probes = self.instructions.iter_mut().zip(is_probe).filter(|(_, is_probe)| *is_probe);
        probes.for_each(|(instruction, _)| *instruction = Instruction::Nop);
        self
    }
}

/// For each instruction, whether it is part of a probe.
pub(crate) fn find(code: &Code) -> Vec<bool> {
    let mut is_probe = vec![false; code.instructions.len()];
    if !code.instructions.iter().any(names_a_tool) {
        return is_probe;
    }
    let mut is_target = vec![false; code.instructions.len()];
    let targets = code.instructions.iter().flat_map(Instruction::targets);
    targets.chain(code.handlers.iter().map(|handler| handler.target)).for_each(|target| is_target[target] = true);

    let (mut start, mut locals) = (0, Vec::new());
    while start < code.instructions.len() {
        let mut run = Run { stack: Vec::new(), locals: locals.clone() };
        let mut straight = (start..code.instructions.len())
            .map_while(|at| (at == start || !is_target[at]).then(|| run.step(&code.instructions[at]))?);
        match straight.position(|depth| depth == 0) {
            Some(last) => {
                is_probe[start..=start + last].fill(true);
                (start, locals) = (start + last + 1, run.locals);
            }
            None => start += 1,
        }
    }
    for (at, instruction) in code.instructions.iter().enumerate() {
        if let Instruction::If { target, .. } = *instruction {
            is_probe[at] = is_probe[at] && target > at && is_probe[at..target].iter().all(|&skipped| skipped);
        }
    }
    is_probe
}

fn names_a_tool(instruction: &Instruction) -> bool {
    let is_added = |name: &str| TOOL_MEMBERS.iter().any(|start| name.starts_with(start));
    let is_tools =
        |member: &Member| is_added(member.name) || TOOL_CLASSES.iter().any(|start| member.owner.starts_with(start));
    match instruction {
        Instruction::Constant(Constant::Dynamic(constant)) => is_added(constant.name),
        Instruction::GetStatic(member) | Instruction::PutStatic(member) => is_tools(member),
        Instruction::Invoke(Invocation::Static, member) => is_tools(member),
        _ => false,
    }
}

/// A run of instructions that may turn out to be a probe.
struct Run {
    /// For each value that it has pushed, whether that is the tool's and not a mere constant.
    stack: Vec<bool>,
    /// The local variables that hold the tool's values.
    locals: Vec<u16>,
}

impl Run {
    /// The stack's depth afterwards; none if no probe has such an instruction here.
    fn step(&mut self, instruction: &Instruction) -> Option<usize> {
        use Instruction as I;
        let (operands, has_result) = match *instruction {
            I::Invoke(_, method) if names_a_tool(instruction) => {
                (descriptor::parameters(method.descriptor).count(), !method.descriptor.ends_with(")V"))
            }
            I::PutStatic(_) if names_a_tool(instruction) => (1, false),
            _ if names_a_tool(instruction) => (0, true),
            I::Load(_, local) if self.locals.contains(&local) => (0, true),
            I::Constant(ref constant) if !matches!(constant, Constant::Dynamic(_)) => {
                self.stack.push(false);
                return Some(self.stack.len());
            }
            I::Shuffle(Shuffle::Duplicate { words, under }) => {
                let place = self.stack.len().checked_sub((words + under).into())?;
                let top = self.stack[place + usize::from(under)..].to_vec();
                self.stack.splice(place..place, top);
                return Some(self.stack.len());
            }
            I::Store(_, local) => {
                self.locals.push(local);
                (self.on_tools_value(1)?, false)
            }
            I::Shuffle(Shuffle::Pop { words: 1 }) | I::If { operands: Operands::ReferenceAndNull, .. } => {
                (self.on_tools_value(1)?, false)
            }
            // JaCoCo asks for an interface's data by passing an array of boxes to `equals` of an object of its own.
            I::NewArray { lengths: 1, .. } if self.stack.first() == Some(&true) => (1, true),
            I::Invoke(_, Member { owner: "java/lang/Integer" | "java/lang/Long", name: "valueOf", .. })
                if self.stack.first() == Some(&true) =>
            {
                (1, true)
            }
            I::Invoke(_, Member { owner: "java/lang/Object", name: "equals", .. }) => (self.on_tools_value(2)?, true),
            I::CheckCast(_) => (self.on_tools_value(1)?, true),
            I::LoadElement(_) | I::Arithmetic(Kind::Int, _) => (self.on_tools_value(2)?, true),
            I::StoreElement(_) => (self.on_tools_value(3)?, false),
            _ => return None,
        };
        self.stack.truncate(self.stack.len().checked_sub(operands)?);
        self.stack.extend(has_result.then_some(true));
        Some(self.stack.len())
    }

    /// Gives the number of operands back if the first of them is the tool's.
    fn on_tools_value(&self, operands: usize) -> Option<usize> {
        self.stack[self.stack.len().checked_sub(operands)?].then_some(operands)
    }
}
