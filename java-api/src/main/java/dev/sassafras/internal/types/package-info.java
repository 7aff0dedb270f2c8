/** What one kernel does with each class: which fields travel, and what compiled code is told of the class. */
package dev.sassafras.internal.types;
