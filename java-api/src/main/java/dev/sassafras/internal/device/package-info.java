/** The public API's implementation: opens devices by name, and turns each call into a launch. */
package dev.sassafras.internal.device;
