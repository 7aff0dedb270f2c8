//! Subtyping, and the resolution and selection of members (JVMS 5.4.3, 5.4.5, 5.4.6).

use super::cache::Cache;
use super::runtime::{CLASS, CLONEABLE, OBJECT, SERIALIZABLE};
use super::view_accessors::Accessor;
use super::{any_handle, offsets, reflection, views};
use crate::Diagnostic;
use frontend_jvm::{Class, ClassPath, Flags, Method, Source};
use kernel_image::abi::CLASS_FIELDS;
use ssa::{FieldRef, MethodRef, TypeName};
use std::ops::Deref;
use std::sync::Arc;

/// Deeper hierarchies are taken to be circular.
const MAX_DEPTH: usize = 256;
const FINAL: Flags = Flags(0x10);

pub type Linked<T> = Result<T, Arc<Diagnostic>>;

/// A class whose supertypes could all be loaded.
pub struct LinkedClass {
    class: Arc<Class>,
    pub parent: Option<Arc<LinkedClass>>,
    /// All of them, without the class itself.
    pub supertypes: Vec<TypeName>,
}

impl Deref for LinkedClass {
    type Target = Class;
    fn deref(&self) -> &Class {
        &self.class
    }
}

impl LinkedClass {
    /// The class, then its superclasses.
    pub fn chain(&self) -> impl Iterator<Item = &LinkedClass> {
        std::iter::successors(Some(self), |class| class.parent.as_deref())
    }

    /// The method that it declares with the name and descriptor of `like`.
    pub fn declared(&self, like: MethodRef) -> Option<&Method> {
        self.methods.iter().find(|m| m.reference.name == like.name && m.reference.descriptor == like.descriptor)
    }

    pub fn is_concrete(&self) -> bool {
        !self.flags.is_interface() && !self.flags.is_abstract()
    }

    pub fn declared_instance_fields(&self) -> Vec<FieldRef> {
        if self.name == *CLASS {
            return CLASS_FIELDS.iter().map(|(name, ty)| FieldRef::new(CLASS.as_str(), name, ty)).collect();
        }
        let declared = self.fields.iter().filter(|field| !field.flags.is_static()).map(|field| field.reference);
        declared.chain(views::made_up_fields(self.name)).collect()
    }
}

#[derive(Clone, Copy)]
pub struct Resolved<T> {
    pub member: T,
    pub flags: Flags,
}

pub struct Hierarchy<'p> {
    pub path: &'p ClassPath,
    classes: Cache<TypeName, Linked<Arc<LinkedClass>>>,
    methods: Cache<MethodRef, Linked<Resolved<MethodRef>>>,
    selections: Cache<(TypeName, MethodRef), Linked<MethodRef>>,
    pub(super) captures: Cache<FieldRef, Option<Arc<[TypeName]>>>,
}

impl<'p> Hierarchy<'p> {
    pub fn new(path: &'p ClassPath) -> Self {
        let (classes, methods, selections, captures) = Default::default();
        Hierarchy { path, classes, methods, selections, captures }
    }

    /// An array type has `Object`'s members.
    pub fn class(&self, name: TypeName) -> Linked<Arc<LinkedClass>> {
        self.link(if name.is_array() { *OBJECT } else { name }, 0)
    }

    fn link(&self, name: TypeName, depth: usize) -> Linked<Arc<LinkedClass>> {
        self.classes.get_or(name, || {
            if depth > MAX_DEPTH {
                return Err(Diagnostic::new(format!("{} inherits from itself", name.binary_name())).into());
            }
            let class = self.path.class(name).map_err(Diagnostic::new)?.ok_or_else(|| {
                Diagnostic::new(format!("class {} is not on the class path", name.binary_name()))
                    .with_help("name its jar or folder in --class-path")
            })?;
            let parent = class.superclass.map(|parent| self.link(parent, depth + 1)).transpose()?;
            let mut supertypes = Vec::new();
            for &direct in class.superclass.iter().chain(&class.interfaces) {
                for &ty in [direct].iter().chain(&self.link(direct, depth + 1)?.supertypes) {
                    if !supertypes.contains(&ty) {
                        supertypes.push(ty);
                    }
                }
            }
            Ok(Arc::new(LinkedClass { class, parent, supertypes }))
        })
    }

    pub fn source(&self, name: TypeName) -> Option<Source> {
        self.class(name).ok().map(|class| class.source)
    }

    /// False where a missing class leaves it unknown.
    pub fn is_subtype(&self, sub: TypeName, sup: TypeName) -> bool {
        if sub == sup || sup == *OBJECT {
            return true;
        }
        match (sub.is_array(), sub.component(), sup.component()) {
            (true, Some(sub), Some(sup)) => self.is_subtype(sub, sup),
            (true, ..) => sup == *CLONEABLE || sup == *SERIALIZABLE,
            (false, ..) => self.class(sub).is_ok_and(|class| class.supertypes.contains(&sup)),
        }
    }

    /// Whether the type has no other subtype than itself.
    pub fn is_leaf(&self, ty: TypeName) -> bool {
        match (ty.is_array(), ty.component()) {
            (true, Some(component)) => self.is_leaf(component),
            (true, None) => true,
            (false, _) => self.class(ty).is_ok_and(|class| class.flags.is_final()),
        }
    }

    /// Whether some class, known or not, could be a subtype of both.
    pub fn may_overlap(&self, a: TypeName, b: TypeName) -> bool {
        if self.is_subtype(a, b) || self.is_subtype(b, a) {
            return true;
        }
        if a.is_array() || b.is_array() {
            return a.component().zip(b.component()).is_some_and(|(a, b)| self.may_overlap(a, b));
        }
        match (self.class(a), self.class(b)) {
            (Ok(a), Ok(b)) => {
                (a.flags.is_interface() || b.flags.is_interface()) && !a.flags.is_final() && !b.flags.is_final()
            }
            _ => true,
        }
    }

    pub fn may_be_array(&self, ty: TypeName) -> bool {
        ty.is_array() || [*OBJECT, *CLONEABLE, *SERIALIZABLE].contains(&ty)
    }

    pub fn resolve_field(&self, field: FieldRef) -> Linked<Resolved<FieldRef>> {
        let class = self.class(field.owner)?;
        if class.name == *CLASS && class.declared_instance_fields().contains(&field) {
            return Ok(Resolved { member: field, flags: Flags::default() });
        }
        if views::made_up_fields(class.name).any(|made_up| made_up == field) {
            return Ok(Resolved { member: field, flags: FINAL });
        }
        let declared = class.fields.iter().find(|f| f.reference == field);
        if let Some(declared) = declared {
            return Ok(Resolved { member: field, flags: declared.flags });
        }
        let mut inherited = class.interfaces.iter().chain(&class.superclass);
        inherited
            .find_map(|&owner| self.resolve_field(FieldRef { owner, ..field }).ok())
            .ok_or_else(|| missing_member(field.owner, &format!("field {}", field.name)))
    }

    pub fn resolve_method(&self, method: MethodRef) -> Linked<Resolved<MethodRef>> {
        self.methods.get_or(method, || {
            if reflection::is_accessor(method) {
                return Ok(Resolved { member: method, flags: reflection::flags(method) });
            } else if offsets::is_accessor(method) || any_handle::is_dispatcher(method) || Accessor::is(method) {
                return Ok(Resolved { member: method, flags: Flags::default() });
            }
            let class = self.class(method.owner)?;
            let found = |method: &Method| Resolved { member: method.reference, flags: method.flags };
            if let Some(declared) = class.chain().find_map(|class| class.declared(method)) {
                return Ok(found(declared));
            }
            let inherited = self.most_specific(&class, method);
            let best = inherited.iter().find(|method| !method.flags.is_abstract()).or(inherited.first());
            best.copied()
                .ok_or_else(|| missing_member(method.owner, &format!("method {}{}", method.name, method.descriptor)))
        })
    }

    /// The method that a virtual call of `resolved` runs on an instance of `receiver`.
    pub fn select(&self, receiver: TypeName, resolved: Resolved<MethodRef>) -> Linked<MethodRef> {
        if resolved.flags.is_private() {
            return Ok(resolved.member);
        } else if reflection::is_accessor(resolved.member) {
            return Ok(reflection::select(self, receiver, resolved.member));
        }
        self.selections.get_or((receiver, resolved.member), || {
            if offsets::is_accessor(resolved.member) {
                return Ok(offsets::select(self, receiver, resolved.member));
            }
            let class = self.class(receiver)?;
            let selected = match overriding(&class, resolved) {
                Some(method) => Some(method),
                None => {
                    let mut defaults = self.most_specific(&class, resolved.member);
                    defaults.retain(|method| !method.flags.is_abstract());
                    (defaults.len() == 1).then(|| defaults[0])
                }
            };
            let concrete = selected.filter(|method| !method.flags.is_abstract());
            let name = resolved.member.name;
            concrete.map(|method| method.member).ok_or_else(|| missing_member(receiver, &format!("code for {name}")))
        })
    }

    /// The superinterfaces' declarations of a method that no other one among them overrides.
    fn most_specific(&self, class: &LinkedClass, method: MethodRef) -> Vec<Resolved<MethodRef>> {
        let interfaces =
            class.supertypes.iter().filter_map(|&ty| self.class(ty).ok()).filter(|c| c.flags.is_interface());
        let declarations: Vec<_> = interfaces
            .filter_map(|interface| {
                interface.declared(method).map(|m| Resolved { member: m.reference, flags: m.flags })
            })
            .filter(|method| !method.flags.is_private() && !method.flags.is_static())
            .collect();
        let is_overridden = |owner| {
            declarations.iter().any(|other| other.member.owner != owner && self.is_subtype(other.member.owner, owner))
        };
        declarations.iter().filter(|method| !is_overridden(method.member.owner)).copied().collect()
    }
}

/// The lowest method in the class's chain that is `resolved` or overrides it. A package-private method is overridden
/// from its own package, or through a method that does so.
fn overriding(class: &LinkedClass, resolved: Resolved<MethodRef>) -> Option<Resolved<MethodRef>> {
    let is_open = |flags: Flags| flags.is_public() || flags.is_protected();
    let mut chain: Vec<_> = class.chain().collect();
    if let Some(declaring) = chain.iter().position(|class| class.name == resolved.member.owner) {
        chain.truncate(declaring + 1);
    }
    let mut open = is_open(resolved.flags);
    let mut lowest = None;
    for class in chain.into_iter().rev() {
        let declared = class.declared(resolved.member).filter(|m| !m.flags.is_private() && !m.flags.is_static());
        if let Some(method) = declared
            && (open || class.name.package() == resolved.member.owner.package())
        {
            open |= is_open(method.flags);
            lowest = Some(Resolved { member: method.reference, flags: method.flags });
        }
    }
    lowest
}

fn missing_member(owner: TypeName, member: &str) -> Arc<Diagnostic> {
    Diagnostic::new(format!("{} has no {member}", owner.binary_name()))
        .with_help("compile against the same versions of the JDK and the libraries as the program was built with")
        .into()
}
