/** The devices that run compiled code, {@code gpu} and {@code cpu}. They differ here only in sizes. */
package dev.sassafras.internal.compiled;
