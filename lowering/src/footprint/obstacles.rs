//! What keeps a kernel on one device, whichever objects it is launched with.

use crate::flow::{Flow, InstanceId};

const PRINTING: &str = "dev/sassafras/device/jdk/Printing";
const FUNCTIONS: &str = "dev/sassafras/device/Functions";
/// Their code may answer otherwise than the JVM's: the functions of `Math` that need not be exact, and `Gpu`.
const UNLIKE_THE_HOST: [&str; 2] = ["dev/sassafras/device/math/", "dev/sassafras/device/Drivers"];

pub fn obstacle(flow: &Flow, root: InstanceId, fast_math: bool) -> Option<String> {
    let method = |id: InstanceId| flow.instances[id].body.method;
    let reachable = flow.reachable(root);
    let is_combiner =
        |&id: &InstanceId| method(id).owner.as_str() == FUNCTIONS && method(id).name.starts_with("combine");
    let combiners: Vec<_> = reachable.iter().copied().filter(is_combiner).collect();
    let is_unlike_the_host = |id| UNLIKE_THE_HOST.iter().any(|prefix| method(id).owner.as_str().starts_with(prefix));
    let reason = if fast_math && !combiners.is_empty() {
        "with fastMath, each kind of device rounds a reduction in its own way"
    } else if combiners.into_iter().flat_map(|id| flow.reachable(id)).any(is_unlike_the_host) {
        "the host would join the parts, and the combiner calls methods of Math or Gpu that answer otherwise there"
    } else if reachable.iter().any(|&id| method(id).owner.as_str() == PRINTING) {
        "the kernel may print, which one device does in the order of the indices"
    } else {
        return None;
    };
    Some(reason.to_owned())
}
