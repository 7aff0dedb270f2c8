//! How an access's index follows from the launch's indices and the loops' counters. Check removal, the schedules and a
//! kernel's footprint all ask here.
//!
//! | part | says | is |
//! |---|---|---|
//! | [`polynomials`] | an index as a polynomial | exact, modulo 2^32 |
//! | [`affine`] | a loop's inductions, and so an index's stride along each loop of a nest | exact, modulo 2^32 |
//! | [`axes`] | whether a value is the same along a row or a column, with `/` and `%` of a flat index undone | exact |
//! | [`slopes`] | its stride from one index to the next | a guess |
//! | [`formulas`] | a value in a form that the host can work out | exact |

pub mod affine;
pub mod axes;
pub mod formulas;
pub mod polynomials;
pub mod slopes;
