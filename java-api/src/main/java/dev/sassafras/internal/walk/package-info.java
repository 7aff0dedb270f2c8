/**
 * Finds the objects that a kernel can reach, the host's and the kept ones. Each reference is read from the host once, so
 * what goes up is consistent even if host threads are writing.
 */
package dev.sassafras.internal.walk;
