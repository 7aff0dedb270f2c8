//! Ranges of ints, and what each operation does to them.

use ssa::{BinaryOp, Op, Storage, UnaryOp};

/// Both ends belong to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Default for Interval {
    fn default() -> Interval {
        Interval::ANY
    }
}

impl Interval {
    pub const ANY: Interval = Interval::new(i32::MIN as i64, i32::MAX as i64);
    pub const NOT_NEGATIVE: Interval = Interval::at_least(0);

    pub const fn new(low: i64, high: i64) -> Interval {
        Interval { low, high }
    }

    pub const fn at_least(low: i64) -> Interval {
        Interval::new(low, i32::MAX as i64)
    }

    pub const fn at_most(high: i64) -> Interval {
        Interval::new(i32::MIN as i64, high)
    }

    pub fn union(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Where they contradict each other the code never runs, and the first serves as well as any.
    pub fn intersection(self, other: Interval) -> Interval {
        let both = Interval::new(self.low.max(other.low), self.high.min(other.high));
        if both.low <= both.high { both } else { self }
    }

    /// None if the sum may wrap.
    pub fn plus(self, offset: i64) -> Option<Interval> {
        Interval::unwrapped(self.low + offset, self.high + offset)
    }

    fn unwrapped(low: i64, high: i64) -> Option<Interval> {
        (low >= Interval::ANY.low && high <= Interval::ANY.high).then_some(Interval::new(low, high))
    }

    fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// Of an `I32` result. Arguments of other types are given as `ANY`.
    pub fn of_result(op: &Op, args: &[Interval]) -> Interval {
        let found = match (op, args) {
            (Op::Compare(_) | Op::InstanceOf(_), _) => Some(Interval::new(0, 1)),
            (Op::ArrayLength(_), _) => Some(Interval::NOT_NEGATIVE),
            (Op::Get(place, _), _) => Interval::of_storage(place.storage()),
            (Op::Unary(UnaryOp::ToByte), _) => Interval::of_storage(Storage::I8),
            (Op::Unary(UnaryOp::ToShort), _) => Interval::of_storage(Storage::I16),
            (Op::Unary(UnaryOp::ToChar), _) => Interval::of_storage(Storage::U16),
            (Op::Unary(UnaryOp::BitCount | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros), _) => {
                Some(Interval::new(0, 32))
            }
            (Op::Unary(UnaryOp::Abs), &[x]) => Interval::unwrapped(0, x.high.max(-x.low)),
            (Op::Select, &[_, x, y]) => Some(x.union(y)),
            (&Op::Binary(op), &[x, y]) => Interval::of_binary(op, x, y),
            _ => None,
        };
        found.unwrap_or_default()
    }

    fn of_storage(storage: Storage) -> Option<Interval> {
        match storage {
            Storage::I8 => Some(Interval::new(i8::MIN.into(), i8::MAX.into())),
            Storage::I16 => Some(Interval::new(i16::MIN.into(), i16::MAX.into())),
            Storage::U16 => Some(Interval::new(0, u16::MAX.into())),
            _ => None,
        }
    }

    fn of_binary(op: BinaryOp, x: Interval, y: Interval) -> Option<Interval> {
        let count = y.constant().map(|count| count & 31);
        let (low, high) = match op {
            BinaryOp::Add => (x.low + y.low, x.high + y.high),
            BinaryOp::Sub => (x.low - y.high, x.high - y.low),
            BinaryOp::Mul => {
                let corners = [x.low * y.low, x.low * y.high, x.high * y.low, x.high * y.high];
                (corners.into_iter().min()?, corners.into_iter().max()?)
            }
            BinaryOp::Div if y.low > 0 => ((x.low / y.low).min(x.low / y.high), (x.high / y.low).max(x.high / y.high)),
            BinaryOp::Rem => {
                let largest = (y.high.max(-y.low) - 1).max(0);
                (x.low.clamp(-largest, 0), x.high.clamp(0, largest))
            }
            BinaryOp::And => (0, [x, y].into_iter().filter(|side| side.low >= 0).map(|side| side.high).min()?),
            BinaryOp::Or | BinaryOp::Xor if x.low >= 0 && y.low >= 0 => {
                (0, (x.high.max(y.high).unsigned_abs() + 1).next_power_of_two().cast_signed() - 1)
            }
            BinaryOp::Shl => (x.low << count?, x.high << count?),
            BinaryOp::UnsignedShr if x.low < 0 => (0, i64::from(u32::MAX) >> count?),
            BinaryOp::Shr | BinaryOp::UnsignedShr => {
                count.map_or((x.low.min(0), x.high.max(0)), |count| (x.low >> count, x.high >> count))
            }
            BinaryOp::Min => (x.low.min(y.low), x.high.min(y.high)),
            BinaryOp::Max => (x.low.max(y.low), x.high.max(y.high)),
            _ => return None,
        };
        Interval::unwrapped(low, high)
    }
}
