//! What every schedule asks of an access: how its index follows from the launch's indices and the loops' counters.
//!
//! | part | says | is |
//! |---|---|---|
//! | [`polynomials`] | an index as a polynomial, and so its stride along a loop | exact, modulo 2^32 |
//! | [`axes`] | whether a value is the same along a row or a column, with `/` and `%` of a flat index undone | exact |
//! | [`slopes`] | its stride from one index to the next | a guess |
//! | [`formulas`] | a value in a form that the host can work out | exact |

pub mod axes;
pub mod formulas;
pub mod polynomials;
pub mod slopes;
