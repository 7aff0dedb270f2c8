//! Java-aware optimisation of a kernel's SSA.
