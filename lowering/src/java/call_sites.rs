//! Calls that go elsewhere because of what the call site shows, which keeps much code out of most kernels.

use super::bodies::class_initializer;
use super::hierarchy::Hierarchy;
use super::runtime;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{Constant, Dispatch, FieldRef, Function, Inst, Literal, MethodRef, Op, Place, TypeName, Value};

const IMAGES: &str = "java/awt/image";

pub struct CallSites {
    source: Source,
    strings: FxHashMap<Value, String>,
    statics: FxHashMap<Value, FieldRef>,
}

impl CallSites {
    pub fn new(source: Source, function: &Function) -> CallSites {
        let insts = || function.blocks.values().flat_map(|block| &block.insts);
        let strings = insts().filter_map(|inst| match &inst.op {
            Op::Literal(Literal::String(units)) => Some((inst.results[0], String::from_utf16(units).ok()?)),
            _ => None,
        });
        let statics = insts().filter_map(|inst| match inst.op {
            Op::Get(Place::Static(field), _) => Some((inst.results[0], field)),
            _ => None,
        });
        CallSites { source, strings: strings.collect(), statics: statics.collect() }
    }

    /// Before Java 5, `X.class` was a call of `Class.forName`, or of a helper `class$`, kept in a field `class$..`.
    pub fn old_class_literal(&self, hierarchy: &Hierarchy, caller: TypeName, call: &Inst) -> Option<TypeName> {
        let Op::Invoke(Dispatch::Static, method) = call.op else { return None };
        let is_lookup = method.descriptor == "(Ljava/lang/String;)Ljava/lang/Class;"
            && (method.name == "class$" || method.owner == *runtime::CLASS && method.name == "forName");
        let name = self.strings.get(call.args.first()?).filter(|name| is_lookup && !name.starts_with('['))?;
        let caller = hierarchy.class(caller).ok()?;
        let class = hierarchy.class(TypeName::new(&name.replace('.', "/"))).ok()?;
        // The call also runs static initialisers, which must make no difference here.
        let needs_no_initialiser = class.chain().all(|each| {
            each.source == Source::Jdk
                || caller.chain().any(|running| running.name == each.name)
                || each.declared(class_initializer(each.name)).is_none()
        });
        let is_old = method.name == "class$" || caller.fields.iter().any(|f| f.reference.name.starts_with("class$"));
        (is_old && needs_no_initialiser).then_some(class.name)
    }

    /// What to do instead of the call, with the same arguments.
    pub fn redirect(&self, caller: TypeName, method: MethodRef, call: &Inst) -> Option<Op> {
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
            ("java/nio/charset/Charset", name @ ("newDecoder" | "newEncoder")) => {
                let name = if caller == *runtime::STRING { "otherCoder" } else { name };
                Some(runtime_call(&format!("jdk/Charsets.{name}(Ljava/lang/Object;)Ljava/lang/Object;")))
            }
            ("jdk/internal/util/Preconditions", "checkIndex") if method.descriptor.starts_with("(II") => {
                let formatter = self.statics.get(call.args.get(2)?)?;
                let name = match (formatter.owner.package(), formatter.name.as_str()) {
                    ("java/nio", "IOOBE_FORMATTER") => "checkBufferIndex",
                    ("java/lang/invoke", "OOBEF" | "AIOOBE_SUPPLIER") => "checkViewIndex",
                    _ => return None,
                };
                Some(runtime_call(&format!("jdk/Bounds.{name}(IILjava/lang/Object;)I")))
            }
            // Only the program, and `concat`, ask through an interface, and they learn the truth.
            (owner, "isParallel") if owner.starts_with("java/util/stream/") && !owner.ends_with("Stream") => {
                Some(runtime_call("jdk/Streams.runsInParallel(Ljava/lang/Object;)Z"))
            }
            ("java/util/Arrays", "parallelSort") => {
                let descriptor = method.descriptor.replace("Comparable;", "Object;");
                Some(Op::Invoke(Dispatch::Static, MethodRef::new("java/util/Arrays", "sort", &descriptor)))
            }
            ("java/lang/Class", "getClassLoader") if caller.package() == IMAGES => {
                Some(runtime_call("jdk/Classes.loaderOfImagePart(Ljava/lang/Class;)Ljava/lang/Object;"))
            }
            // The JDK's other actions read properties and files.
            ("java/security/AccessController", "doPrivileged")
                if (self.source != Source::Jdk || caller.package() == IMAGES)
                    && method.descriptor == "(Ljava/security/PrivilegedAction;)Ljava/lang/Object;" =>
            {
                Some(runtime_call(&format!("jdk/Classes.run{}", method.descriptor)))
            }
            // It is a `ClassValue`, which only spares Scala from making an equal tag again.
            ("scala/reflect/ClassTag$cache$", "get") => {
                Some(Op::Invoke(Dispatch::Virtual, MethodRef { name: "computeValue".into(), ..method }))
            }
            // Buffered streams go on to ask whether the thread is a virtual one.
            ("jdk/internal/misc/VM", "isBooted") if caller.package() == "java/io" => Some(Op::Const(Constant::I32(0))),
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
