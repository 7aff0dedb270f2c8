//! Interprets one instance's blocks and instructions over facts.

use super::catches::{Catches, Fault, REPORT_COPY};
use super::facts::{Fact, Home, Object, Root};
use super::{Flow, InstanceId, Point, Side};
use crate::java::bodies::class_initializer;
use crate::java::initialization;
use crate::java::runtime::{CLASS, OBJECT, OBJECT_ARRAY, STRING};
use crate::java::view_accessors::HAS_HANDLER;
use frontend_jvm::Source;
use smallvec::SmallVec;
use ssa::{
    BinaryOp, Block, Check, Condition, Constant, Edge, Inst, Literal, Machine, Op, Place, Storage, Terminator, Type,
    TypeName,
};

/// Where the interpretation of one block stands.
pub struct Cursor<'b> {
    pub id: InstanceId,
    pub point: Point,
    pub is_cold: bool,
    /// The handler around the block.
    handler: Option<&'b Edge>,
    /// What that handler and those of the callers catch.
    pub catches: Catches,
    /// Whether a block was given something new.
    changed: bool,
}

impl Flow<'_> {
    pub(super) fn interpret(&mut self, id: InstanceId) {
        let instance = &mut self.instances[id];
        (instance.is_queued, instance.is_running) = (false, true);
        let (body, before) = (instance.body.clone(), (instance.returns, instance.result, instance.thrown));
        self.overflow_stack(id);
        let mut changed = true;
        while std::mem::take(&mut changed) && !self.is_over_budget() {
            for &block in &body.order {
                if self.instances[id].live.contains(block) {
                    changed |= self.interpret_block(id, block, &body.function.blocks[block]);
                }
            }
        }
        let instance = &mut self.instances[id];
        instance.is_running = false;
        if before != (instance.returns, instance.result, instance.thrown) {
            instance.callers.clone().into_iter().for_each(|caller| self.enqueue(caller));
        }
    }

    fn interpret_block(&mut self, id: InstanceId, block: Block, data: &ssa::BlockData) -> bool {
        let handler = match &data.terminator {
            Terminator::Try { handler, .. } => Some(handler),
            _ => None,
        };
        let catches = self.instances[id].catches.and(Catches::of(&data.terminator, self.hierarchy));
        let mut at = Cursor { id, point: (block, 0), is_cold: data.cold, handler, catches, changed: false };
        self.budget.work += data.insts.len();
        for (index, inst) in data.insts.iter().enumerate() {
            at.point.1 = index;
            self.facts.now = self.instances[id].surprise.bits;
            let Some(fact) = self.interpret_inst(&mut at, inst) else { return at.changed };
            for &result in &inst.results {
                // Joined with objects, a number would hide them all.
                let is_unknown = fact == Fact::Number && self.instances[id].body.function.values[result] == Type::Ref;
                let fact =
                    if is_unknown { self.facts.host(*OBJECT, false, Root::Untracked).with_null(true) } else { fact };
                self.widen(id, result, fact);
            }
            let completing = &mut self.instances[id].completing[block];
            *completing = (*completing).max(index + 1);
        }
        if let Terminator::Return(values) = &data.terminator {
            let instance = &mut self.instances[id];
            instance.returns = true;
            if let Some(&value) = values.first() {
                self.facts.widen(&mut instance.result, instance.facts[value]);
            }
        }
        match (self.only_edge(id, &data.terminator), &data.terminator) {
            (Some(edge), _) => self.follow(&mut at, edge),
            (None, terminator) => terminator.edges().for_each(|edge| self.follow(&mut at, edge)),
        }
        at.changed
    }

    /// The edge that a block takes when it completes, if there is just one.
    pub fn only_edge<'t>(&self, id: InstanceId, terminator: &'t Terminator) -> Option<&'t Edge> {
        match (terminator, terminator.operands().first().map(|&value| self.instances[id].facts[value])) {
            (Terminator::Jump(edge) | Terminator::Try { normal: edge, .. }, _) => Some(edge),
            (Terminator::Branch { then, otherwise, .. }, Some(Fact::Int(n))) => {
                Some(if n != 0 { then } else { otherwise })
            }
            (Terminator::Switch { cases, default, .. }, Some(Fact::Int(n))) => {
                Some(cases.iter().find(|(key, _)| *key == n).map_or(default, |(_, edge)| edge))
            }
            _ => None,
        }
    }

    fn follow(&mut self, at: &mut Cursor, edge: &Edge) {
        let instance = &mut self.instances[at.id];
        at.changed |= instance.live.insert(edge.target);
        for (&param, &arg) in instance.body.function.blocks[edge.target].params.iter().zip(&edge.args) {
            let fact = instance.facts[arg];
            at.changed |= self.facts.widen(&mut instance.facts[param], fact);
        }
    }

    /// Sends exceptions to the block's handler, or else to the callers.
    pub(super) fn raise(&mut self, at: &mut Cursor, exceptions: Fact) {
        let instance = &mut self.instances[at.id];
        match at.handler {
            _ if exceptions == Fact::Nothing => {}
            Some(handler) => {
                let caught = instance.body.function.blocks[handler.target].insts[0].results[0];
                at.changed |= self.widen(at.id, caught, exceptions);
                self.follow(at, handler);
            }
            None if instance.catches.has_handler() => _ = self.facts.widen(&mut instance.thrown, exceptions),
            None => {}
        }
    }

    /// The fact of the instruction's results; none if it does not complete.
    fn interpret_inst(&mut self, at: &mut Cursor, inst: &Inst) -> Option<Fact> {
        let known = &self.instances[at.id].facts;
        let args: SmallVec<[Fact; 4]> = inst.args.iter().map(|&arg| known[arg]).collect();
        let fact = match &inst.op {
            Op::Caught => known[inst.results[0]],
            Op::Const(Constant::I32(value)) => Fact::Int(*value),
            Op::Const(Constant::Null) => Fact::NULL,
            Op::Binary(op) => fold_binary(*op, args[0], args[1]),
            Op::Compare(condition) => fold_comparison(*condition, args[0], args[1]),
            Op::Select => self.facts.join(args[1], args[2]),
            Op::Literal(literal) => self.literal(literal),
            Op::New(class) => self.make_instance(*class),
            Op::NewArray(ty) => self.make_array(at, *ty, true),
            Op::NewArrayOfTypeId(_) => self.make_array(at, *OBJECT_ARRAY, false),
            Op::SharedArray(ty, _) => self.shared_array(at, *ty),
            Op::Clone => self.copy_instance(args[0]),
            Op::InstanceOf(ty) => match self.facts.filter(args[0], *ty).with_null(false) {
                Fact::Nothing => Fact::Int(0),
                _ if !args[0].may_be_null() && self.facts.always_is(args[0], *ty) => Fact::Int(1),
                _ => Fact::Number,
            },
            Op::Get(place, _) => self.read(at.id, *place, &args),
            Op::Put(place, _) => {
                self.write(*place, &args, args[args.len() - 1]);
                Fact::Number
            }
            Op::Update(place, ..) => {
                let stored = args[args.len() - 1];
                self.write(*place, &args, if matches!(stored, Fact::Int(_)) { Fact::Number } else { stored });
                self.read(at.id, *place, &args)
            }
            Op::Check(check) => self.check(at, *check, &args),
            Op::Invoke(_, method) if *method == *REPORT_COPY && !at.catches.includes_copy_failures() => Fact::Nothing,
            Op::Invoke(_, method) if *method == *HAS_HANDLER => Fact::Int(at.catches.has_handler().into()),
            Op::Invoke(dispatch, method) => self.invoke(at, *dispatch, *method, &args),
            Op::Throw => {
                self.raise(at, args[0].with_null(false));
                Fact::Nothing
            }
            Op::Machine(Machine::Trade) => args[0],
            Op::Machine(Machine::Exit) => Fact::Nothing,
            _ => Fact::Number,
        };
        (fact != Fact::Nothing).then_some(fact)
    }

    fn literal(&mut self, literal: &Literal) -> Fact {
        match literal {
            Literal::String(_) => self.facts.host(*STRING, true, Root::Untracked),
            Literal::Class(_) => self.facts.host(*CLASS, true, Root::Untracked),
            Literal::ClassTable => self.facts.host(CLASS.array_of(), true, Root::Untracked),
            Literal::Argument(index) => self.arguments[usize::from(*index)],
        }
    }

    pub(super) fn make_instance(&mut self, class: TypeName) -> Fact {
        self.initialize(class);
        self.facts.of([Object { ty: class, exact: true, home: Home::Made }])
    }

    pub(super) fn initialize(&mut self, class: TypeName) {
        if !self.initialized.contains(&class)
            && self.hierarchy.class(class).is_ok_and(|class| class.source != Source::Runtime && class.lambda.is_none())
        {
            self.initialized.insert(class);
            if !initialization::is_observable(self.hierarchy, class) {
                // The kernel is stale once one of them has an initialiser.
                self.lookups.extend(initialization::initialized_with(self.hierarchy, class).map(class_initializer));
            }
        }
    }

    fn check(&mut self, at: &mut Cursor, check: Check, args: &[Fact]) -> Fact {
        if let Some(fault) = Fault::of(check).filter(|&fault| at.catches.includes(fault))
            && !self.hands_back_caught_faults(at.id)
            && self.may_fail(check, args)
        {
            let exception = self.call_fault_maker(at, fault);
            self.raise(at, exception);
        }
        match check {
            Check::NotNull => args[0].with_null(false),
            Check::Cast(ty) => self.facts.filter(args[0], ty),
            _ => Fact::Number,
        }
    }

    pub fn may_fail(&mut self, check: Check, args: &[Fact]) -> bool {
        match check {
            Check::NotNull => args[0].may_be_null(),
            Check::Bounds => !matches!(self.side, Side::Device { checks_bounds: false, .. }),
            Check::Divisor | Check::Initialized(_) => !matches!(args[0], Fact::Int(n) if n != 0),
            Check::ArraySize => !matches!(args[0], Fact::Int(n) if n >= 0),
            Check::Cast(ty) => !self.facts.always_is(args[0], ty),
            Check::Store if args[1] == Fact::NULL => false,
            Check::Store => self.accessed(Place::Element(Storage::Ref), args[0]).iter().any(|array| {
                !array.exact || array.ty.component().is_some_and(|component| !self.facts.always_is(args[1], component))
            }),
        }
    }
}

fn fold_binary(op: BinaryOp, left: Fact, right: Fact) -> Fact {
    let (Fact::Int(x), Fact::Int(y)) = (left, right) else { return Fact::Number };
    Fact::Int(match op {
        BinaryOp::Add => x.wrapping_add(y),
        BinaryOp::Sub => x.wrapping_sub(y),
        BinaryOp::And => x & y,
        BinaryOp::Or => x | y,
        BinaryOp::Xor => x ^ y,
        _ => return Fact::Number,
    })
}

fn fold_comparison(condition: Condition, left: Fact, right: Fact) -> Fact {
    let holds = match (left, right) {
        (Fact::Int(x), Fact::Int(y)) => match condition {
            Condition::Eq => x == y,
            Condition::Ne => x != y,
            Condition::Lt => x < y,
            Condition::Le => x <= y,
            Condition::Gt => x > y,
            Condition::Ge => x >= y,
            Condition::Below => (x as u32) < y as u32,
        },
        (Fact::NULL, Fact::NULL) => condition == Condition::Eq,
        (Fact::NULL, Fact::Refs { null: false, .. }) | (Fact::Refs { null: false, .. }, Fact::NULL) => {
            condition == Condition::Ne
        }
        _ => return Fact::Number,
    };
    Fact::Int(holds.into())
}
