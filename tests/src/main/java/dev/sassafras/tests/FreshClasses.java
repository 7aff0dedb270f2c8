package dev.sassafras.tests;

import dev.sassafras.Device;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Constructor;
import java.util.function.Consumer;

/** Loads a class and its nest anew, so that none of them is initialised yet. */
public final class FreshClasses extends ClassLoader {
    private final String host;

    private FreshClasses(Class<?> member) {
        super(member.getClassLoader());
        this.host = member.getNestHost().getName();
    }

    @SuppressWarnings("unchecked") // The new class has the same supertypes.
    public static void run(Class<? extends Consumer<Device>> scenario, Device device) {
        try {
            Constructor<?> constructor =
                    new FreshClasses(scenario).loadClass(scenario.getName()).getDeclaredConstructor();
            constructor.setAccessible(true);
            ((Consumer<Device>) constructor.newInstance()).accept(device);
        } catch (ReflectiveOperationException e) {
            throw new AssertionError(e);
        }
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (!name.equals(host) && !name.startsWith(host + "$")) {
            return super.loadClass(name, resolve);
        }
        Class<?> known = findLoadedClass(name);
        if (known != null) {
            return known;
        }
        try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
            byte[] bytes = file.readAllBytes();
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException e) {
            throw new ClassNotFoundException(name, e);
        }
    }
}
