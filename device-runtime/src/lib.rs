//! The class files of the Java code that the compiler links into kernels.
