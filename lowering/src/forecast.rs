//! Which of the JDK's and the libraries' classes the code around the kernels comes to hold.
//!
//! Those are the classes behind the members that it names. For what a kernel finds in one of the JDK's own fields, it
//! is just those that this code can put there. A call on such an object tests for others, so a wrong forecast costs
//! only time.

use crate::flow::OrderedSet;
use crate::flow::host::{self, Contents};
use crate::java::bodies::Bodies;
use frontend_jvm::Source;
use rustc_hash::FxHashMap;
use ssa::{FieldRef, TypeName};

/// What a program holds without naming a member that makes it: literals, and the list that `Device.map` returns.
const FROM_THE_JVM_AND_THE_API: [&str; 3] = ["java/lang/String", "java/lang/Class", "java/util/ArrayList"];

pub struct Forecast {
    /// False if the budget ran out.
    pub is_complete: bool,
    /// The classes of all objects that the JDK and the libraries make for the program, for their own use too.
    pub made: Vec<TypeName>,
    /// The classes of all objects that the program can hold.
    held: Vec<TypeName>,
    fields: FxHashMap<FieldRef, Contents>,
}

impl Forecast {
    /// `around` holds classes of the input.
    pub fn new(bodies: &Bodies, around: &OrderedSet<TypeName>) -> Forecast {
        let hierarchy = &bodies.hierarchy;
        let mut classes = Vec::new();
        let (mut methods, mut statics) = (OrderedSet::default(), OrderedSet::default());
        let is_followed = |ty| host::follows(hierarchy.source(ty));
        for &class in around {
            classes.push(class);
            classes.extend(hierarchy.path.lambdas(class).unwrap_or_default());
            let (named_methods, named_fields) = hierarchy.path.member_references(class).unwrap_or_default();
            for named in named_methods.into_iter().filter(|method| !method.owner.is_array()) {
                let resolved = hierarchy.resolve_method(named).ok().filter(|found| is_followed(found.member.owner));
                methods.extend(resolved.map(|found| if is_followed(named.owner) { named } else { found.member }));
            }
            let fields = named_fields.into_iter().filter_map(|field| hierarchy.resolve_field(field).ok());
            let fields = fields.filter(|f| f.flags.is_static() && f.member.reference_type().is_some());
            statics.extend(fields.map(|field| field.member).filter(|field| is_followed(field.owner)));
        }
        classes.retain(|&class| hierarchy.class(class).is_ok_and(|class| class.is_concrete()));
        let heap = host::explore(bodies, &classes, &Vec::from_iter(methods), &Vec::from_iter(statics));
        let given = FROM_THE_JVM_AND_THE_API.map(TypeName::new).to_vec();
        let held = [classes, given, heap.escaped.classes, heap.escaped.from_program].concat();
        let held = Vec::from_iter(OrderedSet::from_iter(held));
        Forecast { is_complete: heap.is_complete, made: heap.made, held, fields: heap.fields }
    }

    /// The classes of what a field or its arrays may hold, or else any place.
    pub fn held_in(&self, bodies: &Bodies, field: Option<FieldRef>) -> Vec<TypeName> {
        let mut classes = self.held.clone();
        if let Some((field, contents)) = field.and_then(|field| self.fields.get_key_value(&field)) {
            // The program's code is not read, and may itself store in a library's field.
            if bodies.hierarchy.source(field.owner) == Some(Source::Jdk) {
                classes.retain(|&class| contents.from_program.iter().any(|&ty| bodies.hierarchy.is_subtype(class, ty)));
            }
            classes.extend(contents.classes.iter().chain(&contents.from_program));
        }
        classes
    }
}
