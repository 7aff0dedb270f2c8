package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/**
 * A native method that reads one of the thread's own {@code long} variables, or writes it if the method is void. They
 * start as zero, and may outlive an index. All are in {@link ThreadState}, so that no two share a number.
 */
@Target(ElementType.METHOD)
@interface ThreadVariable {
    int value();
}
