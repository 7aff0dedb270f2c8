//! What a pipeline's kernel object is made of. `dev.sassafras.internal.link.Form` has the same rule for what a part is.

use super::{PACKAGE, fused};
use crate::flow::facts::{Fact, Home, Object};
use crate::flow::{Flow, OrderedSet};
use crate::java::hierarchy::Hierarchy;
use frontend_jvm::Source;
use kernel_image::TypeIndex;
use ssa::{FieldRef, Name, TypeName};

/// The kernel object is part 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Form {
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub class: TypeName,
    /// Each holds one of these parts, or null if there are none. A part field that is not listed is *open*.
    pub fields: Vec<(Name, Vec<u32>)>,
}

/// The fields that hold an object's parts, a superclass's first.
pub fn part_fields(hierarchy: &Hierarchy, class: TypeName) -> Vec<FieldRef> {
    let comparator = TypeName::new("java/util/Comparator");
    let Ok(class) = hierarchy.class(class) else { return Vec::new() };
    let is_jdk_comparator = class.source == Source::Jdk && hierarchy.is_subtype(class.name, comparator);
    if class.name.package() != PACKAGE && class.lambda.is_none() && !is_jdk_comparator {
        return Vec::new();
    }
    let is_part_type = |ty: TypeName| {
        ty.package() == "java/util/function" || [comparator, fused("Stage"), fused("Recipe")].contains(&ty)
    };
    let owners: Vec<_> = class.chain().collect();
    let fields = owners.into_iter().rev().flat_map(|owner| &owner.fields);
    let fields = fields.filter(|field| field.flags.is_final() && !field.flags.is_static());
    fields.map(|field| field.reference).filter(|field| field.reference_type().is_some_and(is_part_type)).collect()
}

impl Part {
    /// The stages that may come right before this one.
    pub(super) fn upstream(&self) -> impl Iterator<Item = u32> {
        self.fields.iter().filter(|(name, _)| *name == "upstream").flat_map(|(_, parts)| parts.iter().copied())
    }
}

impl Form {
    /// Of these parts, those that the root leads to, numbered in the order in which they are found.
    pub(super) fn from_root(all: &[Part], root: u32) -> Form {
        let mut found = OrderedSet::from_iter([root]);
        let mut parts = Vec::new();
        while let Some(&next) = found.get_index(parts.len()) {
            let mut part = all[next as usize].clone();
            for target in part.fields.iter_mut().flat_map(|(_, targets)| targets) {
                *target = found.insert_full(*target).0 as u32;
            }
            parts.push(part);
        }
        Form { parts }
    }

    /// Without the fields that a class lacks, as a lambda's may where a request fits several.
    pub(crate) fn checked(mut self, hierarchy: &Hierarchy) -> Form {
        for part in &mut self.parts {
            let declared = part_fields(hierarchy, part.class);
            part.fields.retain(|(name, _)| declared.iter().any(|field| field.name == *name));
        }
        self
    }

    /// Each once, the kernel object's first.
    pub(crate) fn classes(&self) -> Vec<TypeName> {
        Vec::from_iter(OrderedSet::from_iter(self.parts.iter().map(|part| part.class)))
    }

    pub(crate) fn open_fields(&self, hierarchy: &Hierarchy) -> usize {
        self.parts.iter().map(|part| part_fields(hierarchy, part.class).len() - part.fields.len()).sum()
    }

    pub(super) fn choices(&self) -> usize {
        self.parts.iter().flat_map(|part| &part.fields).map(|(_, targets)| targets.len().saturating_sub(1)).sum()
    }

    /// Whether its stages may begin with a launch's items or, if not, with anything else.
    pub(super) fn may_begin_with_items(&self, with_items: bool) -> bool {
        let mut sources = self.parts.iter().filter(|part| part.class.as_str().starts_with(fused("Sources$").as_str()));
        sources.any(|source| (source.class == fused("Sources$Item")) == with_items)
    }

    /// Tells the analysis what the parts' fields hold, and gives the kernel object.
    pub(crate) fn admit(&self, flow: &mut Flow) -> Fact {
        let object =
            |number: u32| Object { ty: self.parts[number as usize].class, exact: true, home: Home::Part(number) };
        for (number, part) in (0..).zip(&self.parts) {
            for field in part_fields(flow.hierarchy, part.class) {
                if let Some((_, targets)) = part.fields.iter().find(|(name, _)| *name == field.name) {
                    let fact = flow.facts.of(targets.iter().copied().map(object)).with_null(targets.is_empty());
                    flow.known_parts.insert((number, field), fact);
                }
            }
        }
        let has_cycle = FieldRef::new(fused("Fused").as_str(), "hasCycle", "Z");
        flow.known_fields.insert(has_cycle, Fact::Int(self.has_cycle_of_stages().into()));
        flow.facts.of([object(0)])
    }

    /// Stages with none before them are taken away, until only those on or after a cycle are left.
    fn has_cycle_of_stages(&self) -> bool {
        let mut is_left = vec![true; self.parts.len()];
        let is_first =
            |is_left: &[bool], part: usize| !self.parts[part].upstream().any(|before| is_left[before as usize]);
        while let Some(first) = (0..is_left.len()).find(|&part| is_left[part] && is_first(&is_left, part)) {
            is_left[first] = false;
        }
        is_left.contains(&true)
    }

    pub(crate) fn describe(&self, index_of: impl Fn(TypeName) -> TypeIndex) -> Vec<kernel_image::Part> {
        let field =
            |(name, parts): &(Name, Vec<u32>)| kernel_image::PartField { name: name.to_string(), parts: parts.clone() };
        let part = |part: &Part| kernel_image::Part {
            ty: index_of(part.class),
            fields: part.fields.iter().map(field).collect(),
        };
        self.parts.iter().map(part).collect()
    }
}
