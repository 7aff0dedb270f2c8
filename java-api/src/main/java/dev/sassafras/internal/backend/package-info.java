/** What every kind of device implements, with the lifetime and the asynchronous work that they share. */
package dev.sassafras.internal.backend;
