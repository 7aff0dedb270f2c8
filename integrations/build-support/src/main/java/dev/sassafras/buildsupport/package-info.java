/** What the Maven and Gradle plugins share. It is not an API, and changes with them. */
package dev.sassafras.buildsupport;
