package dev.sassafras.internal.stream;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.Measurements;
import dev.sassafras.internal.backend.Backend;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A view of a device, as far as a pipeline needs it.
 *
 * @param enter keeps the device open until {@code leave}
 */
public record Target(Supplier<Backend> enter, Runnable leave, Deadline deadline, Consumer<Measurements> listener) {}
