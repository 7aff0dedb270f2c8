package dev.sassafras.internal.launch;

import dev.sassafras.internal.jni.Role;

/** What a walk starts from, beside static fields. */
public interface Arguments {
    /** What compiled code takes in this role, or null if the launch has no such part. */
    Object argument(Role role);
}
