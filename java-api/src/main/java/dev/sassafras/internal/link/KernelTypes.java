package dev.sassafras.internal.link;

import dev.sassafras.internal.WeakIdentityMap;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.CompiledKernel;
import dev.sassafras.internal.jni.Image;
import dev.sassafras.internal.jni.Lambda;
import dev.sassafras.internal.jni.Type;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Goes between a kernel's type indices and classes. A name means the class that the kernel's loader gives for it. */
public final class KernelTypes {
    private static final List<Class<?>> PRIMITIVES = List.of(
            boolean.class,
            byte.class,
            char.class,
            short.class,
            int.class,
            long.class,
            float.class,
            double.class,
            void.class);

    private final CompiledKernel kernel;
    private final WeakReference<ClassLoader> loader;
    private final Map<String, Integer> named = new HashMap<>();
    private final List<Lambda> lambdas;
    private final WeakIdentityMap<Class<?>, Integer> indices = new WeakIdentityMap<>();

    KernelTypes(CompiledKernel kernel, ClassLoader loader) {
        this.kernel = kernel;
        this.loader = new WeakReference<>(loader);
        this.lambdas = lambdasAmong(kernel.types());
        for (int index = 0; index < kernel.types().size(); index++) {
            if (kernel.types().get(index) instanceof Type.NamedType type) {
                named.put(type.name(), index);
            }
        }
    }

    /** Returns null if the type cannot be loaded, as with an optional library: then it has no instances. */
    public Class<?> load(int index) {
        Lambda lambda = lambdas.get(index);
        return lambda != null ? LambdaClasses.classFor(lambda, loader.get()) : load(name(index));
    }

    /** Returns {@link Image#NONE} for a class that the kernel does not name. */
    public int indexOf(Class<?> type) {
        Integer index = indices.get(type);
        return index != null ? index : indices.putIfAbsent(type, search(type));
    }

    /** Whether the kernel names another loader's class of this one's name. */
    public boolean hasNamesakeOf(Class<?> type) {
        return named.containsKey(type.getName()) && indexOf(type) == Image.NONE;
    }

    public String name(int index) {
        return kernel.types().get(index) instanceof Type.NamedType type
                ? type.name()
                : lambdas.get(index).holder() + "$$Lambda";
    }

    public boolean isLambda(int index) {
        return lambdas.get(index) != null;
    }

    /** Whether the kernel's classes are gone, so that it can never be launched again. */
    public boolean isUnloaded() {
        return loader.refersTo(null);
    }

    Class<?> load(String name) {
        for (Class<?> primitive : PRIMITIVES) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        try {
            return Class.forName(name, false, loader.get());
        } catch (ClassNotFoundException | LinkageError e) {
            return null;
        }
    }

    /** Like {@link #load}, but quick where nothing has loaded the class yet, and null then. */
    Class<?> ifLoaded(String name) {
        return LoadedClasses.isLoaded(name, loader.get()) ? load(name) : null;
    }

    /** The descriptions, with null in the place of each named type. */
    static List<Lambda> lambdasAmong(List<Type> types) {
        List<Lambda> lambdas = new ArrayList<>();
        for (Type type : types) {
            lambdas.add(type instanceof Type.LambdaType described ? described.lambda() : null);
        }
        return lambdas;
    }

    static boolean contains(int[] indices, int wanted) {
        for (int index : indices) {
            if (index == wanted) {
                return true;
            }
        }
        return false;
    }

    private int search(Class<?> type) {
        if (!LambdaClasses.isLambda(type)) {
            return named.containsKey(type.getName()) && load(type.getName()) == type
                    ? named.get(type.getName())
                    : Image.NONE;
        }
        Class<?> holder = load(LambdaClasses.holderName(type));
        if (holder == null || holder.getClassLoader() != type.getClassLoader()) {
            return Image.NONE;
        }
        int best = Image.NONE;
        for (int index : LambdaClasses.match(type, lambdas)) {
            if (best == Image.NONE || rank(index, type) > rank(best, type)) {
                best = index;
            }
        }
        return best;
    }

    /** Of lambdas that behave alike, the code may expect only some from the host, and read only their captures. */
    private int rank(int index, Class<?> type) {
        if (contains(kernel.subjects(), index)) {
            return 3;
        }
        for (CompiledKernel.Companion companion : kernel.companions()) {
            if (contains(companion.classes(), index)) {
                return 3;
            }
        }
        for (CompiledKernel.InstanceSize made : kernel.instanceSizes()) {
            if (made.type() == index) {
                return load(index) == type ? 2 : 0;
            }
        }
        return 1;
    }
}
