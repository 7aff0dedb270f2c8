package dev.sassafras.device;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** A native method that marks a case that a substitute does not cover. A call of it fails the launch. */
@Target(ElementType.METHOD)
public @interface Refuses {
    /** Completes "... cannot run on a device". */
    String what();

    String help();
}
