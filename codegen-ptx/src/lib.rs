//! Explicit SSA to PTX and x86-64, through LLVM.
