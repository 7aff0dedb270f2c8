//! The constant pool (JVMS 4.4). Every index and every descriptor is checked as it is followed.

use crate::{Error, MAX_NESTING, Result, descriptor, invalid};

pub(crate) enum Entry {
    /// Index 0, the second half of a wide constant, a module or a package.
    Unusable,
    Text {
        lossy: String,
        bytes: Vec<u8>,
    },
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    Class(u16),
    String(u16),
    Field {
        class: u16,
        signature: u16,
    },
    Method {
        class: u16,
        signature: u16,
    },
    Signature {
        name: u16,
        descriptor: u16,
    },
    MethodHandle {
        kind: u8,
        member: u16,
    },
    MethodType(u16),
    DynamicConstant {
        bootstrap: u16,
        signature: u16,
    },
    CallSite {
        bootstrap: u16,
        signature: u16,
    },
}

pub(crate) struct Bootstrap {
    pub handle: u16,
    pub arguments: Vec<u16>,
}

pub(crate) struct Pool {
    pub entries: Vec<Entry>,
    /// None where they are not known, as in a loaded class.
    pub bootstraps: Option<Vec<Bootstrap>>,
}

/// A string in modified UTF-8 (JVMS 4.4.7). It may hold lone surrogates, which a `str` cannot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Text<'c>(pub(crate) &'c [u8]);

impl Text<'_> {
    pub fn utf16(self) -> Vec<u16> {
        let mut units: Vec<u16> = Vec::with_capacity(self.0.len());
        for &byte in self.0 {
            match (byte, units.last_mut()) {
                (0x80..0xc0, Some(unit)) => *unit = *unit << 6 | u16::from(byte & 0x3f),
                (0xc0.., _) => units.push(u16::from(byte & 0x1f)),
                _ => units.push(byte.into()),
            }
        }
        units
    }
}

/// A symbolic reference to a field or a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member<'c> {
    pub owner: &'c str,
    pub name: &'c str,
    pub descriptor: &'c str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle<'c> {
    /// A reference kind (JVMS 5.4.3.5): 1 to 4 are of fields, and 5 to 9 of methods.
    pub kind: u8,
    pub member: Member<'c>,
}

/// Floats are held as their bits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Constant<'c> {
    Null,
    Int(i32),
    Long(i64),
    Float(u32),
    Double(u64),
    String(Text<'c>),
    Class(&'c str),
    MethodType(&'c str),
    MethodHandle(Handle<'c>),
    Dynamic(Box<Dynamic<'c>>),
}

/// A call site, which has a method descriptor, or a dynamic constant, which has a field descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dynamic<'c> {
    pub name: &'c str,
    pub descriptor: &'c str,
    pub bootstrap: Handle<'c>,
    pub arguments: Vec<Constant<'c>>,
}

/// What one method's constants may still expand to. They share arguments, so a small pool can stand for a huge tree.
pub(crate) struct Budget(usize);

impl Budget {
    const MEBIBYTES: usize = 64;

    pub fn new() -> Budget {
        Budget(Budget::MEBIBYTES << 20)
    }

    fn spend(&mut self, text_bytes: usize) -> Result<()> {
        let over = || Error::OverLimit(format!("its constants expand to more than {} MiB", Budget::MEBIBYTES));
        self.0 = self.0.checked_sub(size_of::<Constant>() + text_bytes).ok_or_else(over)?;
        Ok(())
    }
}

fn not_a(what: &str, index: u16) -> Error {
    invalid(format!("constant {index} is not {what}"))
}

impl Pool {
    pub fn entry(&self, index: u16) -> &Entry {
        self.entries.get(usize::from(index)).unwrap_or(&Entry::Unusable)
    }

    pub fn text(&self, index: u16) -> Result<&str> {
        match self.entry(index) {
            Entry::Text { lossy, .. } => Ok(lossy),
            _ => Err(not_a("a text", index)),
        }
    }

    pub fn field_descriptor(&self, index: u16) -> Result<&str> {
        Some(self.text(index)?).filter(|text| descriptor::is_field(text)).ok_or_else(|| not_a("a field's type", index))
    }

    pub fn method_descriptor(&self, index: u16) -> Result<&str> {
        Some(self.text(index)?)
            .filter(|text| descriptor::is_method(text))
            .ok_or_else(|| not_a("a method's type", index))
    }

    /// A class, an interface or an array type.
    pub fn type_name(&self, index: u16) -> Result<&str> {
        match *self.entry(index) {
            Entry::Class(name) => Some(self.text(name)?).filter(|name| descriptor::is_type_name(name)),
            _ => None,
        }
        .ok_or_else(|| not_a("a type", index))
    }

    pub fn class(&self, index: u16) -> Result<&str> {
        Some(self.type_name(index)?).filter(|name| !name.starts_with('[')).ok_or_else(|| not_a("a class", index))
    }

    pub fn optional_class(&self, index: u16) -> Result<Option<&str>> {
        (index != 0).then(|| self.class(index)).transpose()
    }

    fn signature(&self, index: u16) -> Result<(&str, u16)> {
        match *self.entry(index) {
            Entry::Signature { name, descriptor } => Ok((self.text(name)?, descriptor)),
            _ => Err(not_a("a name and type", index)),
        }
    }

    pub fn field(&self, index: u16) -> Result<Member<'_>> {
        let &Entry::Field { class, signature } = self.entry(index) else { return Err(not_a("a field", index)) };
        let (name, descriptor) = self.signature(signature)?;
        Ok(Member { owner: self.class(class)?, name, descriptor: self.field_descriptor(descriptor)? })
    }

    pub fn method(&self, index: u16) -> Result<Member<'_>> {
        let &Entry::Method { class, signature } = self.entry(index) else { return Err(not_a("a method", index)) };
        let (name, descriptor) = self.signature(signature)?;
        Ok(Member { owner: self.type_name(class)?, name, descriptor: self.method_descriptor(descriptor)? })
    }

    pub fn handle(&self, index: u16) -> Result<Handle<'_>> {
        match *self.entry(index) {
            Entry::MethodHandle { kind: kind @ 1..=4, member } => Ok(Handle { kind, member: self.field(member)? }),
            Entry::MethodHandle { kind: kind @ 5..=9, member } => Ok(Handle { kind, member: self.method(member)? }),
            _ => Err(not_a("a method handle", index)),
        }
    }

    pub fn call_site(&self, index: u16, budget: &mut Budget) -> Result<Dynamic<'_>> {
        let &Entry::CallSite { bootstrap, signature } = self.entry(index) else {
            return Err(not_a("a call site", index));
        };
        let (name, descriptor) = self.signature(signature)?;
        self.dynamic(name, self.method_descriptor(descriptor)?, bootstrap, budget, 0)
    }

    pub fn constant(&self, index: u16, budget: &mut Budget, depth: usize) -> Result<Constant<'_>> {
        let constant = match *self.entry(index) {
            Entry::Int(value) => Constant::Int(value),
            Entry::Long(value) => Constant::Long(value),
            Entry::Float(bits) => Constant::Float(bits),
            Entry::Double(bits) => Constant::Double(bits),
            Entry::String(text) => match self.entry(text) {
                Entry::Text { bytes, .. } => Constant::String(Text(bytes)),
                _ => return Err(not_a("a text", text)),
            },
            Entry::Class(_) => Constant::Class(self.type_name(index)?),
            Entry::MethodType(descriptor) => Constant::MethodType(self.method_descriptor(descriptor)?),
            Entry::MethodHandle { .. } => Constant::MethodHandle(self.handle(index)?),
            Entry::DynamicConstant { bootstrap, signature } => {
                let (name, descriptor) = self.signature(signature)?;
                let dynamic = self.dynamic(name, self.field_descriptor(descriptor)?, bootstrap, budget, depth)?;
                Constant::Dynamic(Box::new(dynamic))
            }
            _ => return Err(not_a("loadable", index)),
        };
        budget.spend(if let Constant::String(text) = constant { text.0.len() } else { 0 })?;
        Ok(constant)
    }

    fn dynamic<'c>(
        &'c self,
        name: &'c str,
        descriptor: &'c str,
        bootstrap: u16,
        budget: &mut Budget,
        depth: usize,
    ) -> Result<Dynamic<'c>> {
        if depth == MAX_NESTING {
            return Err(Error::OverLimit(format!("its dynamic constants nest more than {MAX_NESTING} deep")));
        }
        let Some(bootstraps) = &self.bootstraps else {
            let bootstrap = Handle { kind: 0, member: Member { owner: "", name: "", descriptor: "" } };
            return Ok(Dynamic { name, descriptor, bootstrap, arguments: Vec::new() });
        };
        let missing = || invalid(format!("bootstrap method {bootstrap} is missing"));
        let Bootstrap { handle, arguments } = bootstraps.get(usize::from(bootstrap)).ok_or_else(missing)?;
        let arguments =
            arguments.iter().map(|&index| self.constant(index, budget, depth + 1)).collect::<Result<_>>()?;
        Ok(Dynamic { name, descriptor, bootstrap: self.handle(*handle)?, arguments })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_keep_nul_and_lone_surrogates() {
        let text = Text(b"a\xc0\x80\xc3\xa9\xed\xa0\x80\xef\xbf\xbf");
        assert_eq!(text.utf16(), [0x61, 0, 0xe9, 0xd800, 0xffff]);
    }

    #[test]
    fn a_dynamic_constant_that_needs_itself_is_refused() {
        let text = |text: &str| Entry::Text { lossy: text.into(), bytes: text.into() };
        let entries = vec![
            Entry::Unusable,
            text("I"),
            Entry::Signature { name: 1, descriptor: 1 },
            Entry::DynamicConstant { bootstrap: 0, signature: 2 },
        ];
        let pool = Pool { entries, bootstraps: Some(vec![Bootstrap { handle: 0, arguments: vec![3] }]) };
        assert!(matches!(pool.constant(3, &mut Budget::new(), 0), Err(Error::OverLimit(_))));
    }
}
