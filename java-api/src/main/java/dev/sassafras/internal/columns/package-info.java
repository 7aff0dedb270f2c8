/**
 * Carries a list's items, and a map's results, outside the walk. Items travel as a column for each field that the
 * kernel uses, from which the device builds their objects; so every kernel runs on them unchanged.
 */
package dev.sassafras.internal.columns;
