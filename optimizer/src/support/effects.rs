//! What an operation does besides yielding its results.

use ssa::{Access, AliasClass, Machine, Op, Order, Place, Space, Storage, UnaryOp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    /// Equal arguments give equal results. It may still rely on a check or a branch before it.
    None,
    /// A plain read of memory that may change.
    Read,
    /// A plain write, or an accumulation. That counts each time that it runs, even with equal operands.
    Write,
    Allocate,
    /// The result depends on where it runs.
    Observe,
    Check,
    /// May read and write any memory, or order it against other threads.
    Barrier,
}

impl Effect {
    pub fn of(op: &Op) -> Effect {
        match op {
            Op::Const(_)
            | Op::Unary(_)
            | Op::Binary(_)
            | Op::Compare(_)
            | Op::Select
            | Op::Fma
            | Op::WideMulAdd { .. } => Effect::None,
            Op::ByteDot { .. } | Op::Half(_) | Op::Approximate(_) => Effect::None,
            Op::Convert | Op::ZeroExtend | Op::Bitcast | Op::Literal(_) => Effect::None,
            Op::ArrayLength(_) | Op::InstanceOf(_) | Op::TypeId | Op::TypeNumber | Op::ClassIndex => Effect::None,
            Op::Get(_, access) | Op::Put(_, access) if access.order != Order::Plain => Effect::Barrier,
            Op::Get(_, access) if access.constant => Effect::None,
            // Allocation and the like, once they are made explicit, write these too.
            Op::Get(Place::Raw(_) | Place::Thread(_), _) => Effect::Observe,
            Op::Get(..) => Effect::Read,
            Op::Put(..) | Op::Accumulate(..) => Effect::Write,
            Op::New(_) | Op::NewArray(_) | Op::NewArrayOfTypeId(_) | Op::Clone => Effect::Allocate,
            Op::Backtrace | Op::Machine(Machine::StackPointer) => Effect::Observe,
            // It must stay behind the tests that guard it, since its length sizes the block's memory.
            Op::SharedArray(..) => Effect::Observe,
            Op::Check(_) => Effect::Check,
            Op::Machine(
                Machine::IsGpu
                | Machine::LaunchBlock
                | Machine::ThreadIndex(_)
                | Machine::BlockIndex(_)
                | Machine::BlockSize(_)
                | Machine::GridSize(_),
            ) => Effect::None,
            Op::Machine(_) | Op::Update(..) | Op::Call(_) | Op::Poll => Effect::Barrier,
            Op::Invoke(..) | Op::Throw | Op::Caught | Op::MonitorEnter | Op::MonitorExit => Effect::Barrier,
        }
    }

    pub fn is_removable(self) -> bool {
        matches!(self, Effect::None | Effect::Read | Effect::Allocate | Effect::Observe)
    }
}

/// Whether threads must meet at it, so that it must not be copied onto paths that differ between them.
pub fn is_convergent(op: &Op) -> bool {
    let Op::Machine(machine) = op else { return false };
    match machine {
        Machine::ActiveLanes | Machine::Shuffle | Machine::Trade | Machine::MatchLanes | Machine::MeetLanes => true,
        Machine::IsGpu | Machine::LaunchBlock | Machine::StackPointer | Machine::Exit | Machine::Fence => false,
        Machine::Ballot | Machine::AnyLane | Machine::MatrixMulAdd | Machine::LoadMatrices => true,
        Machine::CopyToShared(_) | Machine::CommitCopies | Machine::AwaitCopies(_) | Machine::Prefetch => false,
        Machine::HalfMatrixMulAdd(_) => true,
        // Threads meet at these from wherever they are, so from two copies of a loop too.
        Machine::Barrier | Machine::BarrierOr => false,
        Machine::BlockFence | Machine::AwaitChange | Machine::SharedAddress => false,
        Machine::Pause | Machine::Sleep | Machine::NanoTime | Machine::Cycles | Machine::Lane => false,
        Machine::Frame(_) | Machine::Scratch(_) | Machine::StackBytes | Machine::IsLoadedToCollect => false,
        Machine::ThreadIndex(_) | Machine::BlockIndex(_) | Machine::BlockSize(_) | Machine::GridSize(_) => false,
    }
}

/// Whether its first argument is an object that it looks into, and so not null.
pub fn dereferences(op: &Op) -> bool {
    match op {
        Op::Get(place, _) | Op::Put(place, _) | Op::Update(place, ..) => {
            matches!(place, Place::Field(_) | Place::Element(_))
        }
        Op::ArrayLength(_) | Op::TypeId | Op::TypeNumber | Op::Clone => true,
        _ => false,
    }
}

/// The memory that an access may touch, whatever its address operands are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Region {
    place: Place,
    alias: AliasClass,
}

impl Region {
    pub fn new(place: Place, access: Access) -> Region {
        Region { place, alias: access.alias }
    }

    pub fn overlaps(self, other: Region) -> bool {
        match (self.place, other.place) {
            (Place::Thread(_), _) | (_, Place::Thread(_)) => self.place == other.place,
            (Place::Raw(_), _) | (_, Place::Raw(_)) => self.alias.may_alias(other.alias),
            (Place::Bytes(_), Place::Bytes(_) | Place::Element(_)) | (Place::Element(_), Place::Bytes(_)) => {
                self.alias.may_alias(other.alias)
            }
            // Elements of two types are in one class only if they may be a view's.
            (Place::Element(_), Place::Element(_)) if self.alias == other.alias && self.alias != AliasClass::ANY => {
                true
            }
            _ => self.place == other.place && self.alias.may_alias(other.alias),
        }
    }
}

/// An access that claims only what both do.
pub fn weaker(first: Access, second: Access) -> Access {
    Access {
        alias: if first.alias == second.alias { first.alias } else { AliasClass::ANY },
        constant: first.constant && second.constant,
        space: if first.space == second.space { first.space } else { Space::Generic },
        order: first.order.max(second.order),
        run_bytes: 0,
    }
}

/// What writing a value and reading it back does to it.
pub fn narrowing(storage: Storage) -> Option<Op> {
    match storage {
        Storage::I8 => Some(Op::Unary(UnaryOp::ToByte)),
        Storage::I16 => Some(Op::Unary(UnaryOp::ToShort)),
        Storage::U16 => Some(Op::Unary(UnaryOp::ToChar)),
        _ => None,
    }
}
