/** The Gradle plugin {@code dev.sassafras}. */
package dev.sassafras.gradle;
