/** Finds the compiled kernel for an object, and ties it to the running classes. Nothing here depends on a device. */
package dev.sassafras.internal.link;
