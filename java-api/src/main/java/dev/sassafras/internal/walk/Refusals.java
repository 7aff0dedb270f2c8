package dev.sassafras.internal.walk;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.host.ClassFacts;
import dev.sassafras.internal.host.Initialization;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.host.Raw;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TypePlan;
import java.util.ArrayDeque;
import java.util.Locale;

/** Says why a host object cannot be used, where in the graph it is, and what to do. */
public final class Refusals {
    /** A longer path is shown by this many steps at each end. */
    private static final int STEPS_SHOWN = 8;

    private Refusals() {}

    public static DeviceException unknownType(HostGraph graph, int entry) {
        return unknownType(graph.plan.kernel, graph.object(entry).getClass(), "at " + path(graph, entry));
    }

    public static DeviceException unknownType(LinkedKernel kernel, Class<?> type, String where) {
        String problem = "The kernel " + kernel.compiled().name() + " has no code for ";
        if (LambdaClasses.isLambda(type)) {
            String holder = LambdaClasses.holderName(type);
            return new UnfitKernel(
                    problem + "the lambda " + where + ", which is from " + holder
                            + ". Name that class in @GpuKernel(types = ..) and compile again, or pass an object of a named class",
                    type);
        }
        problem += "the " + type.getTypeName() + " " + where;
        if (kernel.types().hasNamesakeOf(type)) {
            return new DeviceException(problem + ": that class is not the one that the kernel's class loader has by"
                    + " this name. Load the kernel and its data with one loader");
        }
        String literal = type.getCanonicalName() == null ? ".." : type.getCanonicalName() + ".class";
        return new UnfitKernel(
                problem + ". Name the class in @GpuKernel(types = " + literal + ") and compile again", type);
    }

    static DeviceException managedField(LinkedKernel kernel, Object object, TypePlan type, String path) {
        return new DeviceException("The " + object.getClass().getName() + " at " + path
                + " cannot travel: the kernel " + kernel.compiled().name() + " uses "
                + type.fields.managedField
                + ", which the JVM manages. Read what the kernel needs on the host, and pass that");
    }

    static DeviceException absentField(LinkedKernel kernel, Object object, Member field, String path) {
        return new DeviceException(
                "The kernel " + kernel.compiled().name() + " uses the field " + field.name() + " of the resident "
                        + object.getClass().getName() + " at " + path
                        + ", whose fields stay on the host. Read what the kernel needs there, and pass that");
    }

    /** The shortest way to an entry, such as {@code items[3].shape}. */
    public static String path(HostGraph graph, int entry) {
        ArrayDeque<Integer> nearRoot = new ArrayDeque<>();
        StringBuilder tail = new StringBuilder();
        int depth = 0;
        int current = entry;
        for (; graph.parent(current) >= 0; current = graph.parent(current)) {
            if (depth++ < STEPS_SHOWN) {
                tail.insert(0, step(graph, current));
            } else {
                nearRoot.addFirst(current);
                if (nearRoot.size() > STEPS_SHOWN) {
                    nearRoot.removeLast();
                }
            }
        }
        int slot = ~graph.parent(current);
        StringBuilder path = new StringBuilder(root(graph, slot));
        path.append(graph.placed[slot] == null ? "" : graph.placed[slot].pathTo(graph.object(current)));
        for (int step : nearRoot) {
            path.append(step(graph, step));
        }
        if (depth > 2 * STEPS_SHOWN) {
            path.append(".(").append(depth - 2 * STEPS_SHOWN).append(" more)");
        }
        return path.append(tail).toString();
    }

    private static String step(HostGraph graph, int entry) {
        Object child = graph.object(entry);
        Object parent = graph.object(graph.parent(entry));
        if (parent instanceof Object[] array) {
            for (int i = 0; i < array.length; i++) {
                if (array[i] == child) {
                    return "[" + i + "]";
                }
            }
        }
        for (Member field : graph.type(graph.parent(entry)).fields.followed) {
            if (parent instanceof Class<?> type
                    && field.name().equals("enumConstants")
                    && !Initialization.isUsable(type)) {
                continue;
            }
            Object value = parent instanceof Class<?> type
                    ? ClassFacts.reference(type, field.name())
                    : Raw.getReference(parent, field.hostOffset());
            if (value == child) {
                return "." + field.name();
            }
        }
        return ".(since changed)";
    }

    public static String root(HostGraph graph, int slot) {
        LinkedKernel kernel = graph.plan.kernel;
        Root root = graph.plan.roots[slot];
        if (root instanceof Root.Static field) {
            return kernel.types().name(field.use().owner()) + "." + field.use().name();
        } else if (root instanceof Root.Argument argument) {
            return argument.role().name().toLowerCase(Locale.ROOT);
        }
        return root instanceof Root.Text ? "(a string literal)" : "(a class)";
    }
}
