//! What belongs to `launch`: which of it a kernel uses, and the rule that a shared array ends with its block.

use crate::diagnostic::method_name;
use crate::flow::facts::Object;
use crate::flow::{Flow, InstanceId, Location, OrderedSet, Target};
use crate::java::blocks::coordinate;
use crate::java::layout::Layout;
use crate::java::runtime::THROWABLE;
use crate::{Diagnostic, problems};
use kernel_image::abi::{
    BLOCK_BARRIER, BLOCK_CONTROL, BLOCK_GRID_BARRIER, BLOCK_LAUNCH, BLOCK_NAMED_BARRIERS, BLOCK_SHARED_ARRAYS,
    BLOCK_WARP,
};
use ssa::analysis::{Dominators, Loops, Predecessors};
use ssa::{MethodRef, Op, Place};

/// The feature that a method of the API needs; none if it works in every kind of launch.
pub fn feature_of(method: MethodRef) -> Option<u32> {
    match (method.owner.as_str().strip_prefix("dev/sassafras/")?, method.name.as_str()) {
        ("Shared", _) => Some(BLOCK_SHARED_ARRAYS),
        ("Warp", "lane") => Some(BLOCK_LAUNCH),
        ("Warp", _) => Some(BLOCK_WARP),
        ("Gpu", "barrier") => Some(BLOCK_BARRIER),
        ("Gpu", "gridBarrier") => Some(BLOCK_GRID_BARRIER),
        ("Gpu", "arrive" | "arriveAndWait") => Some(BLOCK_NAMED_BARRIERS),
        ("Gpu", name) => coordinate(name).map(|_| BLOCK_LAUNCH),
        _ => None,
    }
}

pub fn outside_launch(method: MethodRef) -> Diagnostic {
    Diagnostic::new(format!("{} works only under Device.launch, where you choose the grid", method_name(method)))
        .with_help("give the kernel to launch with a Grid; Gpu.threadId and Atomics work in every kind of launch")
}

pub fn features(flow: &Flow) -> u32 {
    if !flow.has_blocks {
        return 0;
    }
    let features = flow.instances.values().filter_map(|instance| feature_of(instance.body.method));
    let used = features.fold(BLOCK_LAUNCH, |all, feature| all | feature);
    let uses = |feature| used & feature != 0;
    let waits_elsewhere = uses(BLOCK_GRID_BARRIER | BLOCK_NAMED_BARRIERS) || uses(BLOCK_BARRIER) && uses(BLOCK_WARP);
    // The other kind of barrier saves a load, but compute-sanitizer reports it when a warp's lanes arrive apart.
    let is_seldom = uses(BLOCK_BARRIER) && !has_barrier_in_loop(flow);
    if waits_elsewhere || is_seldom { used | BLOCK_CONTROL } else { used }
}

fn has_barrier_in_loop(flow: &Flow) -> bool {
    let is_barrier = |id: InstanceId| feature_of(flow.instances[id].body.method) == Some(BLOCK_BARRIER);
    flow.instances.values().filter(|caller| caller.callees().any(is_barrier)).any(|caller| {
        let predecessors = Predecessors::new(&caller.body.function);
        let loops = Loops::new(&predecessors, &Dominators::new(&predecessors));
        let mut in_loops = caller.sites.iter().filter(|((block, _), _)| loops.depth(*block) > 0);
        in_loops.any(|(_, site)| site.targets.iter().filter_map(Target::instance).any(is_barrier))
    })
}

/// Refuses each store of a shared array in a place that the host, or another block, may come to.
pub fn check_shared_arrays(flow: &mut Flow, root: InstanceId) -> Result<(), Vec<Diagnostic>> {
    if flow.shared_places.is_empty() {
        return Ok(());
    }
    let lasting = lasting_objects(flow);
    let mut problems = OrderedSet::default();
    for id in flow.instances.keys() {
        let body = flow.instances[id].body.clone();
        for &block in &body.order {
            let live = &body.function.blocks[block].insts[..flow.instances[id].completing[block]];
            for (index, inst) in live.iter().enumerate() {
                let (Op::Put(place, _) | Op::Update(place, ..)) = inst.op else { continue };
                let facts = &flow.instances[id].facts;
                let (holder, value) = (facts[inst.args[0]], facts[inst.args[inst.args.len() - 1]]);
                if !flow.facts.objects(value).iter().any(|object| object.is_in_shared_memory()) {
                    continue;
                }
                let lasts = |holder: &Object| holder.is_host() || lasting.contains(holder);
                if matches!(place, Place::Static(_)) || flow.accessed(place, holder).iter().any(lasts) {
                    let path = problems::path_to_point(flow, root, id, (block, index));
                    problems.extend(path.map(|path| Diagnostic { path, ..outliving(place) }));
                }
            }
        }
    }
    if problems.is_empty() { Ok(()) } else { Err(problems.into_iter().collect()) }
}

/// The made objects that are stored in the host's, or may be thrown to it, and all that they lead to.
fn lasting_objects(flow: &Flow) -> OrderedSet<Object> {
    let is_exception = |object: &Object| !object.is_host() && flow.hierarchy.is_subtype(object.ty, *THROWABLE);
    let exceptions: Vec<Object> = flow.facts.all_objects().filter(is_exception).collect();
    let classes = exceptions.iter().filter_map(|exception| flow.hierarchy.class(exception.ty).ok());
    let thrown = classes.flat_map(|class| Layout::of(&class).fields).map(|(field, _)| field);
    let written = flow.host_fields.iter().chain(&flow.statics).filter(|(_, usage)| usage.written);
    let fields = written.map(|(&field, _)| field).chain(thrown).map(Location::Field);
    let mut lasting = flow.made_objects_behind(fields.chain([Location::HostElements]).collect(), |_| true);
    lasting.extend(exceptions);
    lasting
}

fn outliving(place: Place) -> Diagnostic {
    let target = match place {
        Place::Field(field) | Place::Static(field) => format!("{}.{}", field.owner.binary_name(), field.name),
        _ => "an array's element".to_owned(),
    };
    Diagnostic::new(format!("a Shared array is stored in {target}, where it would outlive its block"))
        .with_help("keep it in local variables and pass it to methods, or store a copy of it")
}
