/**
 * The code that the compiler links into kernels. It never runs on a JVM, and is frozen into each kernel image, so it
 * keeps no static state and makes no instances of its own classes: the host would have to supply those.
 */
package dev.sassafras.device;
