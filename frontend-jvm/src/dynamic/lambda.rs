//! `LambdaMetafactory`: a class for each distinct lambda or method reference of a holder, and its methods' code.

use super::Site;
use super::conversions::{cast, convert};
use crate::declarations::{declared_method, method_ref};
use crate::emitter::{Emitter, empty_function, parameter_types};
use crate::{Class, Field, Flags, Lambda, LambdaSite, Method, Source};
use class_file::{ClassFile, Constant, Dynamic, Error, Instruction};
use rustc_hash::FxHashMap;
use ssa::{Dispatch, FieldRef, Function, MethodRef, Name, Op, Terminator, TypeName, Value, Values};
use std::sync::Arc;

pub(super) const FACTORY: &str = "java/lang/invoke/LambdaMetafactory";
/// Between the holder's name and a number. As in a hidden class's name, the dot keeps it apart from every real one.
const INFIX: &str = "$$Lambda.";
/// The method in which a compiler repeats the site of each serializable lambda.
const DESERIALIZER: &str = "$deserializeLambda$";

/// The flags of `altMetafactory`.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// The reference kinds of methods (JVMS 5.4.3.5).
const INVOKE_VIRTUAL: u8 = 5;
const INVOKE_STATIC: u8 = 6;
const NEW_INVOKE_SPECIAL: u8 = 8;
const INVOKE_INTERFACE: u8 = 9;

const PUBLIC: Flags = Flags(0x1);
const PRIVATE_FINAL: Flags = Flags(0x12);
const FINAL_SYNTHETIC: Flags = Flags(0x1010);

/// The holder and the number in the name of a lambda's class.
pub(crate) fn split_name(name: TypeName) -> Option<(TypeName, usize)> {
    let (holder, number) = name.as_str().rsplit_once(INFIX)?;
    Some((TypeName::new(holder), number.parse().ok()?))
}

/// Those of one holder.
#[derive(Default)]
pub(crate) struct Lambdas {
    /// By number.
    pub classes: Vec<Arc<Class>>,
    /// The keys have no sites.
    numbers: FxHashMap<Lambda, usize>,
}

impl Lambdas {
    pub fn of(holder: &ClassFile, source: Source) -> Result<Lambdas, Error> {
        if !holder.has_bootstraps() {
            return Ok(Lambdas::default());
        }
        let file = holder.source_file()?.map(Name::from);
        let (mut lambdas, mut numbers) = (Vec::<Lambda>::new(), FxHashMap::default());
        let (deserializers, others): (Vec<_>, Vec<_>) =
            holder.methods.iter().partition(|each| each.name == DESERIALIZER);
        for declaration in others.into_iter().chain(deserializers) {
            let Some(code) = holder.code(declaration)? else { continue };
            let method = declared_method(holder, declaration);
            for (instruction, line) in code.instructions.iter().zip(&code.lines) {
                let Instruction::InvokeDynamic(dynamic) = instruction else { continue };
                let Some(lambda) = parse(method.owner, dynamic) else { continue };
                let number = *numbers.entry(lambda).or_insert_with_key(|lambda| {
                    lambdas.push(lambda.clone());
                    lambdas.len() - 1
                });
                let sites = &mut lambdas[number].sites;
                if sites.is_empty() || method.name != DESERIALIZER {
                    sites.push(LambdaSite { method, file, line: line.map(u32::from) });
                }
            }
        }
        let classes = lambdas.into_iter().enumerate().map(|(number, lambda)| Arc::new(class(lambda, number, source)));
        Ok(Lambdas { classes: classes.collect(), numbers })
    }
}

/// None unless it is a well-formed call of the metafactory.
fn parse(holder: TypeName, dynamic: &Dynamic) -> Option<Lambda> {
    use Constant::{Int, MethodHandle, MethodType};
    let [MethodType(erased), MethodHandle(target), MethodType(instantiated), rest @ ..] = &dynamic.arguments[..] else {
        return None;
    };
    let (flags, mut rest) = match (dynamic.bootstrap.member.owner, dynamic.bootstrap.member.name, rest) {
        (FACTORY, "metafactory", []) => (0, rest),
        (FACTORY, "altMetafactory", [Int(flags), rest @ ..]) => (*flags, rest),
        _ => return None,
    };
    let mut counted = |flag: i32| {
        if flags & flag == 0 {
            return Some(&[][..]);
        }
        let Some(&Int(count)) = rest.split_off_first() else { return None };
        rest.split_off(..usize::try_from(count).ok()?)
    };
    let markers = counted(MARKERS)?.iter().map(|marker| match *marker {
        Constant::Class(name) => Some(TypeName::new(name)),
        _ => None,
    });
    let bridges = counted(BRIDGES)?.iter().map(|bridge| match *bridge {
        MethodType(descriptor) => Some(Name::from(descriptor)),
        _ => None,
    });
    let lambda = Lambda {
        holder,
        factory: dynamic.descriptor.into(),
        method_name: dynamic.name.into(),
        erased_descriptor: (*erased).into(),
        instantiated_descriptor: (*instantiated).into(),
        target_kind: target.kind,
        target: method_ref(target.member),
        serializable: flags & SERIALIZABLE != 0,
        marker_interfaces: markers.collect::<Option<_>>()?,
        bridge_descriptors: bridges.collect::<Option<_>>()?,
        sites: Vec::new(),
    };
    (target.kind >= INVOKE_VIRTUAL && lambda.interface().is_some()).then_some(lambda)
}

impl Lambda {
    /// A descriptor as something whose parameters and result can be asked for.
    fn signature(&self, descriptor: Name) -> MethodRef {
        MethodRef { owner: self.holder, name: self.method_name, descriptor }
    }

    fn interface(&self) -> Option<TypeName> {
        TypeName::of_descriptor(self.signature(self.factory).result_descriptor()).filter(|ty| !ty.is_array())
    }

    fn captures(&self, class: TypeName) -> impl Iterator<Item = FieldRef> {
        let descriptors = self.signature(self.factory).parameter_descriptors();
        (1..).zip(descriptors).map(move |(number, ty)| FieldRef::new(class.as_str(), &format!("arg${number}"), ty))
    }
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut seen, item| {
        if !seen.contains(&item) {
            seen.push(item);
        }
        seen
    })
}

fn class(lambda: Lambda, number: usize, source: Source) -> Class {
    let name = TypeName::new(&format!("{}{INFIX}{number}", lambda.holder));
    let serializable = lambda.serializable.then(|| TypeName::new("java/io/Serializable"));
    let interfaces = lambda.interface().into_iter().chain(lambda.marker_interfaces.iter().copied()).chain(serializable);
    let descriptors = std::iter::once(lambda.erased_descriptor).chain(lambda.bridge_descriptors.iter().copied());
    let method = |descriptor| {
        let reference = MethodRef { owner: name, name: lambda.method_name, descriptor };
        Method { reference, flags: PUBLIC, annotations: Vec::new() }
    };
    Class {
        name,
        source,
        flags: FINAL_SYNTHETIC,
        superclass: Some(TypeName::new("java/lang/Object")),
        interfaces: distinct(interfaces),
        permitted_subclasses: Vec::new(),
        enclosing_class: None,
        fields: lambda.captures(name).map(|reference| Field { reference, flags: PRIVATE_FINAL }).collect(),
        methods: distinct(descriptors).into_iter().map(method).collect(),
        annotations: Vec::new(),
        lambda: Some(lambda),
    }
}

pub(super) fn instantiate(out: &mut Emitter, site: &Site) -> Option<Value> {
    let Lambdas { classes, numbers } = site.holder.lambdas;
    let class = &classes[*numbers.get(&parse(site.signature.owner, site.dynamic)?)?];
    let object = out.object(Op::New(class.name), &[]);
    for (field, &capture) in class.fields.iter().zip(site.args) {
        out.put_field(object, field.reference, capture);
    }
    Some(object)
}

/// The interface's method or a bridge. It has no position, as the JVM hides these frames from stack traces.
pub(crate) fn body(lambda: &Lambda, method: MethodRef) -> Result<Function, Error> {
    let mut function = empty_function(method, true);
    let misfit = || Error::Invalid(format!("the lambda for {} does not fit its interface", lambda.target));
    forward(&mut Emitter::at_entry(&mut function), lambda, method).ok_or_else(misfit)?;
    Ok(function)
}

fn forward(out: &mut Emitter, lambda: &Lambda, method: MethodRef) -> Option<()> {
    let (target, constructs) = (lambda.target, lambda.target_kind == NEW_INVOKE_SPECIAL);
    let dispatch = match lambda.target_kind {
        INVOKE_VIRTUAL => Dispatch::Virtual,
        INVOKE_STATIC => Dispatch::Static,
        INVOKE_INTERFACE => Dispatch::Interface,
        _ => Dispatch::Special,
    };
    let owner = target.owner.descriptor();
    let receiver = (dispatch != Dispatch::Static && !constructs).then_some(owner.as_str());
    let wanted: Vec<&str> = receiver.into_iter().chain(target.parameter_descriptors().map(|ty| ty as &str)).collect();

    let mut args = arguments(out, lambda, method, &wanted)?;
    if constructs && !target.owner.is_array() {
        args.insert(0, out.object(Op::New(target.owner), &[]));
    }
    if !args.iter().map(|&arg| out.type_of(arg)).eq(parameter_types(target, dispatch != Dispatch::Static)) {
        return None;
    }
    let returned = out.invoke(dispatch, target, &args);
    let (result, from) =
        if constructs { (Some(args[0]), owner.as_str()) } else { (returned, target.result_descriptor()) };

    let (mut results, to) = (Values::new(), method.result_descriptor());
    if to != "V" {
        let result = cast(out, result?, from, to);
        results.push(convert(out, result, from, to));
    }
    out.terminate(Terminator::Return(results));
    Some(())
}

/// The captures, and then the method's own parameters as the `wanted` types.
fn arguments(out: &mut Emitter, lambda: &Lambda, method: MethodRef, wanted: &[&str]) -> Option<Vec<Value>> {
    let params = out.function.params().to_vec();
    let (this, params) = (params[0], &params[1..]);
    out.never_null.insert(this);
    let mut args: Vec<Value> = lambda.captures(method.owner).map(|field| out.get_field(this, field)).collect();
    let instantiated: Vec<_> = lambda.signature(lambda.instantiated_descriptor).parameter_descriptors().collect();
    if instantiated.len() != params.len() || wanted.len() != args.len() + params.len() {
        return None;
    }
    for ((&param, erased), instantiated) in params.iter().zip(method.parameter_descriptors()).zip(instantiated) {
        let both_are_references = [erased, instantiated].iter().all(|ty| TypeName::of_descriptor(ty).is_some());
        // The metafactory makes sure that a reference of the instantiated type needs no second cast.
        let value = cast(out, param, erased, instantiated);
        args.push(convert(out, value, if both_are_references { instantiated } else { erased }, wanted[args.len()]));
    }
    Some(args)
}
