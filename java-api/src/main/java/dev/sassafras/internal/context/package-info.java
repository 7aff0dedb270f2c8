/** What the public classes stand on, which knows none of them: what a Java thread is running for a launch. */
package dev.sassafras.internal.context;
