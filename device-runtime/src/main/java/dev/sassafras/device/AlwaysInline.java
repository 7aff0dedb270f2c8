package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Inlines a method whatever its size. */
@Target(ElementType.METHOD)
public @interface AlwaysInline {}
