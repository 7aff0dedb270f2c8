//! The code behind the host's `Field`, `Method` and `Constructor` objects, for the program's own classes.
//!
//! Every class is taken to have three *accessors*, virtual methods that compare such an object with each of its members
//! in turn. So the flow analysis finds the classes that need them as it does for any call. A constructor has no receiver,
//! so one function stands for those of all the classes that the program names as values, and a library's factory has one
//! for the classes that it names itself. What matches nothing, or would
//! throw for its arguments, is handed back. The device runtime's `Members` calls these.

use super::hierarchy::{Hierarchy, Linked, LinkedClass};
use super::runtime::{self, OBJECT, THROWABLE};
use crate::flow::OrderedSet;
use frontend_jvm::{Flags, Method, Source};
use ssa::{
    Access, BinaryOp, Block, Builder, Check, Condition, Constant, Dispatch, Function, Literal, MethodRef, Op, Place,
    Storage, Terminator, Type, TypeName, Value,
};
use std::sync::{Arc, LazyLock};

const GET: &str = "<get>";
const SET: &str = "<set>";
const INVOKE: &str = "<invoke>";
const CONSTRUCT: &str = "<construct>";

static NEW_INSTANCE: LazyLock<MethodRef> = LazyLock::new(|| {
    MethodRef::new("java/lang/reflect/Constructor", "newInstance", "([Ljava/lang/Object;)Ljava/lang/Object;")
});

/// The descriptor, name and box of each primitive type.
const PRIMITIVES: [(&str, &str, &str); 8] = [
    ("Z", "boolean", "java/lang/Boolean"),
    ("C", "char", "java/lang/Character"),
    ("B", "byte", "java/lang/Byte"),
    ("S", "short", "java/lang/Short"),
    ("I", "int", "java/lang/Integer"),
    ("J", "long", "java/lang/Long"),
    ("F", "float", "java/lang/Float"),
    ("D", "double", "java/lang/Double"),
];

/// No class file can declare a method with one of these names.
pub fn is_accessor(method: MethodRef) -> bool {
    [GET, SET, INVOKE, CONSTRUCT].contains(&method.name.as_str())
}

pub fn flags(accessor: MethodRef) -> Flags {
    if accessor.name == CONSTRUCT { Flags(0x8) } else { Flags::default() }
}

/// What a library's class calls in place of a method, if that is `newInstance` and it names classes of the library.
pub fn redirect(hierarchy: &Hierarchy, caller: TypeName, method: MethodRef) -> Option<MethodRef> {
    (method == *NEW_INSTANCE && !products(hierarchy, caller).is_empty()).then(|| {
        MethodRef::new(caller.as_str(), CONSTRUCT, "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;")
    })
}

/// `Object`'s accessors have no members.
pub fn select(hierarchy: &Hierarchy, receiver: TypeName, accessor: MethodRef) -> MethodRef {
    let is_own = hierarchy.class(receiver).is_ok_and(|class| class.source == Source::Input && class.lambda.is_none());
    MethodRef { owner: if is_own { receiver } else { *OBJECT }, ..accessor }
}

/// Its parameters are the receiver, for which [`CONSTRUCT`] has none, the reflective object and, but for [`GET`], the value or the arguments.
pub fn accessor(hierarchy: &Hierarchy, method: MethodRef) -> Linked<Function> {
    let has_receiver = method.name != CONSTRUCT;
    let params = vec![Type::Ref; usize::from(has_receiver) + method.parameter_descriptors().count()];
    let mut function = Function::new(method.to_string().as_str().into(), &params, &[Type::Ref]);
    let (entry, mut params) = (function.entry(), function.params().to_vec());
    let receiver = has_receiver.then(|| params.remove(0));
    let mut out = Cases { builder: Builder::at_end_of(&mut function, entry), receiver, params, next: entry };
    let class = hierarchy.class(method.owner)?;
    let own_classes = || class.chain().filter(|class| class.source == Source::Input);
    match method.name.as_str() {
        CONSTRUCT if method.owner != *OBJECT => {
            // The factory could not load its literal if it had no access to the class.
            products(hierarchy, method.owner).iter().for_each(|class| out.constructors(class, Flags::is_public));
            let other = out.builder.value(Op::Invoke(Dispatch::Virtual, *NEW_INSTANCE), &out.params, Type::Ref);
            out.end(Some(other), "Ljava/lang/Object;");
            return Ok(function);
        }
        CONSTRUCT => {
            let classes = named_as_values(hierarchy).into_iter().filter_map(|class| hierarchy.class(class).ok());
            classes.filter(|class| class.is_concrete()).for_each(|class| out.constructors(&class, |_| true));
        }
        INVOKE => own_classes().for_each(|class| out.methods(hierarchy, &class.methods)),
        name => own_classes().for_each(|class| out.fields(class, name == SET)),
    }
    let refusal = if method.name == CONSTRUCT { "otherConstructor" } else { "otherMember" };
    out.builder.effect(Op::Invoke(Dispatch::Static, runtime::method(&format!("jdk/Members.{refusal}()V"))), &[]);
    Ok(function)
}

/// The public classes of libraries that a class names as values.
fn products(hierarchy: &Hierarchy, factory: TypeName) -> Vec<Arc<LinkedClass>> {
    let named = OrderedSet::from_iter(hierarchy.path.classes_as_values(factory).unwrap_or_default());
    let classes = named.into_iter().filter(|&class| class != factory).filter_map(|class| hierarchy.class(class).ok());
    classes.filter(|class| class.source == Source::Library && class.flags.is_public() && class.is_concrete()).collect()
}

/// With the classes in their fields, which a library that binds them makes too. A class that names itself wants a logger.
fn named_as_values(hierarchy: &Hierarchy) -> OrderedSet<TypeName> {
    let path = hierarchy.path;
    let is_own = |class: &TypeName| hierarchy.source(*class) == Some(Source::Input);
    let named_by = |class| path.classes_as_values(class).unwrap_or_default().into_iter().filter(move |&it| it != class);
    let mut found: OrderedSet<_> = path.input_classes().into_iter().flat_map(named_by).filter(is_own).collect();
    let mut next = 0;
    while let Some(&class) = found.get_index(next) {
        found.extend(path.classes_of_fields(class).unwrap_or_default().into_iter().filter(is_own));
        found.extend(hierarchy.class(class).ok().and_then(|class| class.superclass).filter(is_own));
        next += 1;
    }
    found.retain(|&class| !hierarchy.is_subtype(class, TypeName::new("java/lang/Enum")));
    found
}

/// Emits one case after another. Each returns, or goes on to the next.
struct Cases<'f> {
    builder: Builder<'f>,
    receiver: Option<Value>,
    /// The reflective object, and the value or the arguments.
    params: Vec<Value>,
    next: Block,
}

impl Cases<'_> {
    fn fields(&mut self, class: &LinkedClass, stores: bool) {
        let is_plain = |flags: Flags| !flags.is_static() && !flags.is_volatile();
        for field in class.fields.iter().filter(|f| is_plain(f.flags) && !(stores && f.flags.is_final())) {
            let (field, mut args) = (field.reference, Vec::from_iter(self.receiver));
            let (place, ty) = (Place::Field(field), field.descriptor.as_str());
            self.begin("isField", class.name, field.name.as_str());
            if stores {
                args.push(self.unboxed(self.params[1], ty));
                self.builder.effect(Op::Put(place, Access::default()), &args);
                self.end(None, "V");
            } else {
                let value = self.builder.value(Op::Get(place, Access::default()), &args, value_type(ty));
                self.end(Some(value), ty);
            }
        }
    }

    /// Only those that call no other, as getters and setters: any more would compile the whole program into the kernel.
    fn methods(&mut self, hierarchy: &Hierarchy, methods: &[Method]) {
        let calls = |function: Function| {
            function.blocks.values().flat_map(|block| &block.insts).any(|inst| matches!(inst.op, Op::Invoke(..)))
        };
        for method in methods.iter().filter(|method| !method.flags.is_static()).map(|method| method.reference) {
            if method.name != "<init>" && hierarchy.path.body(method).is_ok_and(|function| !calls(function)) {
                let (name, result) = (method.name, type_name(method.result_descriptor()));
                self.begin("isMethod", method.owner, &format!("{name};{result};{}", parameter_names(method)));
                let args = [Vec::from_iter(self.receiver), self.arguments(method)].concat();
                let result = self.call(Dispatch::Virtual, method, &args);
                self.end(result, method.result_descriptor());
            }
        }
    }

    fn constructors(&mut self, class: &LinkedClass, is_wanted: fn(Flags) -> bool) {
        let wanted = class.methods.iter().filter(|method| is_wanted(method.flags));
        for method in wanted.map(|method| method.reference).filter(|method| method.name == "<init>") {
            self.begin("isConstructor", class.name, &parameter_names(method));
            let args = self.arguments(method);
            let object = self.builder.value(Op::New(class.name), &[], Type::Ref);
            self.call(Dispatch::Special, method, &[vec![object], args].concat());
            self.end(Some(object), &class.name.descriptor());
        }
    }

    /// What the method throws is wrapped.
    fn call(&mut self, dispatch: Dispatch, method: MethodRef, args: &[Value]) -> Option<Value> {
        let builder = &mut self.builder;
        let [attempt, normal, handler] = [(); 3].map(|()| builder.function.add_block(&[]));
        builder.jump(attempt, &[]);
        builder.block = handler;
        let thrown = builder.value(Op::Caught, &[], Type::Ref);
        builder.effect(
            Op::Invoke(Dispatch::Static, runtime::method("jdk/Members.wrap(Ljava/lang/Throwable;)V")),
            &[thrown],
        );
        builder.block = attempt;
        let result = builder.emit(Op::Invoke(dispatch, method), args, method.result_type().as_slice()).first().copied();
        builder.terminate(Terminator::Try {
            normal: normal.into(),
            handler: handler.into(),
            catches: [*THROWABLE].into(),
        });
        builder.block = normal;
        result
    }

    fn begin(&mut self, test: &str, owner: TypeName, text: &str) {
        self.next = self.builder.function.add_block(&[]);
        let owner = self.builder.value(Op::Literal(Literal::Class(owner)), &[], Type::Ref);
        let text = self.builder.value(Op::Literal(Literal::String(text.encode_utf16().collect())), &[], Type::Ref);
        let test = format!("jdk/Members.{test}(Ljava/lang/Object;Ljava/lang/Class;Ljava/lang/String;)Z");
        let call = Op::Invoke(Dispatch::Static, runtime::method(&test));
        let matches = self.builder.value(call, &[self.params[0], owner, text], Type::I32);
        self.require(matches);
    }

    fn require(&mut self, condition: Value) {
        let holds = self.builder.function.add_block(&[]);
        self.builder.branch(condition, holds, self.next);
        self.builder.block = holds;
    }

    fn end(&mut self, result: Option<Value>, descriptor: &str) {
        let mut result = result.unwrap_or_else(|| self.builder.constant(Constant::Null));
        if let Some((_, _, class)) = primitive(descriptor) {
            let value_of = MethodRef::new(class, "valueOf", &format!("({descriptor})L{class};"));
            result = self.builder.value(Op::Invoke(Dispatch::Static, value_of), &[result], Type::Ref);
        }
        self.builder.terminate(Terminator::Return([result].into_iter().collect()));
        self.builder.block = self.next;
    }

    fn arguments(&mut self, method: MethodRef) -> Vec<Value> {
        let count = Op::Invoke(Dispatch::Static, runtime::method("jdk/Members.count([Ljava/lang/Object;)I"));
        let given = self.builder.value(count, &[self.params[1]], Type::I32);
        let wanted = self.builder.i32(method.parameter_descriptors().count() as i32);
        let fits = self.builder.compare(Condition::Eq, given, wanted);
        self.require(fits);
        let argument = |(index, descriptor)| {
            let (index, element) = (self.builder.i32(index), Op::Get(Place::Element(Storage::Ref), Access::default()));
            let argument = self.builder.value(element, &[self.params[1], index], Type::Ref);
            self.unboxed(argument, descriptor)
        };
        (0..).zip(method.parameter_descriptors()).map(argument).collect()
    }

    fn unboxed(&mut self, object: Value, descriptor: &str) -> Value {
        let primitive = primitive(descriptor);
        let ty = primitive.map(|(_, _, class)| TypeName::new(class)).or(TypeName::of_descriptor(descriptor));
        let ty = ty.expect("no field or parameter is void");
        let mut fits = self.builder.value(Op::InstanceOf(ty), &[object], Type::I32);
        if primitive.is_none() {
            let null = self.builder.constant(Constant::Null);
            let is_null = self.builder.compare(Condition::Eq, object, null);
            fits = self.builder.binary(BinaryOp::Or, fits, is_null);
        }
        self.require(fits);
        let object = self.builder.value(Op::Check(Check::Cast(ty)), &[object], Type::Ref);
        let Some((_, name, class)) = primitive else { return object };
        let getter = MethodRef::new(class, &format!("{name}Value"), &format!("(){descriptor}"));
        self.builder.value(Op::Invoke(Dispatch::Virtual, getter), &[object], value_type(descriptor))
    }
}

fn primitive(descriptor: &str) -> Option<(&'static str, &'static str, &'static str)> {
    PRIMITIVES.into_iter().find(|(primitive, ..)| *primitive == descriptor)
}

fn value_type(descriptor: &str) -> Type {
    Storage::of_descriptor(descriptor).value_type()
}

/// As `Class.getName`.
fn type_name(descriptor: &str) -> String {
    let class = TypeName::of_descriptor(descriptor).map(TypeName::binary_name);
    class.unwrap_or_else(|| primitive(descriptor).map_or("void", |(_, name, _)| name).to_owned())
}

fn parameter_names(method: MethodRef) -> String {
    method.parameter_descriptors().map(|descriptor| type_name(descriptor) + ";").collect()
}
