/**
 * For libraries that put another programming interface on top of {@link dev.sassafras.Device#launch}, as the one for
 * Rootbeer's programs does. Applications do not need it.
 */
package dev.sassafras.spi;
