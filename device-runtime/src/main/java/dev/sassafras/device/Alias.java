package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * A native method that stands for a member of the JDK, whatever its access. For a field, it writes if it is void.
 * Otherwise it gives the old value: with one operand it adds that atomically, and with two it compares and exchanges.
 * For a constructor, it makes the object. A receiver comes first, and must not be null.
 */
@Target(ElementType.METHOD)
public @interface Alias {
    /** As {@code java/lang/String.value:[B} or {@code java/lang/String.<init>([BB)V}. */
    String value();

    /** The first JDK release that has the member. */
    int since() default 0;

    /** The first JDK release that no longer has it. */
    int before() default Integer.MAX_VALUE;
}
