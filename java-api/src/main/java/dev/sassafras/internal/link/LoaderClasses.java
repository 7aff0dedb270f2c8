package dev.sassafras.internal.link;

import dev.sassafras.internal.Deadline;
import dev.sassafras.internal.fused.Fused;
import dev.sassafras.internal.host.ClassResources;
import dev.sassafras.internal.host.LambdaClasses;
import dev.sassafras.internal.host.LoadedClasses;
import dev.sassafras.internal.jni.Classes;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReference;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Copies the class files that a kernel may need out of its loader, since only the loader knows where they are: its own,
 * its callers', and all that those name in turn.
 */
final class LoaderClasses {
    private final ClassLoader loader;
    private final Set<String> running;
    /** The packages that the compiler has itself. */
    private final Set<String> provided =
            new HashSet<>(Set.of("dev.sassafras", "dev.sassafras.spi", Fused.class.getPackageName()));
    /** The folders and jars of the kernel's own classes. Code that cannot run is an error only there. */
    private final Set<String> ownPlaces = new HashSet<>();

    private final Set<String> seen = new HashSet<>();
    private final Queue<String> pending = new ArrayDeque<>();

    LoaderClasses(Request request) throws IOException {
        this.loader = request.loader;
        this.running = request.running;
        for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
            provided.addAll(module.descriptor().packages());
        }
        for (Class<?> subject : request.subjects.own()) {
            ownPlaces.add(place(LambdaClasses.holderName(subject)));
        }
        for (Class<?> subject : request.subjects.classes()) {
            need(LambdaClasses.holderName(subject));
        }
        for (String type : request.types) {
            need(Request.holderName(type));
        }
        // The callers usually make the objects that the kernel meets.
        for (StackTraceElement caller : new Throwable().getStackTrace()) {
            if (!isProvided(caller.getClassName()) && ownPlaces.contains(place(caller.getClassName()))) {
                need(caller.getClassName());
            }
        }
    }

    /** Writes the two jars, and returns the names of the classes that the loader lacks. */
    Set<String> write(Path ownJar, Path librariesJar) throws IOException {
        Set<String> absent = new HashSet<>();
        try (ZipOutputStream own = newJar(ownJar);
                ZipOutputStream libraries = newJar(librariesJar)) {
            for (String name; (name = pending.poll()) != null; ) {
                Deadline.checkInterrupt();
                byte[] bytes = read(name);
                if (bytes == null) {
                    absent.add(name);
                    continue;
                }
                ZipOutputStream jar = running.contains(name) || ownPlaces.contains(place(name)) ? own : libraries;
                jar.putNextEntry(new ZipEntry(ClassResources.fileName(name)));
                jar.write(bytes);
                for (String mentioned : Classes.mentionedIn(bytes)) {
                    need(mentioned.replace('/', '.'));
                }
            }
        }
        return absent;
    }

    private void need(String name) {
        if (!isProvided(name) && seen.add(name)) {
            pending.add(name);
        }
    }

    private boolean isProvided(String name) {
        return provided.contains(name.substring(0, Math.max(0, name.lastIndexOf('.'))));
    }

    private byte[] read(String name) throws IOException {
        if (running.contains(name)) {
            return Classes.classFile(LoadedClasses.find(name, loader));
        }
        if (copies(name).size() > 1 && LoadedClasses.find(name, loader) != null) {
            return ClassResources.classFile(LoadedClasses.find(name, loader));
        }
        try (InputStream stream = loader.getResourceAsStream(ClassResources.fileName(name))) {
            return stream == null ? null : stream.readAllBytes();
        }
    }

    /** The start of a class's address; empty if the loader gives its bytes but no address. */
    private String place(String name) throws IOException {
        List<URL> copies = copies(name);
        String address = copies.isEmpty() ? "" : copies.get(0).toString();
        // Counting slashes finds the start however the address encodes the name.
        int end = address.length();
        for (int parts = name.split("\\.").length; parts > 0 && end > 0; parts--) {
            end = address.lastIndexOf('/', end - 1);
        }
        return address.substring(0, Math.max(0, end));
    }

    private List<URL> copies(String name) throws IOException {
        return Collections.list(loader.getResources(ClassResources.fileName(name)));
    }

    private static ZipOutputStream newJar(Path file) throws IOException {
        ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
        jar.setLevel(Deflater.NO_COMPRESSION);
        return jar;
    }
}
