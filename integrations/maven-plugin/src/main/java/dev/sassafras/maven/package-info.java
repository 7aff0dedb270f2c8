/** The goals of {@code sassafras-maven-plugin}. */
package dev.sassafras.maven;
