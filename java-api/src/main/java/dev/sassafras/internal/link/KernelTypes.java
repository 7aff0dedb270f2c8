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
    private final WeakIdentityMap<Class<?>, Integer> indices = new WeakIdentityMap<>();

    KernelTypes(CompiledKernel kernel, ClassLoader loader) {
        this.kernel = kernel;
        this.loader = new WeakReference<>(loader);
        for (int index = 0; index < kernel.types().size(); index++) {
            if (kernel.types().get(index) instanceof Type.NamedType type) {
                named.put(type.name(), index);
            }
        }
    }

    /** Returns null if the type cannot be loaded, as with an optional library: then it has no instances. */
    public Class<?> load(int index) {
        return kernel.types().get(index) instanceof Type.LambdaType type
                ? LambdaClasses.classFor(type.lambda(), loader.get())
                : load(name(index));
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
        Type type = kernel.types().get(index);
        return type instanceof Type.LambdaType it ? it.lambda().holder() + "$$Lambda" : ((Type.NamedType) type).name();
    }

    public boolean isLambda(int index) {
        return kernel.types().get(index) instanceof Type.LambdaType;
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
        return LoadedClasses.find(name, loader.get());
    }

    /** Like {@link #load}, but quick where nothing has loaded the class yet, and null then. */
    Class<?> ifLoaded(String name) {
        return LoadedClasses.isLoaded(name, loader.get()) ? load(name) : null;
    }

    /** The places of the types that have a class's name, or that a lambda's class fits. */
    static List<Integer> describing(Class<?> subject, List<Type> types) {
        List<Integer> named = new ArrayList<>();
        List<Lambda> lambdas = new ArrayList<>();
        for (Type type : types) {
            if (type instanceof Type.NamedType it && it.name().equals(subject.getName())) {
                named.add(lambdas.size());
            }
            lambdas.add(type instanceof Type.LambdaType it ? it.lambda() : null);
        }
        return LambdaClasses.isLambda(subject) ? LambdaClasses.match(subject, lambdas) : named;
    }

    public static boolean contains(int[] indices, int wanted) {
        for (int index : indices) {
            if (index == wanted) {
                return true;
            }
        }
        return false;
    }

    private int search(Class<?> type) {
        boolean isLambda = LambdaClasses.isLambda(type);
        Class<?> holder = isLambda || named.containsKey(type.getName()) ? load(LambdaClasses.holderName(type)) : null;
        if (holder == null || holder.getClassLoader() != type.getClassLoader()) {
            return Image.NONE;
        } else if (!isLambda) {
            return named.get(type.getName());
        }
        int best = Image.NONE;
        for (int index : describing(type, kernel.types())) {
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
