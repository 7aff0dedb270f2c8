package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * The substitute, or each in the class, does what its target is specified to do, whatever code the JDK has for that. So
 * that code needs no fingerprint.
 */
@Target({ElementType.METHOD, ElementType.TYPE})
public @interface BySpecification {}
