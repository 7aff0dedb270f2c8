package dev.sassafras.internal.link;

import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.LoadedClasses;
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
 * @param form null unless the kernel is a {@link Fused} one. The classes are then its caller and the program's parts
 */
record Subjects(Operation operation, List<Class<?>> classes, boolean hasCarrier, Form form) {
    static Subjects of(Launch launch) {
        Object kernel = launch.kernel();
        if (kernel instanceof Fused fused) {
            return of(launch.operation(), fused);
        }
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
        return new Subjects(launch.operation(), List.copyOf(classes), hasCarrier, null);
    }

    private static Subjects of(Operation operation, Fused kernel) {
        Form form = Form.of(kernel);
        Set<Class<?>> classes = new LinkedHashSet<>(List.of(kernel.caller));
        form.addProgramClasses(classes);
        return new Subjects(operation, List.copyOf(classes), false, form);
    }

    Class<?> first() {
        return classes.get(0);
    }

    /** It gives the kernel's names their meaning. A library may end a pipeline whose functions it cannot see. */
    ClassLoader loader() {
        ClassLoader loader = ClassResources.loaderOf(first());
        for (Class<?> part : form == null ? List.<Class<?>>of() : classes) {
            if (LoadedClasses.find(LambdaClasses.holderName(part), loader) == null) {
                loader = ClassResources.loaderOf(part);
            }
        }
        return loader;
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
        if (form != null) {
            return form.isServedBy(kernel);
        }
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
