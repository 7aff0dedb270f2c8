/** The host's side of the task queue: which tasks wait for which, and the launches between the handler's turns. */
package dev.sassafras.internal.tasks;
