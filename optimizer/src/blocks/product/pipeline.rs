//! Keeps the next chunks on their way to shared memory while the threads compute from one. One barrier a chunk is
//! enough, and no one waits for memory.
//!
//! | | through registers | by asynchronous copies |
//! |---|---|---|
//! | an operand is | any arithmetic on loads | one element, as it lies in memory |
//! | cards | all | from sm_80 on |
//! | on their way | one chunk, which then fills the other of two buffers | a chunk for each buffer that is not being read |

use super::panels::Panels;
use super::shapes::Shape;
use crate::support::emit::Emit;
use ssa::{BinaryOp, Builder, Condition, Machine, Op, Value};

/// Its *state* is a position, the offset of the buffer that holds the chunk there, and any loads that are under way.
pub struct Pipeline<'a> {
    pub shape: &'a Shape,
    pub panels: &'a Panels<'a>,
    pub buffer_bytes: u32,
    /// The position of the last chunk.
    pub last: Value,
}

impl Pipeline<'_> {
    /// Where the chunk is fetched from that lies so many after the one at a position.
    pub fn staged(&self, code: &mut Builder, position: Value, later: u32) -> Value {
        let wanted = code.with(BinaryOp::Add, position, later * self.shape.chunk_trips());
        code.binary(BinaryOp::Min, wanted, self.last)
    }

    pub fn begin(&self, code: &mut Builder, position: Value) -> Vec<Value> {
        let zero = code.i32(0);
        if !self.shape.copies {
            let start = self.staged(code, position, 0);
            let fetched = self.panels.fetch(code, start);
            return self.fill(code, position, zero, &fetched);
        }
        for later in 0..self.shape.buffers {
            let buffer = code.i32((later * self.buffer_bytes) as i32);
            self.copy(code, position, later, buffer);
        }
        await_copies(code, self.shape.buffers - 1);
        vec![position, zero]
    }

    /// Goes on to the next chunk.
    pub fn step(&self, code: &mut Builder, state: &[Value]) -> Vec<Value> {
        let next = code.with(BinaryOp::Add, state[0], self.shape.chunk_trips());
        if !self.shape.copies {
            let other = code.with(BinaryOp::Xor, state[1], self.buffer_bytes);
            return self.fill(code, next, other, &state[2..]);
        }
        await_copies(code, self.shape.buffers - 2);
        self.copy(code, state[0], self.shape.buffers, state[1]);
        let (after, first) = (code.with(BinaryOp::Add, state[1], self.buffer_bytes), code.i32(0));
        let is_beyond = code.compare_with(Condition::Eq, after, self.shape.buffers * self.buffer_bytes);
        vec![next, code.select(is_beyond, first, after)]
    }

    /// Afterwards the buffers are free.
    pub fn end(&self, code: &mut Builder) {
        if self.shape.copies {
            await_copies(code, 0);
        }
    }

    /// The next loads start before the barrier, since ptxas would otherwise put them off until they are needed.
    fn fill(&self, code: &mut Builder, position: Value, buffer: Value, fetched: &[Value]) -> Vec<Value> {
        let [own, next] = [0, 1].map(|later| self.staged(code, position, later));
        self.panels.fill(code, own, fetched, buffer);
        let fetched = self.panels.fetch(code, next);
        code.barrier();
        [vec![position, buffer], fetched].concat()
    }

    fn copy(&self, code: &mut Builder, position: Value, later: u32, buffer: Value) {
        let start = self.staged(code, position, later);
        self.panels.copy(code, start, buffer);
        code.effect(Op::Machine(Machine::CommitCopies), &[]);
    }
}

/// Waits for all of the block's copies, but for those of the last so many chunks.
fn await_copies(code: &mut Builder, pending: u32) {
    code.effect(Op::Machine(Machine::AwaitCopies(pending as u8)), &[]);
    code.barrier();
}
