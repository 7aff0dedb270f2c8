/** Lays a walked graph out as the device needs it, and sends it. */
package dev.sassafras.internal.stage;
