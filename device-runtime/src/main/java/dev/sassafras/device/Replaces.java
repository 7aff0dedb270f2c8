package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * Calls of the named methods run this static method instead. An instance method's receiver comes first, and a reference
 * parameter may be of any supertype. A target that the JDK at hand lacks is an error.
 */
@Target(ElementType.METHOD)
public @interface Replaces {
    /** Each as {@code java/lang/StrictMath.sin(D)D}. */
    String[] value();

    /** The first JDK release that this holds for. */
    int since() default 0;

    /** The first JDK release that this no longer holds for. */
    int before() default Integer.MAX_VALUE;
}
