//! Turns a kernel and all that it reaches into explicit SSA.
