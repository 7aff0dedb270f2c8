package dev.sassafras.internal.walk;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Residence;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.Layout.Member;
import dev.sassafras.internal.link.KernelFinder;
import dev.sassafras.internal.link.LinkedKernel;
import dev.sassafras.internal.link.UnfitKernel;
import dev.sassafras.internal.types.Root;
import dev.sassafras.internal.types.TypePlan;
import java.lang.reflect.Modifier;
import java.util.Locale;
import java.util.stream.IntStream;

/** Says why a host object cannot be used, where in the graph it is, and what to do. */
public final class Refusals {
    private static final String AT_LAUNCH = "Put sassafras.jar, which compiles at launch, on the class path";

    /** With the compiler at hand, users see a refusal only if it could not be given the class. */
    private static final String OUT_OF_REACH =
            ". The kernel's class loader does not give that class to the compiler: load the kernel and its data with one loader, or pass an object of another class";

    private Refusals() {}

    public static DeviceException unknownType(HostGraph graph, int entry) {
        DeviceException refusal =
                unknownType(graph.plan.kernel, graph.object(entry).getClass(), "at " + path(graph, entry));
        return refusal instanceof UnfitKernel unfit ? unfit.withLikelyTypes(graph.plan.typesThatLackCode()) : refusal;
    }

    public static DeviceException unknownType(LinkedKernel kernel, Class<?> type, String where) {
        String problem = "The kernel " + kernel.compiled().name() + " has no code for ";
        if (LambdaClasses.isLambda(type) && KernelFinder.hasCompiler()) {
            return new UnfitKernel(
                    problem + "the lambda " + where + ", which is from " + LambdaClasses.holderName(type)
                            + OUT_OF_REACH,
                    type);
        }
        if (LambdaClasses.isLambda(type)) {
            String holder = LambdaClasses.holderName(type);
            return new UnfitKernel(
                    problem + "the lambda " + where + ", which is from " + holder
                            + ". Name that class in @GpuKernel(types = ..) and compile again. Or: " + AT_LAUNCH,
                    type);
        }
        problem += "the " + type.getTypeName() + " " + where;
        if (kernel.types().hasNamesakeOf(type)) {
            return new DeviceException(problem + ": that class is not the one that the kernel's class loader has by"
                    + " this name. Load the kernel and its data with one loader");
        }
        if (!type.isArray() && ClassResources.classFile(type) == null) {
            return new UnfitKernel(
                    problem + ". That class was made at run time, as a proxy is, and has no file to compile. Pass an"
                            + " object of an ordinary class, such as the one behind the proxy",
                    type);
        }
        if (KernelFinder.hasCompiler()) {
            return new UnfitKernel(problem + OUT_OF_REACH, type);
        }
        if (type.getCanonicalName() == null) {
            return new UnfitKernel(problem + ". " + AT_LAUNCH, type);
        }
        String naming = "the class in @GpuKernel(types = " + type.getCanonicalName() + ".class) and compile again";
        return new UnfitKernel(
                Modifier.isPublic(type.getModifiers())
                        ? problem + ". Name " + naming + ". Or: " + AT_LAUNCH
                        : problem + ". " + AT_LAUNCH + ". Or, if your code can see it, name " + naming,
                type);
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
        int[] way = IntStream.iterate(entry, at -> at > 0, graph::parent).toArray();
        int first = way[way.length - 1];
        int slot = ~graph.parent(first);
        return Residence.path(
                root(graph, slot) + (graph.placed[slot] == null ? "" : graph.placed[slot].pathTo(graph.object(first))),
                way.length - 1,
                step -> step(graph, way[way.length - 2 - step]));
    }

    /** During a walk, the edge to the entry may be the one that is about to be added. */
    private static String step(HostGraph graph, int entry) {
        int parent = graph.parent(entry);
        if (graph.views.link(parent).memory() == entry) {
            return "";
        }
        long edges = graph.firstEdge(parent);
        int edge = 0;
        while (edges + (long) edge * Integer.BYTES < graph.nextEdge() && graph.edge(edges, edge) != entry) {
            edge++;
        }
        return graph.type(parent).isArray()
                ? "[" + edge + "]"
                : "." + graph.type(parent).fields.followed[edge].name();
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
