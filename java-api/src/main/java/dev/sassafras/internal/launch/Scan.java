package dev.sassafras.internal.launch;

import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.jni.Role;
import java.util.Objects;

/** A prefix scan of an array of numbers, in place. The kernel is the API's {@code PrefixOperator} for their type. */
public record Scan(ValueType type, Object kernel, Object values, int size) implements Launch {
    public Scan {
        Objects.requireNonNull(kernel, "kernel");
    }

    @Override
    public Operation operation() {
        return type.scan;
    }

    @Override
    public Object argument(Role role) {
        return role == Role.VALUES ? new Object[] {values} : Launch.super.argument(role);
    }
}
