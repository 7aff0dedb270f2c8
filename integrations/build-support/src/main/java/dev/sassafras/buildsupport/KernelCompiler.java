package dev.sassafras.buildsupport;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Runs the compiler that the plugin's own class path holds. */
public final class KernelCompiler {
    private static final String ENTRY = "dev/sassafras/native/linux-x86_64/sassafras";

    private KernelCompiler() {}

    /** The version of the plugins, the compiler and the runtime that belong together. */
    public static String version() {
        try (InputStream text = KernelCompiler.class.getResourceAsStream("version")) {
            return new String(text.readAllBytes(), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether this machine can run the compiler. */
    public static boolean runsHere() {
        return System.getProperty("os.name").equals("Linux")
                && System.getProperty("os.arch").equals("amd64");
    }

    /** Differs between two builds of the compiler, though they have one version. */
    public static String identity() throws IOException {
        try (ZipFile jar = openJar()) {
            return version() + "-" + Long.toHexString(jar.getEntry(ENTRY).getCrc());
        }
    }

    /**
     * Compiles, or only warns where the compiler cannot run.
     *
     * @param compilation what to compile
     * @param cache a folder that keeps the unpacked compiler from one build to the next
     * @param listener gets each message as it is made, on another thread
     * @return false if there were errors
     */
    public static boolean run(Compilation compilation, Path cache, Consumer<Diagnostic> listener)
            throws IOException, InterruptedException {
        if (!runsHere()) {
            listener.accept(Diagnostic.plain(
                    "warning",
                    "Kernels are not compiled, since the compiler needs Linux on x86-64."
                            + " What is built here runs them on the jvm device"));
            return true;
        }
        for (String runtime : compilation.runtimeVersions()) {
            if (!runtime.equals(version())) {
                listener.accept(Diagnostic.plain(
                        "error",
                        "The Sassafras plugin has version " + version() + ", but sassafras-runtime has " + runtime
                                + ". Give both the same version"));
                return false;
            }
        }
        Process process = new ProcessBuilder(compilation.command(unpack(cache)))
                .redirectErrorStream(true)
                .start();
        // Reading a pipe cannot be interrupted, and a cancelled build must end the compiler.
        FutureTask<Void> reading = new FutureTask<>(() -> report(process, listener), null);
        new Thread(reading, "sassafras-diagnostics").start();
        try {
            reading.get();
            int status = process.waitFor();
            if (status > 1) {
                listener.accept(Diagnostic.plain("error", "The compiler ended with status " + status));
            }
            return status == 0;
        } catch (ExecutionException e) {
            throw new IOException("cannot read the compiler's messages", e.getCause());
        } finally {
            process.destroy();
        }
    }

    private static void report(Process process, Consumer<Diagnostic> listener) {
        BufferedReader messages = process.inputReader(StandardCharsets.UTF_8);
        // A plugin is applied to whole builds, in which most folders of classes have none.
        messages.lines()
                .map(Diagnostic::parse)
                .filter(diagnostic -> !diagnostic.message().endsWith("it has no kernels"))
                .forEach(listener);
    }

    /** Other builds may be doing the same, so the file gets its name only when it is whole. */
    private static synchronized Path unpack(Path cache) throws IOException {
        Path compiler = cache.resolve(identity()).resolve("sassafras");
        try (ZipFile jar = openJar()) {
            ZipEntry entry = jar.getEntry(ENTRY);
            if (Files.isExecutable(compiler) && Files.size(compiler) == entry.getSize()) {
                return compiler;
            }
            Path partial = Files.createTempFile(Files.createDirectories(compiler.getParent()), "sassafras", null);
            try {
                Files.copy(jar.getInputStream(entry), partial, StandardCopyOption.REPLACE_EXISTING);
                Files.setPosixFilePermissions(partial, PosixFilePermissions.fromString("rwxr-xr-x"));
                Files.move(partial, compiler, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(partial);
            }
        }
        if (!Files.isExecutable(compiler)) {
            throw new IOException(cache + " is mounted noexec; move it to a file system that allows programs");
        }
        return compiler;
    }

    private static ZipFile openJar() throws IOException {
        URL resource = KernelCompiler.class.getClassLoader().getResource(ENTRY);
        if (resource == null || !(resource.openConnection() instanceof JarURLConnection connection)) {
            throw new IOException("the jar dev.sassafras:sassafras is not on the plugin's class path");
        }
        try {
            return new ZipFile(Path.of(connection.getJarFileURL().toURI()).toFile());
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }
}
