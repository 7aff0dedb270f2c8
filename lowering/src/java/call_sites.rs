//! Calls of the JDK that go elsewhere because of what the call site shows, which keeps much code out of most kernels.

use super::runtime;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{Dispatch, Function, Inst, Literal, MethodRef, Op, Value};

pub struct CallSites {
    source: Source,
    strings: FxHashMap<Value, String>,
}

impl CallSites {
    pub fn new(source: Source, function: &Function) -> CallSites {
        let insts = function.blocks.values().flat_map(|block| &block.insts);
        let strings = insts.filter_map(|inst| match &inst.op {
            Op::Literal(Literal::String(units)) => Some((inst.results[0], String::from_utf16(units).ok()?)),
            _ => None,
        });
        CallSites { source, strings: strings.collect() }
    }

    /// What to do instead of the call, with the same arguments.
    pub fn redirect(&self, method: MethodRef, call: &Inst) -> Option<Op> {
        let literal = |index: usize| self.strings.get(call.args.get(index)?);
        let runtime_call = |signature: &str| Op::Invoke(Dispatch::Static, runtime::method(signature));
        match (method.owner.as_str(), method.name.as_str()) {
            ("java/lang/String", "split") if is_one_character(literal(1)?) => {
                Some(runtime_call(&format!("jdk/Strings.split(Ljava/lang/String;{}", &method.descriptor[1..])))
            }
            ("java/lang/String", "format") if self.source == Source::Jdk && is_plain_format(literal(0)?) => {
                Some(runtime_call(&format!("jdk/Formats.message{}", method.descriptor)))
            }
            // The host prints in the end, so it does not matter what subclass `System.out` is of.
            ("java/io/PrintStream", _) if matches!(call.op, Op::Invoke(Dispatch::Virtual, _)) => {
                Some(Op::Invoke(Dispatch::Special, method))
            }
            _ => None,
        }
    }
}

/// Whether a regular expression matches just its last character, which is ASCII.
fn is_one_character(regex: &str) -> bool {
    match regex.as_bytes() {
        [only] => !br".$|()[{^?*+\".contains(only),
        [b'\\', escaped] => !escaped.is_ascii_alphanumeric(),
        _ => false,
    }
}

/// Whether a format has only `%s`, `%d` and `%X`, with no options.
fn is_plain_format(format: &str) -> bool {
    format.split('%').skip(1).all(|rest| rest.starts_with(['s', 'd', 'X']))
}
