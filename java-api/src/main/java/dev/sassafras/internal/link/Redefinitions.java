package dev.sassafras.internal.link;

import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.CompiledKernel;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;

/**
 * Counts the changes to the classes whose code a kernel holds, cheaply enough for every launch. A JVMTI event would come
 * before its change takes effect, and would slow all class loading.
 */
final class Redefinitions {
    private final KernelTypes types;
    /** The JDK's classes are never unloaded. */
    private final Class<?>[] ofJdk;

    private final List<WeakReference<Class<?>>> others = new ArrayList<>();
    /** A class that could not be loaded may yet arrive, with any code. */
    private final List<String> absent = new ArrayList<>();

    Redefinitions(CompiledKernel kernel, KernelTypes types) {
        this.types = types;
        List<Class<?>> ofJdk = new ArrayList<>();
        for (CompiledKernel.Dependency dependency : kernel.dependencies()) {
            if (dependency.methods().isEmpty()) {
                continue;
            }
            Class<?> type = types.load(dependency.className());
            if (type == null) {
                absent.add(dependency.className());
            } else if (LoadedClasses.isOfJdk(type)) {
                ofJdk.add(type);
            } else {
                others.add(new WeakReference<>(type));
            }
        }
        this.ofJdk = ofJdk.toArray(new Class<?>[0]);
    }

    /** It never falls while the kernel can be launched. */
    long count() {
        long count = 0;
        for (Class<?> type : ofJdk) {
            count += LoadedClasses.redefinitions(type);
        }
        for (int i = 0; i < others.size(); i++) {
            Class<?> type = others.get(i).get();
            count += type == null ? 0 : LoadedClasses.redefinitions(type);
        }
        for (int i = 0; i < absent.size(); i++) {
            Class<?> type = types.ifLoaded(absent.get(i));
            count += type == null ? 0 : 1 + LoadedClasses.redefinitions(type);
        }
        return count;
    }
}
