/** Reads what a kernel left on the device, makes its new objects on the host, and stores what it changed. */
package dev.sassafras.internal.commit;
