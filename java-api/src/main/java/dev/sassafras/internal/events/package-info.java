/** Events for the JDK Flight Recorder. */
package dev.sassafras.internal.events;
