//! Turns the calls that build a stream into stages, and the program's functions into parts.

use super::forms::{Form, Part, part_fields};
use super::fused;
use super::origins::{Context, Found, Origin, Origins, Term};
use crate::flow::OrderedSet;
use rustc_hash::FxHashMap;
use ssa::{MethodRef, TypeName, Value};

/// Each with the word for its elements in the names of stages.
pub const STREAMS: [(&str, &str); 4] = [
    ("java/util/stream/Stream", "Object"),
    ("java/util/stream/IntStream", "Int"),
    ("java/util/stream/LongStream", "Long"),
    ("java/util/stream/DoubleStream", "Double"),
];

/// The parts that one field may hold. None if it is open, and empty if it is null.
pub type Choice = Option<Vec<u32>>;

/// A call that begins or continues a stream.
pub type Call = (Context, Value);

pub fn element_word(stream: TypeName) -> Option<&'static str> {
    STREAMS.iter().find(|(name, _)| *name == stream.as_str()).map(|(_, word)| *word)
}

fn result_word(method: MethodRef) -> Option<&'static str> {
    TypeName::of_descriptor(method.result_descriptor()).and_then(element_word)
}

pub fn is_of_device(method: MethodRef) -> bool {
    method.owner.as_str() == "dev/sassafras/Device" && ["stream", "range", "sort"].contains(&method.name.as_str())
}

pub fn returns_stream(method: MethodRef) -> bool {
    result_word(method).is_some()
}

pub fn gives_its_receiver(method: MethodRef) -> bool {
    method.owner.package() == "java/util/stream"
        && ["sequential", "parallel", "unordered", "onClose"].contains(&method.name.as_str())
}

/// For a call that is not static. `gather` gives one of the JDK's own streams.
pub fn builds_stream(method: MethodRef) -> bool {
    let continues =
        element_word(method.owner).is_some() && !method.name.starts_with("mapMulti") && method.name != "gather";
    returns_stream(method) && (continues || is_of_device(method))
}

/// The stage of an array with this descriptor, such as `[I`.
pub fn array_source(descriptor: &str) -> Option<&'static str> {
    let sources = [
        ("[I", "Sources$IntArray"),
        ("[J", "Sources$LongArray"),
        ("[F", "Sources$FloatArray"),
        ("[D", "Sources$DoubleArray"),
    ];
    sources.iter().find(|(array, _)| *array == descriptor).map(|(_, source)| *source)
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Origin(Origin),
    Built(Part),
}

/// All parts that have been found so far, by their numbers.
pub struct Chains<'a> {
    pub origins: Origins<'a>,
    parts: Vec<Part>,
    numbers: FxHashMap<Key, u32>,
}

impl<'a> Chains<'a> {
    pub fn new(origins: Origins<'a>) -> Chains<'a> {
        Chains { origins, parts: Vec::new(), numbers: FxHashMap::default() }
    }

    pub fn form(&self, kernel: u32) -> Form {
        Form::from_root(&self.parts, kernel)
    }

    /// An object of one of our classes, with its first part fields. The others are null.
    pub fn part(&mut self, name: &str, fields: &[Choice]) -> u32 {
        let part = self.fill(fused(name), fields);
        let (number, is_new) = self.number(Key::Built(part.clone()), part.class);
        if is_new {
            self.parts[number as usize] = part;
        }
        number
    }

    pub fn one(&mut self, name: &str, fields: &[Choice]) -> Choice {
        Some(vec![self.part(name, fields)])
    }

    pub fn function(&mut self, term: Term) -> Choice {
        let found = self.origins.of(term);
        self.choice(&found)
    }

    pub fn choice(&mut self, found: &Found) -> Choice {
        let objects: Vec<_> = found.origins.iter().filter_map(|&origin| Some((origin, origin.class()?))).collect();
        (!found.is_open).then(|| objects.into_iter().map(|(origin, class)| self.object(origin, class)).collect())
    }

    /// The calls that may have given a device's stream of this type.
    pub fn calls(&mut self, stream: Term, ty: TypeName) -> Vec<Call> {
        let mut calls = self.any_calls(stream, ty);
        calls.retain(|&call| {
            self.earlier(vec![call]).into_iter().any(|(context, value)| {
                self.origins.call(context, value).is_some_and(|(method, _)| is_of_device(method))
            })
        });
        calls
    }

    /// Whether the stream can be followed all the way back to a device, with no guess at what has escaped.
    pub fn comes_from_device(&mut self, stream: Term) -> bool {
        let mut streams = OrderedSet::from_iter([stream]);
        let mut next = 0;
        while let Some(&stream) = streams.get_index(next) {
            for origin in self.origins.of(stream).origins {
                let Origin::Stream(context, value) = origin else { continue };
                match self.origins.call(context, value) {
                    Some((method, _)) if is_of_device(method) => return true,
                    Some((_, args)) => _ = streams.insert(args[0]),
                    None => {}
                }
            }
            next += 1;
        }
        false
    }

    /// These calls, and all that may have built their receivers in turn.
    pub fn earlier(&mut self, calls: Vec<Call>) -> OrderedSet<Call> {
        let mut all = OrderedSet::from_iter(calls);
        let mut next = 0;
        while let Some(&(context, value)) = all.get_index(next) {
            if let Some((method, args)) = self.origins.call(context, value).filter(|(method, _)| !is_of_device(*method))
            {
                all.extend(self.any_calls(args[0], method.owner));
            }
            next += 1;
        }
        all
    }

    /// The last stages of the streams that these calls give.
    pub fn stages(&mut self, calls: &[Call]) -> Vec<u32> {
        Vec::from_iter(OrderedSet::from_iter(calls.iter().filter_map(|&call| self.stage(call))))
    }

    /// The class of the stage that a call of a stream's method adds, if there is one.
    pub fn stage_name(&self, method: MethodRef) -> Option<String> {
        let (first, rest) = method.name.split_at(1);
        let name = format!("{}Stages${}{rest}", element_word(method.owner)?, first.to_uppercase());
        self.origins.hierarchy.class(fused(&name)).is_ok().then_some(name)
    }

    /// Whether some row of stages that ends in one of these has only stages that pass the first test, back to one that
    /// passes the second.
    pub fn leads_to(&self, last: &[u32], is_passed: impl Fn(&str) -> bool, is_sought: impl Fn(&str) -> bool) -> bool {
        let mut stages = OrderedSet::from_iter(last.iter().copied());
        let mut next = 0;
        while let Some(part) = stages.get_index(next).map(|&stage| &self.parts[stage as usize]) {
            let name = part.class.as_str().rsplit('/').next().unwrap_or_default();
            if is_sought(name) {
                return true;
            } else if is_passed(name) {
                stages.extend(part.upstream());
            }
            next += 1;
        }
        false
    }

    fn any_calls(&mut self, stream: Term, ty: TypeName) -> Vec<Call> {
        let origins = self.origins.of_any(stream, ty).origins.into_iter();
        origins
            .filter_map(
                |origin| if let Origin::Stream(context, value) = origin { Some((context, value)) } else { None },
            )
            .collect()
    }

    fn stage(&mut self, (context, value): Call) -> Option<u32> {
        let (method, args) = self.origins.call(context, value)?;
        if is_of_device(method) {
            let source = method.parameter_descriptors().next().and_then(array_source);
            return Some(
                self.part(source.unwrap_or(if method.name == "range" { "Sources$Range" } else { "Sources$Item" }), &[]),
            );
        }
        let Some(name) = self.stage_name(method).filter(|_| !method.name.starts_with("flatMap")) else {
            return Some(self.part(leaf_after(result_word(method)?), &[]));
        };
        // It gets its number first, since a loop may lead back to it.
        let (number, is_new) = self.number(Key::Origin(Origin::Stream(context, value)), fused(&name));
        if is_new {
            let calls = self.calls(args[0], method.owner);
            let mut fields = vec![Some(self.stages(&calls))];
            fields.extend(args[1..].iter().map(|&function| self.function(function)));
            self.parts[number as usize] = self.fill(fused(&name), &fields);
        }
        Some(number)
    }

    fn object(&mut self, origin: Origin, class: TypeName) -> u32 {
        let fields = part_fields(self.origins.hierarchy, class);
        let origin = if fields.is_empty() { Origin::Any(class) } else { origin };
        let (number, is_new) = self.number(Key::Origin(origin), class);
        for field in fields.into_iter().filter(|_| is_new) {
            let found = self.origins.field(origin, field);
            if let Some(parts) = self.choice(&found).filter(|parts| !parts.is_empty()) {
                self.parts[number as usize].fields.push((field.name, parts));
            }
        }
        number
    }

    fn fill(&self, class: TypeName, choices: &[Choice]) -> Part {
        let choices = choices.iter().cloned().chain(std::iter::repeat(Some(Vec::new())));
        let fields = part_fields(self.origins.hierarchy, class).into_iter().zip(choices);
        let distinct = |parts: Vec<u32>| Vec::from_iter(OrderedSet::from_iter(parts));
        Part { class, fields: fields.filter_map(|(field, choice)| Some((field.name, distinct(choice?)))).collect() }
    }

    fn number(&mut self, key: Key, class: TypeName) -> (u32, bool) {
        let fresh = self.parts.len() as u32;
        let number = *self.numbers.entry(key).or_insert(fresh);
        self.parts.extend((number == fresh).then(|| Part { class, fields: Vec::new() }));
        (number, number == fresh)
    }
}

/// The first stage after an operation that needs several elements at once.
pub fn leaf_after(element: &str) -> &'static str {
    if element == "Object" { "Sources$Item" } else { "Sources$Stored" }
}
