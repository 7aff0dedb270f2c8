//! Decides which of the refused calls that a kernel reaches are reported at build time, and finds the path to each.
//!
//! One is if the user's own code makes it, or calls a library method that cannot return without making it. One in a
//! library's cold path, or in a subtype that only might arrive, is not. Either hands back an index that reaches it.

use crate::Diagnostic;
use crate::diagnostic::method_name;
use crate::flow::{Callee, Flow, InstanceId, OrderedMap, Point, Target, is_omission};
use frontend_jvm::Source;
use ssa::{Frame, Op, TypeName};

/// For each instance that a breadth-first search found, the call by which it did.
struct Paths<'f, 'a> {
    flow: &'f Flow<'a>,
    callers: OrderedMap<InstanceId, Option<(InstanceId, Point)>>,
}

impl<'f, 'a> Paths<'f, 'a> {
    fn search(flow: &'f Flow<'a>, root: InstanceId, follows: impl Fn(InstanceId, Point, &Target) -> bool) -> Self {
        let mut callers = OrderedMap::from_iter([(root, None)]);
        let mut next = 0;
        while let Some((&id, _)) = callers.get_index(next) {
            for (point, target) in calls(flow, id).filter(|(point, target)| follows(id, *point, target)) {
                if let Some(callee) = target.instance() {
                    callers.entry(callee).or_insert(Some((id, point)));
                }
            }
            next += 1;
        }
        Paths { flow, callers }
    }

    fn frames(&self, call: Option<(InstanceId, Point)>) -> Vec<Frame> {
        let calls = std::iter::successors(call, |(id, _)| self.callers[id]);
        let positions = calls
            .map(|(id, (block, index))| &self.flow.instances[id].body.function.blocks[block].insts[index].position);
        positions.flat_map(|position| position.frames().cloned()).collect()
    }
}

fn calls<'f>(flow: &'f Flow, id: InstanceId) -> impl Iterator<Item = (Point, &'f Target)> {
    flow.instances[id].sites.iter().flat_map(|(&point, site)| site.targets.iter().map(move |target| (point, target)))
}

pub fn find(flow: &Flow, root: InstanceId) -> Vec<Diagnostic> {
    let certain = Paths::search(flow, root, |_, _, target| !target.is_speculative);
    // One for each line: `new File(name).exists()` is one mistake.
    let mut problems = OrderedMap::default();
    for &id in certain.callers.keys().filter(|&&id| id == root || flow.instances[id].body.source == Source::Input) {
        for (point, target) in calls(flow, id).filter(|(_, target)| !target.is_speculative) {
            let problem = match &target.callee {
                Callee::Refused(problem) => Some((**problem).clone()),
                Callee::Code(callee) => unavoidable_refusal(flow, *callee),
            };
            if let Some(mut problem) = problem {
                let call = certain.frames(Some((id, point)));
                let line = call.first().map(|frame| (frame.method, frame.line));
                problem.path.extend(call);
                problems.entry(line).or_insert(problem);
            }
        }
    }
    problems.into_values().collect()
}

/// Each refused call that the kernel reaches, with the innermost line of the user's on the shortest way there.
/// Those that the budget has left out are only counted.
pub fn describe_all(flow: &Flow, root: InstanceId) -> Vec<String> {
    let all = Paths::search(flow, root, |_, _, _| true);
    let mut seen = OrderedMap::default();
    for &id in all.callers.keys() {
        for (point, target) in calls(flow, id) {
            if let Callee::Refused(problem) = &target.callee {
                seen.entry(problem).or_insert((id, point));
            }
        }
    }
    let (mut lines, mut left_out) = (Vec::new(), OrderedMap::<_, usize>::default());
    for (problem, call) in seen {
        let frames = all.frames(Some(call));
        let from = match frames.iter().find(|frame| flow.hierarchy.source(frame.method.owner) == Some(Source::Input)) {
            Some(Frame { method, line: Some(line), .. }) => format!("; from {}:{line}", method_name(*method)),
            _ => String::new(),
        };
        if is_omission(problem) {
            *left_out.entry(from).or_default() += 1;
        } else {
            lines.push(format!("{}{from}", problem.message));
        }
    }
    lines.extend(left_out.iter().map(|(from, count)| format!("{count} methods that were left out as unlikely{from}")));
    lines
}

/// Whether no call that the runtime makes of the kernel's interface can return.
pub fn never_returns(flow: &Flow, interface: TypeName) -> bool {
    let drivers = flow.instances.values().filter(|instance| instance.body.source == Source::Runtime);
    !drivers.flat_map(|driver| driver.sites.iter().map(move |(&point, site)| (driver, point, site))).any(|(driver, (block, index), site)| {
        matches!(driver.body.function.blocks[block].insts[index].op, Op::Invoke(_, method) if method.owner == interface)
            && site.targets.iter().filter_map(Target::instance).any(|callee| flow.instances[callee].returns)
    })
}

/// The refused call that keeps a library method from ever returning.
fn unavoidable_refusal(flow: &Flow, method: InstanceId) -> Option<Diagnostic> {
    let is_stuck = |id: InstanceId| !flow.instances[id].returns && flow.instances[id].body.source != Source::Input;
    let is_main_path = |id: InstanceId, (block, _): Point| !flow.instances[id].body.function.blocks[block].cold;
    if !is_stuck(method) {
        return None;
    }
    let stuck = Paths::search(flow, method, |id, point, target| {
        is_main_path(id, point) && !target.is_speculative && target.instance().is_some_and(is_stuck)
    });
    stuck.callers.keys().find_map(|&id| {
        calls(flow, id).find_map(|(point, target)| match &target.callee {
            Callee::Refused(problem) if is_main_path(id, point) && !target.is_speculative => {
                let problem = Diagnostic { path: stuck.frames(Some((id, point))), ..(**problem).clone() };
                // The remedy for the refused call is for whoever wrote it.
                let called = &flow.instances[method].body;
                let remedy = problem
                    .help
                    .as_ref()
                    .map_or(String::new(), |help| format!("{help}; or, since that is in a library, "));
                let help = format!("{remedy}call {} on the host", method_name(called.method));
                Some(if called.source == Source::Library { problem.with_help(&help) } else { problem })
            }
            _ => None,
        })
    })
}

/// The shortest path of calls to an instruction, innermost first.
pub fn path_to_point(flow: &Flow, root: InstanceId, id: InstanceId, point: Point) -> Option<Vec<Frame>> {
    let all = Paths::search(flow, root, |_, _, _| true);
    all.callers.contains_key(&id).then(|| all.frames(Some((id, point))))
}

pub fn path_to(flow: &Flow, root: InstanceId, text: &str) -> Vec<Frame> {
    let all = Paths::search(flow, root, |_, _, _| true);
    let found = all.callers.iter().find(|(id, _)| method_name(flow.instances[**id].body.method).contains(text));
    found.map_or(Vec::new(), |(&id, &call)| {
        let method = flow.instances[id].body.method;
        [vec![Frame { method, file: None, line: None, caller: Default::default() }], all.frames(call)].concat()
    })
}
