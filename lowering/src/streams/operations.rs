//! The kernels that each operation may launch. This follows `dev.sassafras.internal.stream`, and changes with it.

use super::chains::{self, Chains, Choice, array_source, element_word, leaf_after};
use super::forms::{Form, part_fields};
use super::origins::{self, Found, Origin, Term};
use crate::flow::OrderedMap;
use crate::java::captures::instructions;
use ssa::{Dispatch, MethodRef, Op, TypeName};

const SELECTION: &[&str] = &["Compaction$Pack", "Compaction$Count", "Compaction$Scatter", "Prefix$Level"];
const RADIX_SORT: &[&str] = &["Radix$Count", "Radix$Place", "BlockRadix$Count", "BlockRadix$Place", "Prefix$Level"];
const NARROWING: &[&str] = &["Threshold$Minima", "Threshold$Within"];

/// The terminal operations that take all elements to the host.
const FETCHING: [&str; 8] =
    ["toList", "toArray", "iterator", "spliterator", "forEachOrdered", "findFirst", "findAny", "gather"];

/// The kernels that the terminal operations in one class may launch.
struct Demands<'c, 'a> {
    chains: &'c mut Chains<'a>,
    /// Each with whether it is only a guess that it serves a device's stream.
    kernels: OrderedMap<u32, bool>,
    /// The same for the pipeline at hand.
    is_guess: bool,
    /// Whether the pipeline at hand may want only its first elements.
    is_limited: bool,
}

/// The stream that an operation is applied to.
#[derive(Clone)]
struct Input {
    stages: Vec<u32>,
    element: &'static str,
}

pub fn kernels_of(chains: &mut Chains, holder: TypeName) -> Vec<(Form, bool)> {
    let roots = chains.origins.roots(holder);
    let mut demands = Demands { chains, kernels: OrderedMap::default(), is_guess: false, is_limited: false };
    for (context, code) in roots {
        for inst in instructions(&code.function) {
            let (&Op::Invoke(dispatch, method), args) = (&inst.op, origins::terms(context, inst)) else { continue };
            if chains::is_of_device(method) && method.name == "sort" {
                demands.sort_array(method);
            } else if element_word(method.owner).is_some() && method.name == "concat" {
                let iterator = MethodRef { name: "iterator".into(), ..method };
                args.iter().for_each(|&stream| demands.pipeline(iterator, &[stream]));
            } else if dispatch != Dispatch::Static && (!chains::returns_stream(method) || method.name == "gather") {
                demands.pipeline(method, &args);
            }
        }
    }
    demands.kernels.iter().map(|(&kernel, &is_guess)| (demands.chains.form(kernel), is_guess)).collect()
}

impl Demands<'_, '_> {
    /// Does nothing unless the call ends a device's stream.
    fn pipeline(&mut self, terminal: MethodRef, args: &[Term]) {
        let Some(element) = element_word(terminal.owner) else { return };
        let calls = self.chains.calls(args[0], terminal.owner);
        if calls.is_empty() {
            return;
        }
        let input = Input { stages: self.chains.stages(&calls), element };
        let earlier = self.chains.earlier(calls).into_iter();
        let earlier: Vec<_> = earlier.filter_map(|(context, value)| self.chains.origins.call(context, value)).collect();
        self.is_limited = terminal.name.starts_with("find") || earlier.iter().any(|(method, _)| method.name == "limit");
        self.is_guess = !self.chains.comes_from_device(args[0]);
        if self.is_limited {
            self.library(&["Gather"]);
        }
        self.terminal(terminal, &input, &args[1..]);
        for (method, args) in earlier {
            let Some(element) = element_word(method.owner) else { continue };
            let calls = self.chains.calls(args[0], method.owner);
            if !calls.is_empty() {
                let input = Input { stages: self.chains.stages(&calls), element };
                self.intermediate(method, &input, &args[1..]);
            }
        }
    }

    fn terminal(&mut self, method: MethodRef, input: &Input, args: &[Term]) {
        let (element, stages) = (input.element, Some(input.stages.clone()));
        let family = if element == "Double" { "OfDoubles" } else { "OfIntegers" };
        let functions: Vec<_> = args.iter().map(|&function| self.chains.function(function)).collect();
        match (method.name.as_str(), element, &functions[..]) {
            (name, ..) if FETCHING.contains(&name) => {
                self.evaluate(input);
                if element != "Object" {
                    self.kernel(&format!("Unload$To{element}s"), &[]);
                }
            }
            ("forEach", _, [action]) => {
                let last = self.then(input, "Peek", action);
                self.kernel("Visit", &[Some(last.stages)]);
            }
            (name @ ("anyMatch" | "allMatch" | "noneMatch"), _, [test]) => {
                let last = self.then(input, if name == "allMatch" { "Reject" } else { "Filter" }, test);
                self.places(&last);
            }
            ("count", ..) => self.kernel("Total$Count", &[stages]),
            ("sum", ..) => self.kernel(&format!("Total${family}"), &[stages]),
            (name @ ("min" | "max"), _, [comparator]) => {
                let choosing = if name == "min" { "Reduce$Least" } else { "Reduce$Greatest" };
                let operator = self.chains.one(choosing, std::slice::from_ref(comparator));
                self.kernel("Reduce", &[stages, operator]);
            }
            ("min" | "max" | "average" | "summaryStatistics", ..) => {
                self.kernel(&format!("Statistics${family}"), &[stages])
            }
            ("reduce", "Object", [operator]) => self.kernel("Reduce", &[stages, operator.clone()]),
            ("reduce", "Object", [_, operator]) => self.kernel("Reduce$FromIdentity", &[stages, operator.clone()]),
            ("reduce", "Object", [_, both @ ..]) => self.accumulate(input, "Recipe$Folding", both),
            ("reduce", _, [.., operator]) => self.kernel(&format!("Fold$Of{element}s"), &[stages, operator.clone()]),
            ("collect", _, [_, _, _]) => self.accumulate(input, &format!("Recipe$Of{element}s"), &functions),
            ("collect", ..) => self.collect(input, args[0]),
            _ => {}
        }
    }

    fn intermediate(&mut self, method: MethodRef, input: &Input, args: &[Term]) {
        let is_of_objects = input.element == "Object";
        match method.name.as_str() {
            "limit" => self.evaluate(input),
            "skip" => {
                self.evaluate(input);
                self.library(&["Gather"]);
            }
            "takeWhile" | "dropWhile" => {
                self.evaluate(input);
                let (leaf, test) = (self.leaf(input.element), self.chains.function(args[0]));
                let ending = self.then(&leaf, "Reject", &test);
                self.places(&ending);
            }
            "sorted" if is_of_objects => self.sort_objects(input, args.first().copied()),
            "sorted" => {
                self.store(input);
                self.sort_columns();
            }
            "distinct" if is_of_objects => self.kernel("Group", &[Some(input.stages.clone())]),
            "distinct" => {
                self.evaluate(input);
                let stored = self.leaf(input.element);
                self.kernel("Group$OfNumbers", &[Some(stored.stages)]);
                self.library(&[&["Group$Firsts"], SELECTION].concat());
            }
            name if name.starts_with("flatMap") => {
                let (stage, function) = (format!("F{}", &name[1..]), self.chains.function(args[0]));
                let arrays = self.then(input, &stage, &function);
                self.produce(&arrays);
            }
            _ => {}
        }
    }

    /// As `Elements.evaluate`.
    fn evaluate(&mut self, input: &Input) {
        let leaf = self.leaf(input.element);
        let stages: Vec<_> = input.stages.iter().copied().filter(|stage| !leaf.stages.contains(stage)).collect();
        let input = Input { stages, ..*input };
        if input.element != "Object" && !input.stages.is_empty() {
            self.store(&input);
        } else if input.element == "Object" {
            if self.may_keep_items(&input) {
                self.places(&input);
            }
            if self.may_change_items(&input) {
                self.produce(&input);
            }
        }
    }

    fn store(&mut self, input: &Input) {
        self.kernel("Store", &[Some(input.stages.clone())]);
        self.select_if_dropping(input);
    }

    fn produce(&mut self, input: &Input) {
        self.kernel("Produce", &[Some(input.stages.clone())]);
        self.select_if_dropping(input);
    }

    fn places(&mut self, input: &Input) {
        self.kernel("Store", &[Some(input.stages.clone())]);
        self.library(&[&["Gather"], SELECTION].concat());
    }

    fn select_if_dropping(&mut self, input: &Input) {
        if self.chains.leads_to(&input.stages, |_| true, |stage| stage.ends_with("$Filter")) {
            self.library(SELECTION);
        }
    }

    fn may_keep_items(&self, input: &Input) -> bool {
        self.chains.leads_to(&input.stages, keeps_items, |stage| stage == "Sources$Item")
    }

    fn may_change_items(&self, input: &Input) -> bool {
        self.chains.leads_to(&input.stages, keeps_items, |stage| !keeps_items(stage) && stage != "Sources$Item")
    }

    fn sort_array(&mut self, method: MethodRef) {
        let Some(source) = method.parameter_descriptors().next().and_then(array_source) else { return };
        (self.is_limited, self.is_guess) = (false, false);
        let stages = self.chains.one(source, &[]);
        self.kernel("Store", &[stages]);
        self.kernel(&source.replace("Sources$", "Unload$To").replace("Array", "s"), &[]);
        self.sort_columns();
    }

    fn sort_columns(&mut self) {
        self.library(&[&["Radix$Varying"], RADIX_SORT].concat());
        if self.is_limited {
            self.library(&[NARROWING, SELECTION].concat());
        }
    }

    /// As `ObjectSort.sort`.
    fn sort_objects(&mut self, input: &Input, comparator: Option<Term>) {
        self.evaluate(input);
        let (choice, keys) = match comparator {
            None => (self.chains.one("MergeSort$NaturalOrder", &[]), vec![("Unbox", None)]),
            Some(term) => {
                let found = self.chains.origins.of_any(term, TypeName::new("java/util/Comparator"));
                (self.chains.choice(&found), self.sort_keys(found))
            }
        };
        self.kernel("MergeSort", &[choice]);
        let items = self.leaf("Object");
        for (stage, function) in &keys {
            let mut rows = vec![items.clone()];
            rows.extend((*stage != "Unbox" && self.may_keep_items(input)).then(|| input.clone()));
            for rows in rows {
                let keyed = match (*stage, function) {
                    ("Unbox", Some(function)) => {
                        let boxes = self.then(&rows, "Map", function);
                        self.then(&boxes, stage, &None)
                    }
                    _ => self.then(&rows, stage, &function.clone().flatten()),
                };
                self.store(&keyed);
            }
        }
        if !keys.is_empty() {
            self.library(&["Gather"]);
            self.sort_columns();
        }
    }

    /// The stage and the function of each key that `SortKey` may find.
    fn sort_keys(&mut self, comparators: Found) -> Vec<(&'static str, Option<Choice>)> {
        let (mut pending, mut keys, mut next) = (comparators.origins, Vec::new(), 0);
        while let Some(&comparator) = pending.get_index(next) {
            next += 1;
            let (maker, captures) = (self.maker_of(comparator), self.captures(comparator));
            let mut key = |stage| (stage, Some(self.chains.choice(&captures[0].1)));
            match (maker.as_str(), captures.len()) {
                ("comparing", 1) => keys.push(key("Unbox")),
                ("comparingInt", 1) => keys.push(key("MapToInt")),
                ("comparingLong", 1) => keys.push(key("MapToLong")),
                ("comparingDouble", 1) => keys.push(key("MapToDouble")),
                ("NaturalOrderComparator" | "ReverseComparator", _) => keys.push(("Unbox", None)),
                ("thenComparing" | "ReverseComparator2", _) => {
                    pending.extend(captures.into_iter().flat_map(|(_, inner)| inner.origins));
                }
                _ => {}
            }
        }
        keys
    }

    /// As `Collecting.container`.
    fn collect(&mut self, input: &Input, collector: Term) {
        let collectors = self.chains.origins.of_any(collector, TypeName::new("java/util/stream/Collector"));
        if collectors.is_open {
            self.evaluate(input);
            self.accumulate(input, "Recipe$OfCollector", &[None, None, None]);
        }
        for collector in collectors.origins {
            let [supplier, accumulators, combiner] =
                [("supplier", "Supplier"), ("accumulator", "BiConsumer"), ("combiner", "BinaryOperator")].map(
                    |(name, ty)| {
                        let descriptor = format!("()Ljava/util/function/{ty};");
                        self.chains
                            .origins
                            .result(collector, MethodRef::new("java/util/stream/Collector", name, &descriptor))
                    },
                );
            let mut is_general = accumulators.is_open;
            for &accumulator in &accumulators.origins {
                is_general |= !self.collect_specially(input, accumulator, &combiner);
            }
            if is_general {
                let functions = [supplier, accumulators, combiner].map(|found| self.chains.choice(&found));
                self.accumulate(input, "Recipe$OfCollector", &functions);
            }
        }
    }

    /// Returns whether the accumulator is sure to have a way of its own.
    fn collect_specially(&mut self, input: &Input, accumulator: Origin, combiners: &Found) -> bool {
        let captures = self.captures(accumulator);
        let capture = |ty: &str, number: usize| {
            let mut of_type = captures.iter().filter(|(class, _)| class.as_str().ends_with(ty));
            of_type.nth(number).map(|(_, found)| found.clone()).unwrap_or_default()
        };
        let [first, second] = [0, 1].map(|number| self.chains.choice(&capture("/Function", number)));
        match self.maker_of(accumulator).as_str() {
            "adding" => self.evaluate(input),
            "uniqKeysMapAccumulator" => {
                let entries = self.chains.one("ObjectStages$ToEntry", &[Some(input.stages.clone()), first, second]);
                self.produce(&Input { stages: entries.unwrap_or_default(), element: "Object" });
            }
            "toMap" => {
                let merger = self.chains.choice(&capture("/BinaryOperator", 0));
                let recipe = self.chains.one("Recipe$Merging", &[second, merger]);
                self.group_items(input, &first);
                self.accumulate_groups(recipe);
            }
            "groupingBy" => {
                let adders = capture("/BiConsumer", 0);
                if !self.group(input, &first, &adders) {
                    let mut combiner = Found::default();
                    for (_, inner) in
                        combiners.origins.iter().flat_map(|&merger| self.captures(merger)).collect::<Vec<_>>()
                    {
                        combiner.origins.extend(inner.origins);
                        combiner.is_open |= inner.is_open;
                    }
                    let functions = [capture("/Supplier", 0), adders, combiner].map(|found| self.chains.choice(&found));
                    let recipe = self.chains.one("Recipe$OfCollector", &functions);
                    self.group_items(input, &first);
                    self.accumulate_groups(recipe);
                }
            }
            "partitioningBy" => {
                let test = self.chains.choice(&capture("/Predicate", 0));
                let classifier = self.chains.one("Group$Partitioning", &[test]);
                return self.group(input, &classifier, &capture("/BiConsumer", 0));
            }
            _ => return false,
        }
        true
    }

    /// For the adders that sum or that only add. Returns whether all are such.
    fn group(&mut self, input: &Input, classifier: &Choice, adders: &Found) -> bool {
        let (stages, null) = (Some(input.stages.clone()), Some(Vec::new()));
        let mut are_special = !adders.is_open;
        let mut kinds: Vec<_> =
            adders.origins.iter().map(|&adder| (self.maker_of(adder), self.captures(adder).pop())).collect();
        kinds.extend(
            ["summingInt", "summingLong", "adding"]
                .iter()
                .filter(|_| adders.is_open)
                .map(|name| (name.to_string(), None)),
        );
        for (maker, term) in kinds {
            let term = term.and_then(|(_, found)| self.chains.choice(&found));
            let terms = match maker.as_str() {
                "summingInt" | "averagingInt" => [term, null.clone()],
                "summingLong" | "averagingLong" => [null.clone(), term],
                "adding" => {
                    self.group_items(input, classifier);
                    continue;
                }
                _ => {
                    are_special = false;
                    continue;
                }
            };
            self.kernel("Group", &[&[stages.clone(), classifier.clone()], &terms[..]].concat());
            self.library(&["Tally$Add", "Tally$Sum"]);
        }
        are_special
    }

    /// As `Elements.asItems`, and then the groups of those.
    fn group_items(&mut self, input: &Input, classifier: &Choice) {
        if self.may_keep_items(input) {
            self.kernel("Group", &[Some(input.stages.clone()), classifier.clone()]);
        }
        if self.may_change_items(input) {
            self.produce(input);
            let items = self.leaf("Object");
            self.kernel("Group", &[Some(items.stages), classifier.clone()]);
        }
    }

    fn accumulate_groups(&mut self, recipe: Choice) {
        self.kernel("AccumulateGroups", &[recipe]);
        self.library(&[&["AccumulateGroups$Starts", "Gather"], RADIX_SORT].concat());
    }

    fn accumulate(&mut self, input: &Input, recipe: &str, functions: &[Choice]) {
        let recipe = self.chains.one(recipe, functions);
        self.kernel("Accumulate", &[Some(input.stages.clone()), recipe]);
    }

    /// What `JdkFunction` knows an object by: the method of the JDK's in which a lambda stands, or else its class's own
    /// name. An accumulator that only adds is `adding`. It is empty for the program's objects.
    fn maker_of(&self, object: Origin) -> String {
        let class = object.class().and_then(|class| self.chains.origins.hierarchy.class(class).ok());
        let Some(class) = class.filter(|class| class.source == frontend_jvm::Source::Jdk) else { return String::new() };
        match &class.lambda {
            Some(lambda) if lambda.holder.as_str() == "java/util/stream/Collectors" && class.fields.is_empty() => {
                "adding".to_owned()
            }
            Some(lambda) => lambda.sites[0].method.name.to_string(),
            None => class.name.as_str().rsplit('$').next().unwrap_or_default().to_owned(),
        }
    }

    /// The type and the contents of each of its part fields.
    fn captures(&mut self, object: Origin) -> Vec<(TypeName, Found)> {
        let fields = object.class().map_or(Vec::new(), |class| part_fields(self.chains.origins.hierarchy, class));
        fields
            .into_iter()
            .filter_map(|field| Some((field.reference_type()?, self.chains.origins.field(object, field))))
            .collect()
    }

    /// Adds a stage whose elements are taken to be of the same kind.
    fn then(&mut self, input: &Input, stage: &str, function: &Choice) -> Input {
        let name = format!("{}Stages${stage}", input.element);
        Input { stages: vec![self.chains.part(&name, &[Some(input.stages.clone()), function.clone()])], ..*input }
    }

    fn leaf(&mut self, element: &'static str) -> Input {
        Input { stages: vec![self.chains.part(leaf_after(element), &[])], element }
    }

    fn kernel(&mut self, name: &str, parts: &[Choice]) {
        *self.kernels.entry(self.chains.part(name, parts)).or_insert(true) &= self.is_guess;
    }

    fn library(&mut self, names: &[&str]) {
        names.iter().for_each(|name| self.kernel(name, &[]));
    }
}

fn keeps_items(stage: &str) -> bool {
    ["ObjectStages$Filter", "ObjectStages$Peek"].contains(&stage)
}
