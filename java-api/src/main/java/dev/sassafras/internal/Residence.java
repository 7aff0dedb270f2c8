package dev.sassafras.internal;

import dev.sassafras.Device;
import dev.sassafras.DeviceException;
import dev.sassafras.Loan;
import dev.sassafras.Resident;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** What stands behind a {@code Resident}, with the rules and the refusals that are the same on every device. */
public abstract class Residence {
    /** A longer path is shown by this many steps at each end. */
    private static final int STEPS_SHOWN = 8;

    private static final Set<Class<?>> VALUE_CLASSES = Set.of(
            String.class,
            Boolean.class,
            Byte.class,
            Character.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            BigInteger.class,
            BigDecimal.class,
            Locale.class,
            Class.class);

    /** Objects to which the roots no longer lead. Naming one is no error, since the program may not know that. */
    protected final WeakIdentityMap<Object, Boolean> formerMembers = new WeakIdentityMap<>();

    protected volatile boolean isClosed;

    /** With no objects named, it takes all. */
    public abstract void download(List<Object> named);

    /** With no objects named, it takes all. */
    public abstract void upload(List<Object> named);

    public abstract void lend(Consumer<? super Loan> work);

    public abstract void close();

    public final boolean isClosed() {
        return isClosed;
    }

    /** Whether several graphs may keep the object, and all that it leads to. */
    public static boolean isValue(Object object) {
        return object instanceof Enum || isValueClass(object.getClass());
    }

    /** What changes in an instance of such a class is only a cache. */
    public static boolean isValueClass(Class<?> type) {
        return VALUE_CLASSES.contains(type);
    }

    /**
     * Whether the fields that this class declares stay on the host. They are of no use to a kernel, and lead to much
     * that the program never meant to keep: an executor's tasks, all loggers, or all that a device keeps.
     */
    public static boolean isHostResource(Class<?> type) {
        String name = type.getPackageName();
        if (type.getClassLoader() != null && type.getClassLoader() != ClassLoader.getPlatformClassLoader()) {
            return Device.class.isAssignableFrom(type) || Resident.class.isAssignableFrom(type);
        }
        return Executor.class.isAssignableFrom(type)
                || type == FileDescriptor.class
                || name.equals("jdk.internal.foreign") && type.getName().contains("Session")
                || name.equals("java.util.logging")
                || Closeable.class.isAssignableFrom(type) && !name.equals("java.io") && !name.startsWith("java.util");
    }

    /** The path may be null. */
    public static DeviceException keptTwice(Object object, String path) {
        return new DeviceException("The " + object.getClass().getTypeName() + (path == null ? "" : " at " + path)
                + " is kept by another Resident already. Close that one first, or keep both graphs in one call");
    }

    public static DeviceException partlyKept(Object view) {
        return new DeviceException(
                "Only a part of the memory that a " + view.getClass().getName() + " shows is kept on"
                        + " the device. Keep a buffer or a segment that covers it all, before any of its slices");
    }

    public static DeviceException forgottenUpload(String path) {
        return new DeviceException("The host has changed " + path + ", which is kept on the device, and has not"
                + " uploaded it, so a kernel may use or have used the old value. Call Resident.download before the"
                + " change, and Resident.upload after it if a later launch needs it");
    }

    public static DeviceException interrupted() {
        return new DeviceException(
                "The thread was interrupted while it waited for resident data that others are using. Nothing was"
                        + " transferred or closed",
                new InterruptedException());
    }

    /** It asks only for the steps that it shows. */
    public static String path(String root, int length, IntFunction<String> steps) {
        StringBuilder path = new StringBuilder(root);
        for (int step = 0; step < length; step++) {
            if (step == STEPS_SHOWN && length > 2 * STEPS_SHOWN) {
                path.append(".(").append(length - 2 * STEPS_SHOWN).append(" more)");
                step = length - STEPS_SHOWN;
            }
            path.append(steps.apply(step));
        }
        return path.toString();
    }

    public static IllegalArgumentException notKept(Object object) {
        return new IllegalArgumentException(
                "This Resident does not keep the " + object.getClass().getTypeName()
                        + " that was named. To add it, upload a kept object that refers to it");
    }

    protected final void requireOpen() {
        if (isClosed) {
            throw new IllegalStateException("The Resident is closed");
        }
    }
}
