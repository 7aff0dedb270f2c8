/** One launch's use of kept objects. */
package dev.sassafras.internal.kept;
