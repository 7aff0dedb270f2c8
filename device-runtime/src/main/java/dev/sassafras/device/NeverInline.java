package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Keeps a large or seldom used method out of its callers. */
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface NeverInline {}
