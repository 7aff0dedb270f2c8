package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Compiles a method, or all of a class, without null, bounds, divide, size and store checks. */
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Unchecked {}
