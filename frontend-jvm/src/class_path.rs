//! Finds classes by name, and caches what is made from them.

use crate::dynamic::lambda::{self, Lambdas};
use crate::dynamic::records;
use crate::storage::{Found, Storage};
use crate::{Class, Error, ErrorKind, Source, Summary, declarations, translate};
use class_file::Fingerprints;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use ssa::{FieldRef, Function, MethodRef, TypeName};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

pub struct ClassPath {
    storage: Storage,
    classes: Cache<TypeName, Option<Arc<Loaded>>>,
    bodies: Cache<MethodRef, Arc<Function>>,
}

struct Loaded {
    found: Found,
    class: Arc<Class>,
    lambdas: OnceLock<Result<Lambdas, Error>>,
}

impl Loaded {
    fn lambdas(&self) -> Result<&Lambdas, Error> {
        let find = || Lambdas::of(&self.found.class, self.found.source).map_err(|error| self.found.error(error));
        self.lambdas.get_or_init(find).as_ref().map_err(Error::clone)
    }
}

struct Cache<K, V>(RwLock<FxHashMap<K, Result<V, Error>>>);

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    /// No lock is held while a value is made. If two threads make one, both get the first.
    fn get(&self, key: K, make: impl FnOnce() -> Result<V, Error>) -> Result<V, Error> {
        if let Some(known) = self.0.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known.clone();
        }
        let made = make();
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(made).clone()
    }
}

impl ClassPath {
    /// `runtime` holds the internal names and the bytes of the compiler's own classes. Each other path is a jar or a
    /// folder of classes.
    pub fn open(
        jdk_home: &Path,
        runtime: &'static [(&'static str, &'static [u8])],
        input: &[PathBuf],
        libraries: &[PathBuf],
    ) -> Result<ClassPath, Error> {
        let input = input.iter().map(|path| (path.as_path(), Source::Input));
        Self::open_in_order(
            jdk_home,
            runtime,
            input.chain(libraries.iter().map(|path| (path.as_path(), Source::Library))),
        )
    }

    /// As [`ClassPath::open`], where an earlier path hides the classes of a later one, whichever is the input.
    pub fn open_in_order<'p>(
        jdk_home: &Path,
        runtime: &'static [(&'static str, &'static [u8])],
        paths: impl IntoIterator<Item = (&'p Path, Source)>,
    ) -> Result<ClassPath, Error> {
        let mut storage = Storage::with_jdk(jdk_home)?;
        storage.add_runtime(runtime);
        paths.into_iter().try_for_each(|(path, source)| storage.add_path(path, source))?;
        Ok(ClassPath { storage, classes: Cache(RwLock::default()), bodies: Cache(RwLock::default()) })
    }

    /// The feature number, such as 17.
    pub fn jdk_version(&self) -> u32 {
        self.storage.jdk_version
    }

    /// A class, an interface or a lambda's class. There is none for an array type.
    pub fn class(&self, name: TypeName) -> Result<Option<Arc<Class>>, Error> {
        let Some((holder, number)) = lambda::split_name(name) else {
            return Ok(self.load(name)?.map(|loaded| loaded.class.clone()));
        };
        let Some(holder) = self.load(holder)? else { return Ok(None) };
        Ok(holder.lambdas()?.classes.get(number).cloned())
    }

    /// The classes of the lambdas and method references in a class's code, in the order of their first sites.
    pub fn lambdas(&self, holder: TypeName) -> Result<Vec<TypeName>, Error> {
        let Some(holder) = self.load(holder)? else { return Ok(Vec::new()) };
        Ok(holder.lambdas()?.classes.iter().map(|class| class.name).collect())
    }

    /// A method's code, at the bytecode level. Its owner declares it, and it is neither abstract nor native.
    pub fn body(&self, method: MethodRef) -> Result<Function, Error> {
        self.bodies.get(method, || self.translate(method).map(Arc::new)).map(Arc::unwrap_or_clone)
    }

    fn translate(&self, method: MethodRef) -> Result<Function, Error> {
        let loaded = self.require(lambda::split_name(method.owner).map_or(method.owner, |(holder, _)| holder))?;
        let Found { file, class, .. } = &loaded.found;
        let no_code = || Error::new(ErrorKind::Invalid, file, format!("it has no code for {method}"));
        let owner = self.class(method.owner)?.ok_or_else(no_code)?;
        let index = owner.methods.iter().position(|each| each.reference == method).ok_or_else(no_code)?;
        let body = match &owner.lambda {
            Some(lambda) => lambda::body(lambda, method).map(Some),
            None => translate::method(class, &class.methods[index], loaded.lambdas()?),
        };
        body.map_err(|error| loaded.found.error(error))?.ok_or_else(no_code)
    }

    /// The classes of the input and the libraries, in the order of their names. Those that no JVM at hand could load
    /// are left out: a file in the wrong folder for its package, and a library's class for a newer Java.
    pub fn summaries(&self) -> Result<Vec<Summary>, Error> {
        let names = self.storage.names(|_, source| source >= Source::Input);
        // Collecting the results first makes the error that is reported the same in every run.
        let summaries: Vec<_> = names.par_iter().filter_map(|name| self.summary(name).transpose()).collect();
        summaries.into_iter().collect()
    }

    fn summary(&self, name: &str) -> Result<Option<Summary>, Error> {
        match self.storage.find(name) {
            Ok(Some(found)) if found.class.name == name => {
                declarations::summary(&found.class, found.source).map(Some).map_err(|error| found.error(error))
            }
            Err(error) if error.kind != ErrorKind::Unsupported || self.storage.source(name) == Some(Source::Input) => {
                Err(error)
            }
            _ => Ok(None),
        }
    }

    /// In the order of their names.
    pub fn runtime_classes(&self) -> Vec<TypeName> {
        self.storage.names(|_, source| source == Source::Runtime).into_iter().map(TypeName::new).collect()
    }

    /// In the order of their names.
    pub fn input_classes(&self) -> Vec<TypeName> {
        self.storage.names(|_, source| source == Source::Input).into_iter().map(TypeName::new).collect()
    }

    /// See [`class_file::ClassFile::classes_as_values`].
    pub fn classes_as_values(&self, class: TypeName) -> Result<Vec<TypeName>, Error> {
        let found = &self.require(class)?.found;
        Ok(found
            .class
            .classes_as_values()
            .map_err(|error| found.error(error))?
            .into_iter()
            .map(TypeName::new)
            .collect())
    }

    /// See [`class_file::ClassFile::classes_of_fields`].
    pub fn classes_of_fields(&self, class: TypeName) -> Result<Vec<TypeName>, Error> {
        let found = &self.require(class)?.found;
        Ok(found
            .class
            .classes_of_fields()
            .map_err(|error| found.error(error))?
            .into_iter()
            .map(TypeName::new)
            .collect())
    }

    /// The JDK's classes directly in a package such as `java/util`, in the order of their names.
    pub fn jdk_package(&self, package: &str) -> Vec<TypeName> {
        let is_inside = |name: &str| name.starts_with(package) && name.rfind('/') == Some(package.len());
        self.storage
            .names(|name, source| source == Source::Jdk && is_inside(name))
            .into_iter()
            .map(TypeName::new)
            .collect()
    }

    /// The methods and the fields in a class's constant pool. A lambda's class refers to its target alone.
    pub fn member_references(&self, class: TypeName) -> Result<(Vec<MethodRef>, Vec<FieldRef>), Error> {
        if let Some(lambda) = self.class(class)?.as_ref().and_then(|class| class.lambda.as_ref()) {
            return Ok((vec![lambda.target], Vec::new()));
        }
        let found = &self.require(class)?.found;
        let methods = found.class.method_references().map_err(|error| found.error(error))?;
        let fields = found.class.field_references().map_err(|error| found.error(error))?;
        let methods = methods.into_iter().map(declarations::method_ref).collect();
        Ok((methods, fields.into_iter().map(declarations::field_ref).collect()))
    }

    /// Whether the class is a record whose `equals` just compares its components.
    pub fn has_generated_equals(&self, class: TypeName) -> bool {
        !class.is_array() && self.require(class).is_ok_and(|loaded| records::has_generated_equals(&loaded.found.class))
    }

    /// See [`class_file::ClassFile::fingerprints`]. A lambda's class has no file, and so has none.
    pub fn fingerprints(&self, class: TypeName, members: &[String], methods: &[String]) -> Result<Fingerprints, Error> {
        let found = &self.require(class)?.found;
        found.class.fingerprints(members, methods).map_err(|error| found.error(error))
    }

    /// See [`class_file::ClassFile::code_fingerprint`].
    pub fn code_fingerprint(&self, method: MethodRef) -> Result<Option<u64>, Error> {
        let found = &self.require(method.owner)?.found;
        let fingerprint = found.class.code_fingerprint(method.name.as_str(), method.descriptor.as_str());
        fingerprint.map_err(|error| found.error(error))
    }

    fn require(&self, name: TypeName) -> Result<Arc<Loaded>, Error> {
        let missing = || Error::new(ErrorKind::Unreadable, format!("{name}.class"), "it is not on the class path");
        self.load(name)?.ok_or_else(missing)
    }

    fn load(&self, name: TypeName) -> Result<Option<Arc<Loaded>>, Error> {
        self.classes.get(name, || {
            let Some(found) = self.storage.find(name.as_str())? else { return Ok(None) };
            if found.class.name != name.as_str() {
                let cause = format!("it holds the class {}, not {name}", found.class.name);
                return Err(Error::new(ErrorKind::Invalid, &found.file, cause));
            }
            let class = declarations::class(&found.class, found.source).map_err(|error| found.error(error))?;
            Ok(Some(Arc::new(Loaded { found, class: Arc::new(class), lambdas: OnceLock::new() })))
        })
    }
}
