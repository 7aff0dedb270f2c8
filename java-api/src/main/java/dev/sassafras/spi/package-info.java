/**
 * For libraries that put another programming interface on top of a {@link dev.sassafras.Device}, as those for
 * Rootbeer's programs and for Spark do. Applications do not need it.
 */
package dev.sassafras.spi;
