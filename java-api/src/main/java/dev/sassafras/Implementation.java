package dev.sassafras;

import dev.sassafras.internal.context.Provider;

/** Finds what implements {@link Device}. That depends on this package, so it is found by its name. */
@Implementation.Keep(dev.sassafras.internal.device.Devices.class)
final class Implementation {
    static final Provider<Device, Device.Info> PROVIDER = load();

    /** Only for tools that shrink jars, which follow no names. */
    @interface Keep {
        Class<?> value();
    }

    private Implementation() {}

    @SuppressWarnings("unchecked") // The class says so itself.
    private static Provider<Device, Device.Info> load() {
        try {
            return (Provider<Device, Device.Info>) Class.forName("dev.sassafras.internal.device.Devices")
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A part of Sassafras's run time is missing from the class path", e);
        }
    }
}
