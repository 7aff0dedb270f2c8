//! What stood in the way of a schedule, for a kernel's report.

use ssa::Position;

#[derive(Clone)]
pub struct Obstacle {
    pub position: Position,
    /// A clause about the loop or the kernel, such as "it may be left early".
    pub reason: &'static str,
}

impl Obstacle {
    pub fn anywhere(reason: &'static str) -> Obstacle {
        Obstacle { position: Position::default(), reason }
    }
}
