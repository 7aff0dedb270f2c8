//! The contents of the few places that were last read or written.

use crate::support::effects::Region;
use ssa::{Access, Place, Value, Values};

const CAPACITY: usize = 24;

#[derive(Clone, Default)]
pub struct Memory {
    cells: Vec<Cell>,
}

#[derive(Clone, PartialEq)]
struct Cell {
    place: Place,
    address: Values,
    region: Region,
    contents: Contents,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Contents {
    Loaded(Value),
    /// Not yet narrowed to the place's storage.
    Stored(Value),
}

impl Memory {
    pub fn find(&self, place: Place, address: &[Value]) -> Option<Contents> {
        self.cells.iter().rev().find(|cell| *cell.address == *address && cell.place == place).map(|cell| cell.contents)
    }

    pub fn record(&mut self, place: Place, access: Access, address: &[Value], contents: Contents) {
        let region = Region::new(place, access);
        if let Contents::Stored(_) = contents {
            self.cells.retain(|cell| !cell.region.overlaps(region));
        }
        if self.cells.len() == CAPACITY {
            self.cells.remove(0);
        }
        self.cells.push(Cell { place, address: address.into(), region, contents });
    }

    pub fn forget_all(&mut self) {
        self.cells.clear();
    }

    /// Keeps what also holds on another path.
    pub fn intersect(&mut self, other: &Memory) {
        self.cells.retain(|cell| other.cells.contains(cell));
    }
}
