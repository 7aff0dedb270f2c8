package dev.sassafras.internal.host;

import dev.sassafras.DeviceException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Reads resources from where a class itself came from, though its loader may see others of the same name first. */
public final class ClassResources {
    private ClassResources() {}

    public static String fileName(String className) {
        return className.replace('.', '/').concat(".class");
    }

    /** Returns null if the class's loader does not give its class file. */
    public static byte[] classFile(Class<?> type) {
        return read(type, fileName(type.getName()), type.getModule().isNamed());
    }

    /** Returns null if the class's loader has no such resource. */
    public static byte[] beside(Class<?> type, String name) {
        return read(type, name, false);
    }

    public static List<byte[]> everyCopy(ClassLoader loader, String name) {
        List<byte[]> copies = new ArrayList<>();
        try {
            for (URL copy : Collections.list(loader.getResources(name))) {
                try (InputStream stream = open(copy)) {
                    copies.add(stream.readAllBytes());
                }
            }
        } catch (IOException e) {
            throw new DeviceException("Cannot read " + name + ": " + e, e);
        }
        return copies;
    }

    public static ClassLoader loaderOf(Class<?> type) {
        ClassLoader loader = type.getClassLoader();
        return loader != null ? loader : ClassLoader.getPlatformClassLoader();
    }

    private static byte[] read(Class<?> type, String name, boolean fromModule) {
        try (InputStream stream = fromModule ? type.getModule().getResourceAsStream(name) : open(type, name)) {
            return stream == null ? null : stream.readAllBytes();
        } catch (IOException e) {
            throw new DeviceException("Cannot read " + name + ": " + e, e);
        }
    }

    private static InputStream open(Class<?> type, String name) throws IOException {
        ClassLoader loader = loaderOf(type);
        List<URL> copies = Collections.list(loader.getResources(name));
        CodeSource source = type.getProtectionDomain().getCodeSource();
        if (copies.size() > 1 && source != null && source.getLocation() != null) {
            String location = source.getLocation().toString();
            for (URL copy : copies) {
                if (copy.toString().startsWith(location) || copy.toString().startsWith("jar:" + location + "!")) {
                    return open(copy);
                }
            }
        }
        return loader.getResourceAsStream(name);
    }

    private static InputStream open(URL resource) throws IOException {
        URLConnection connection = resource.openConnection();
        // A cached jar would stay open after its loader is closed.
        connection.setUseCaches(false);
        return connection.getInputStream();
    }
}
