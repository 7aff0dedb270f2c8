/**
 * The running JVM as the bridge needs it: raw fields, layouts, class files, lambdas' classes and identity hashes.
 *
 * <p>No cache here or in the packages above refers strongly to a class, so none keeps a class loader alive.
 */
package dev.sassafras.internal.host;
