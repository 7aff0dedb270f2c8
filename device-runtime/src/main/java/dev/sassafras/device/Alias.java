package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * A native method that stands for a member of the JDK, whatever its access. For a field, it writes if it is void and
 * reads otherwise; for a constructor, it makes the object. A receiver comes first, and must not be null.
 */
@Target(ElementType.METHOD)
public @interface Alias {
    /** As {@code java/lang/String.value:[B} or {@code java/lang/String.<init>([BB)V}. */
    String value();
}
