//! Finds the kernels: every class and lambda of the input that implements one of the API's functional interfaces.

use crate::java::hierarchy::{Hierarchy, LinkedClass};
use crate::java::runtime::{self, element, integer_element};
use crate::streams::{self, Form, Users};
use crate::{Diagnostic, Program, carriers};
use frontend_jvm::{Annotation, AnnotationValue, Source};
use kernel_image::{Operation, Role};
use ssa::{FieldRef, MethodRef, Shape, TypeName};
use std::sync::Arc;

/// One method of `Device`, and the method of the runtime's `Drivers` that runs one of its indices.
#[derive(Debug)]
pub(crate) struct Launcher {
    pub operation: Operation,
    pub interface: &'static str,
    driver: &'static str,
    pub shape: Shape,
    pub roles: &'static [Role],
}

pub(crate) fn api_type(name: &str) -> TypeName {
    TypeName::new(&format!("dev/sassafras/{name}"))
}

const fn launcher(
    operation: Operation,
    interface: &'static str,
    driver: &'static str,
    shape: Shape,
    roles: &'static [Role],
) -> Launcher {
    Launcher { operation, interface, driver, shape, roles }
}

const LAUNCHERS: &[Launcher] = {
    use Operation::*;
    use Role::*;
    use Shape::*;
    const OF_RANGE: &[Role] = &[Kernel, Combiner, Results];
    const OF_ITEMS: &[Role] = &[Kernel, Combiner, Results, Items];
    const COLLECTING: &[Role] = &[Kernel, Combiner, Results, Items, Factory];
    const OF_LONG_RANGE: &[Role] = &[Kernel, Combiner, Results, Count];
    &[
        launcher(ForEachIndex, "IndexKernel", "forEachIndex", Line, &[Kernel]),
        launcher(ForEachPoint, "PointKernel", "forEachPoint", Plane, &[Kernel]),
        launcher(ForEachItem, "ItemKernel", "forEachItem", Line, &[Kernel, Items]),
        launcher(MapItems, "ItemFunction", "mapItems", Line, &[Kernel, Items, Results]),
        launcher(MapRange, "IndexFunction", "mapRange", Line, &[Kernel, Results]),
        launcher(ReduceRange, "IndexTerm", "PassDrivers.reduceRange", Line, OF_RANGE),
        launcher(ReduceRangeToInt, "IndexTerm$OfInt", "PassDrivers.reduceRangeToInt", Line, OF_RANGE),
        launcher(ReduceRangeToLong, "IndexTerm$OfLong", "PassDrivers.reduceRangeToLong", Line, OF_RANGE),
        launcher(ReduceRangeToFloat, "IndexTerm$OfFloat", "PassDrivers.reduceRangeToFloat", Line, OF_RANGE),
        launcher(ReduceRangeToDouble, "IndexTerm$OfDouble", "PassDrivers.reduceRangeToDouble", Line, OF_RANGE),
        launcher(ReduceItems, "ItemTerm", "PassDrivers.reduceItems", Line, OF_ITEMS),
        launcher(ReduceItemsToInt, "ItemTerm$OfInt", "PassDrivers.reduceItemsToInt", Line, OF_ITEMS),
        launcher(ReduceItemsToLong, "ItemTerm$OfLong", "PassDrivers.reduceItemsToLong", Line, OF_ITEMS),
        launcher(ReduceItemsToFloat, "ItemTerm$OfFloat", "PassDrivers.reduceItemsToFloat", Line, OF_ITEMS),
        launcher(ReduceItemsToDouble, "ItemTerm$OfDouble", "PassDrivers.reduceItemsToDouble", Line, OF_ITEMS),
        launcher(CollectRange, "Collect$IndexAccumulator", "PassDrivers.collectRange", Line, COLLECTING),
        launcher(CollectItems, "Collect$ItemAccumulator", "PassDrivers.collectItems", Line, COLLECTING),
        launcher(ForEachLongIndex, "LongIndexKernel", "forEachLongIndex", Line, &[Kernel, Count]),
        launcher(ReduceLongRange, "LongIndexTerm", "PassDrivers.reduceLongRange", Line, OF_LONG_RANGE),
        launcher(ReduceLongRangeToInt, "LongIndexTerm$OfInt", "PassDrivers.reduceLongRangeToInt", Line, OF_LONG_RANGE),
        launcher(
            ReduceLongRangeToLong,
            "LongIndexTerm$OfLong",
            "PassDrivers.reduceLongRangeToLong",
            Line,
            OF_LONG_RANGE,
        ),
        launcher(
            ReduceLongRangeToFloat,
            "LongIndexTerm$OfFloat",
            "PassDrivers.reduceLongRangeToFloat",
            Line,
            OF_LONG_RANGE,
        ),
        launcher(
            ReduceLongRangeToDouble,
            "LongIndexTerm$OfDouble",
            "PassDrivers.reduceLongRangeToDouble",
            Line,
            OF_LONG_RANGE,
        ),
        launcher(
            CollectLongRange,
            "Collect$LongIndexAccumulator",
            "PassDrivers.collectLongRange",
            Line,
            &[Kernel, Combiner, Results, Factory, Count],
        ),
        launcher(ScanInts, "PrefixOperator$OfInt", "PassDrivers.scanInts", Line, &[Kernel, Values]),
        launcher(ScanLongs, "PrefixOperator$OfLong", "PassDrivers.scanLongs", Line, &[Kernel, Values]),
        launcher(ScanFloats, "PrefixOperator$OfFloat", "PassDrivers.scanFloats", Line, &[Kernel, Values]),
        launcher(ScanDoubles, "PrefixOperator$OfDouble", "PassDrivers.scanDoubles", Line, &[Kernel, Values]),
        launcher(Drain, "TaskKernel", "PassDrivers.drain", Line, &[Kernel, Items, Queue]),
        launcher(Run, "Kernel", "run", Line, &[Jobs]),
        launcher(Launch, "Kernel", "launch", Grid, &[Kernel]),
    ]
};

impl Launcher {
    pub fn interface(&self) -> TypeName {
        api_type(self.interface)
    }

    /// The interface that combines what this one's functions give: `IndexTerm$OfInt` has `Combiner$OfInt`.
    pub fn combiner(&self) -> TypeName {
        match self.interface.split_once("Term") {
            Some((_, of_type)) => api_type(&format!("Combiner{of_type}")),
            None => api_type("Collect$Merger"),
        }
    }

    pub fn driver(&self) -> MethodRef {
        let class = if self.driver.contains('.') { "" } else { "Drivers." };
        runtime::method(&format!("{class}{}(IIII)V", self.driver))
    }
}

/// A kernel to compile.
#[derive(Clone, Debug)]
pub struct KernelSpec {
    /// The class whose image it is stored in.
    pub holder: TypeName,
    /// The further classes whose images hold it.
    pub other_holders: Vec<TypeName>,
    pub name: String,
    pub(crate) launcher: &'static Launcher,
    pub(crate) subjects: Vec<TypeName>,
    pub(crate) mixed_holder: Option<TypeName>,
    pub(crate) options: Options,
    /// If the kernel object is a carrier, its field that holds the subjects.
    pub(crate) carrier: Option<FieldRef>,
    /// If the kernel object is a pipeline's, what it is made of. The subjects are then the classes of its parts.
    pub(crate) form: Option<Form>,
    /// Whether it may never be launched, so that what it cannot run is no fault of the program's.
    pub(crate) is_guess: bool,
    /// Whether a running program asked for it, and so has listed its companions among the options' types.
    pub(crate) is_for_launch: bool,
}

impl KernelSpec {
    /// As `@GpuKernel(boundsChecks = false)`.
    pub fn drop_bounds_checks(&mut self) {
        self.options.checks_bounds = false;
    }
}

/// What `@GpuKernel` says.
#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub fast_math: bool,
    pub checks_bounds: bool,
    pub strict: bool,
    pub types: Vec<TypeName>,
}

impl Options {
    fn of(annotation: Option<&Annotation>) -> Options {
        let flag = |name| annotation.and_then(|annotation| integer_element(annotation, name)).map(|value| value != 0);
        let types = annotation.map_or(&[][..], |annotation| element(annotation, "types")).iter();
        let types = types.filter_map(|value| match value {
            AnnotationValue::Class(descriptor) => TypeName::of_descriptor(descriptor),
            _ => None,
        });
        let (fast_math, checks_bounds) = (flag("fastMath").unwrap_or(false), flag("boundsChecks").unwrap_or(true));
        Options { fast_math, checks_bounds, strict: flag("strict").unwrap_or(false), types: types.collect() }
    }

    /// Options for code that serves both: it keeps every promise that either does.
    fn strictest(self, other: Options) -> Options {
        Options {
            fast_math: self.fast_math && other.fast_math,
            checks_bounds: self.checks_bounds || other.checks_bounds,
            strict: self.strict || other.strict,
            types: [self.types, other.types].concat(),
        }
    }
}

pub fn find_kernels(
    program: &Program,
    is_wanted: &dyn Fn(TypeName) -> bool,
) -> Result<Vec<KernelSpec>, Vec<Diagnostic>> {
    let hierarchy = &program.bodies.hierarchy;
    // A kernel in a class that cannot be read would otherwise go missing without a word.
    let unreadable = program.arrivals.api_users().filter_map(|class| hierarchy.path.lambdas(class).err());
    let mut problems: Vec<_> = unreadable.map(Diagnostic::new).collect();
    let mut kernels = Vec::new();
    let carriers = carriers::fields(program);
    let carried = carriers.iter().map(|&field| (launcher_of(Operation::Launch), Some(field)));
    for (launcher, carrier) in LAUNCHERS.iter().map(|launcher| (launcher, None)).chain(carried) {
        let mut names = program.arrivals.implementations(&program.bodies, subject_type(launcher, carrier));
        names.retain(|&name| !carriers.iter().any(|field| field.owner == name));
        names.sort();
        let first = kernels.len();
        for name in names {
            let is_input =
                hierarchy.path.class(name).is_ok_and(|c| c.is_some_and(|class| class.source == Source::Input));
            match hierarchy.class(name) {
                Ok(class) if is_input && class.is_concrete() => {
                    let kernel = specify(hierarchy, launcher, carrier, &class);
                    kernels.extend(is_wanted(kernel.holder).then_some(kernel));
                }
                Err(problem) if is_input && is_wanted(name) => {
                    let message = format!("kernel {} cannot be compiled: {}", name.binary_name(), problem.message);
                    problems.push(Diagnostic { message, ..(*problem).clone() });
                }
                _ => {}
            }
        }
        if launcher.operation == Operation::Run || carrier.is_some_and(carriers::holds_many) {
            let mixed = mix(&mut kernels[first..]);
            kernels.extend(mixed);
        }
    }
    kernels.sort_by_key(|kernel| kernel.holder);
    for (operation, form, Users { holders, is_certain }) in streams::find_kernels(program, is_wanted) {
        let spec = specify_fused(hierarchy, operation, form);
        kernels.push(KernelSpec {
            holder: holders[0],
            other_holders: holders[1..].to_vec(),
            is_guess: !is_certain,
            ..spec
        });
    }
    if problems.is_empty() { Ok(kernels) } else { Err(problems) }
}

/// The launches that an object of this class can be the kernel of, but for `run`.
pub(crate) fn launchers_for(hierarchy: &Hierarchy, class: TypeName) -> impl Iterator<Item = &'static Launcher> {
    let serves = move |launcher: &&Launcher| hierarchy.is_subtype(class, launcher.interface());
    LAUNCHERS.iter().filter(|launcher| launcher.operation != Operation::Run).filter(serves)
}

/// It has the name of the last of the program's functions, and the strictest options of them all.
pub(crate) fn specify_fused(hierarchy: &Hierarchy, operation: Operation, form: Form) -> KernelSpec {
    let launcher = launcher_of(operation);
    let subjects = form.classes();
    let own = subjects.iter().filter_map(|&class| hierarchy.class(class).ok());
    let own: Vec<_> = own
        .filter(|class| class.source >= Source::Input)
        .map(|class| specify(hierarchy, launcher, None, &class))
        .collect();
    let kind = subjects[0].as_str().rsplit('/').next().unwrap_or_default().replace('$', ".");
    let name = own.first().map_or_else(|| format!("a pipeline's {kind}"), |last| format!("{kind} of {}", last.name));
    let options = own.into_iter().map(|function| function.options).reduce(Options::strictest);
    let mut options = options.unwrap_or_else(|| Options::of(None));
    // An open field may hold a function that has asked for nothing.
    if form.open_fields(hierarchy) > 0 {
        options = options.strictest(Options::of(None));
    }
    KernelSpec { form: Some(form), ..KernelSpec::plain(subjects[0], name, launcher, subjects, options) }
}

fn launcher_of(operation: Operation) -> &'static Launcher {
    LAUNCHERS.iter().find(|launcher| launcher.operation == operation).expect("each operation has a launcher")
}

fn subject_type(launcher: &Launcher, carrier: Option<FieldRef>) -> TypeName {
    carrier.and_then(carriers::carried_type).unwrap_or_else(|| launcher.interface())
}

pub fn kernel_for_launch(
    program: &Program,
    operation: Operation,
    subjects: &[TypeName],
    types: &[TypeName],
) -> Result<KernelSpec, Diagnostic> {
    let (hierarchy, launcher) = (&program.bodies.hierarchy, launcher_of(operation));
    let carrier = carriers::fields(program).into_iter().find(|field| subjects.contains(&field.owner));
    let mut kernels = Vec::new();
    for &subject in subjects {
        let class = hierarchy.class(subject).map_err(|problem| (*problem).clone())?;
        if hierarchy.is_subtype(subject, subject_type(launcher, carrier)) {
            kernels.push(specify(hierarchy, launcher, carrier, &class));
        }
    }
    let kernel = mix(&mut kernels).or(kernels.pop());
    let mut kernel =
        kernel.ok_or_else(|| Diagnostic::new("the kernel is not in the class file that its loader gives"))?;
    kernel.options.types.extend(types);
    Ok(KernelSpec { is_for_launch: true, ..kernel })
}

/// The kernel for a list that holds several of these kernels' classes.
fn mix(kernels: &mut [KernelSpec]) -> Option<KernelSpec> {
    let [first, _, ..] = kernels else { return None };
    let mut mixed = KernelSpec { name: "a list of mixed Kernel classes".to_owned(), ..first.clone() };
    for kernel in &mut *kernels {
        kernel.mixed_holder = Some(mixed.holder);
    }
    mixed.subjects = kernels.iter().flat_map(|kernel| kernel.subjects.clone()).collect();
    mixed.options = kernels.iter().map(|kernel| kernel.options.clone()).reduce(Options::strictest)?;
    Some(mixed)
}

fn specify(
    hierarchy: &Hierarchy,
    launcher: &'static Launcher,
    carrier: Option<FieldRef>,
    class: &LinkedClass,
) -> KernelSpec {
    let (holder, name, options) = match &class.lambda {
        Some(lambda) => {
            let site = &lambda.sites[0];
            let place = site.file.zip(site.line).map_or(String::new(), |(file, line)| format!(" ({file}:{line})"));
            let name = format!("{}.{}{place}", lambda.target.owner.binary_name(), lambda.target.name);
            let options = lambda.sites.iter().map(|site| options_at(hierarchy, site.method)).reduce(Options::strictest);
            (lambda.holder, name, options)
        }
        None => {
            let interface = hierarchy.class(launcher.interface()).ok();
            let declared = interface.iter().flat_map(|i| &i.methods).find(|method| method.flags.is_abstract());
            let on_method = declared.and_then(|declared| class.chain().find_map(|c| c.declared(declared.reference)));
            let annotation = on_method.and_then(|method| gpu_kernel(&method.annotations));
            let annotation = annotation.or_else(|| class.chain().find_map(|class| gpu_kernel(&class.annotations)));
            let options = annotation.map_or_else(|| options_of_class(hierarchy, class.name), |a| Options::of(Some(a)));
            (class.name, class.name.binary_name(), Some(options))
        }
    };
    let options = options.unwrap_or_else(|| Options::of(None));
    KernelSpec { carrier, ..KernelSpec::plain(holder, name, launcher, vec![class.name], options) }
}

impl KernelSpec {
    fn plain(
        holder: TypeName,
        name: String,
        launcher: &'static Launcher,
        subjects: Vec<TypeName>,
        options: Options,
    ) -> Self {
        KernelSpec {
            holder,
            other_holders: Vec::new(),
            name,
            launcher,
            subjects,
            mixed_holder: None,
            options,
            is_guess: false,
            carrier: None,
            form: None,
            is_for_launch: false,
        }
    }
}

fn gpu_kernel(annotations: &[Annotation]) -> Option<&Annotation> {
    annotations.iter().find(|annotation| annotation.ty.as_str() == "dev/sassafras/GpuKernel")
}

/// The nearest annotation around a lambda in this method, which may itself be the body of a lambda.
fn options_at(hierarchy: &Hierarchy, method: MethodRef) -> Options {
    let lambdas = hierarchy.path.lambdas(method.owner).unwrap_or_default();
    let lambdas: Vec<_> = lambdas.into_iter().filter_map(|lambda| hierarchy.class(lambda).ok()).collect();
    let holder = hierarchy.class(method.owner).ok();
    let outer_method = |inner: &MethodRef| {
        let is_synthetic = holder.as_ref()?.declared(*inner)?.flags.0 & 0x1000 != 0;
        let mut specs = lambdas.iter().filter_map(|class| class.lambda.as_ref());
        specs.find(|lambda| is_synthetic && lambda.target == *inner).map(|lambda| lambda.sites[0].method)
    };
    let mut around = std::iter::successors(Some(method), outer_method).take(lambdas.len() + 1);
    let annotation = around.find_map(|method| gpu_kernel(&holder.as_ref()?.declared(method)?.annotations));
    annotation.map_or_else(|| options_of_class(hierarchy, method.owner), |found| Options::of(Some(found)))
}

fn options_of_class(hierarchy: &Hierarchy, name: TypeName) -> Options {
    Options::of(classes_around(hierarchy, name).find_map(|class| gpu_kernel(&class.annotations).cloned()).as_ref())
}

/// The class, and then each that it is declared in.
pub(crate) fn classes_around(hierarchy: &Hierarchy, name: TypeName) -> impl Iterator<Item = Arc<LinkedClass>> {
    const MAX_NESTING: usize = 64;
    let outer = |class: &Arc<LinkedClass>| hierarchy.class(class.enclosing_class?).ok();
    std::iter::successors(hierarchy.class(name).ok(), outer).take(MAX_NESTING)
}
