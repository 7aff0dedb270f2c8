//! `Thread.currentThread()` where the code only asks the thread something or compares it, as caches do.
//!
//! A device has no `Thread` objects. If no other use is made of the result, the questions go to the device runtime's
//! `OwnThread`, and the object is never needed. It differs from any that comes from elsewhere, since an index that gets
//! hold of its own in another way has been handed back.

use super::runtime;
use ssa::{Check, Condition, Constant, Dispatch, Function, Inst, MethodRef, Op, Value};

pub fn answer_questions(function: &mut Function) {
    let is_current_thread = |inst: &&Inst| matches!(inst.op, Op::Invoke(_, method) if method.owner.as_str() == "java/lang/Thread" && method.name == "currentThread");
    let insts = function.blocks.values().flat_map(|block| &block.insts);
    let mut threads: Vec<Value> = insts.filter(is_current_thread).map(|inst| inst.results[0]).collect();
    threads.retain(|&thread| is_only_asked(function, thread));
    for &thread in &threads {
        for block in function.blocks.values_mut() {
            block.insts.retain(|inst| !(inst.op == Op::Check(Check::NotNull) && inst.args[0] == thread));
            for inst in &mut block.insts {
                if inst.results.contains(&thread) {
                    inst.op = Op::Const(Constant::Null);
                } else if let Some(answer) = answer(inst).filter(|_| inst.args[0] == thread) {
                    inst.op = Op::Invoke(Dispatch::Static, answer);
                    inst.args.clear();
                } else if let Op::Compare(condition) = inst.op
                    && inst.args.contains(&thread)
                {
                    let are_same = inst.args.iter().all(|arg| threads.contains(arg));
                    inst.op = Op::Const(Constant::I32((are_same == (condition == Condition::Eq)).into()));
                    inst.args.clear();
                }
            }
        }
    }
}

fn is_only_asked(function: &Function, thread: Value) -> bool {
    function.blocks.values().all(|block| {
        let passed = block.terminator.edges().flat_map(|edge| &edge.args);
        let mut uses = block.insts.iter().filter(|inst| inst.args.contains(&thread));
        uses.all(|inst| matches!(inst.op, Op::Check(Check::NotNull) | Op::Compare(_)) || answer(inst).is_some())
            && !block.terminator.operands().iter().chain(passed).any(|&value| value == thread)
    })
}

fn answer(question: &Inst) -> Option<MethodRef> {
    let Op::Invoke(Dispatch::Virtual, method) = question.op else { return None };
    Some(runtime::method(match (method.name.as_str(), method.descriptor.as_str()) {
        ("getId" | "threadId", "()J") => "jdk/OwnThread.id()J",
        ("hashCode", "()I") => "jdk/OwnThread.hash()I",
        ("isInterrupted" | "isVirtual", "()Z") => "jdk/OwnThread.no()Z",
        _ => return None,
    }))
}
