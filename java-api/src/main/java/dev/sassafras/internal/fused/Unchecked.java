package dev.sassafras.internal.fused;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Compiles a class without null and bounds checks. Only for one whose operands come from our own code. */
@Target(ElementType.TYPE)
@interface Unchecked {}
