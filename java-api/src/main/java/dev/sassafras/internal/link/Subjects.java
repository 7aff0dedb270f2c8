package dev.sassafras.internal.link;

import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.jni.Operation;
import dev.sassafras.internal.launch.Launch;
import dev.sassafras.internal.launch.Loop;
import dev.sassafras.spi.Carrier;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The classes that one kernel must serve for a launch.
 *
 * @param classes those of the kernel objects in the order of their first use, and then that of any carrier
 */
record Subjects(Operation operation, List<Class<?>> classes, boolean hasCarrier) {
    static Subjects of(Launch launch) {
        Object kernel = launch.kernel();
        boolean hasCarrier = !(launch instanceof Loop.Jobs) && kernel instanceof Carrier;
        Set<Class<?>> classes = new LinkedHashSet<>();
        if (launch instanceof Loop.Jobs) {
            classes.addAll(launch.items().classes());
        } else {
            for (Object object : hasCarrier ? ((Carrier) kernel).carriedObjects() : new Object[] {kernel}) {
                classes.add(object.getClass());
            }
        }
        if (hasCarrier) {
            classes.add(kernel.getClass());
        }
        return new Subjects(launch.operation(), List.copyOf(classes), hasCarrier);
    }

    /** Its loader gives the kernel's names their meaning. */
    Class<?> first() {
        return classes.get(0);
    }

    /** Without the carrier. */
    List<Class<?>> own() {
        return hasCarrier ? classes.subList(0, classes.size() - 1) : classes;
    }

    /** Tells them from others, with the operation, and keeps no class alive. */
    Set<String> names() {
        Set<String> names = new HashSet<>(Set.of(operation.name()));
        for (Class<?> subject : classes) {
            // Two loaders may each have a class of one name.
            names.add(subject.getName().concat(Integer.toHexString(subject.hashCode())));
        }
        return names;
    }

    boolean areServedBy(LinkedKernel kernel) {
        for (Class<?> subject : classes) {
            if (!KernelTypes.contains(
                    kernel.compiled().subjects(), kernel.types().indexOf(subject))) {
                return false;
            }
        }
        return true;
    }

    static String describe(Class<?> type) {
        return LambdaClasses.isLambda(type) ? "a lambda in " + LambdaClasses.holderName(type) : type.getName();
    }
}
