package dev.sassafras.internal.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sassafras.DeviceException;
import dev.sassafras.internal.Deadline;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Runs the compiler that {@code sassafras.jar} holds. It is a process of its own, since LLVM may abort. */
final class CompilerProcess {
    static final String OWN_JAR = "own.jar";
    static final String LIBRARIES_JAR = "libraries.jar";

    private static final URL EXECUTABLE = CompilerProcess.class.getClassLoader() == null
            ? null
            : CompilerProcess.class.getClassLoader().getResource("dev/sassafras/native/linux-x86_64/sassafras");
    private static final int QUIET_SECONDS = 10;

    private CompilerProcess() {}

    static boolean isAvailable() {
        return EXECUTABLE != null;
    }

    /** Tells this build of the compiler from others, without reading it. */
    static String identity() throws IOException {
        URLConnection connection = EXECUTABLE.openConnection();
        long mark =
                connection instanceof JarURLConnection jar ? jar.getJarEntry().getCrc() : connection.getLastModified();
        return Long.toHexString(mark) + "-" + Long.toHexString(connection.getContentLengthLong());
    }

    /** Compiles the two jars in the work folder, and returns the image. */
    static byte[] run(CacheFolder cache, Path work, String request, String what) throws IOException {
        Files.write(work.resolve("request"), request.getBytes(UTF_8));
        Path log = work.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(
                        unpack(cache, work).toString(),
                        "compile-launch",
                        OWN_JAR,
                        "--class-path",
                        LIBRARIES_JAR,
                        "--jdk",
                        System.getProperty("java.home"))
                .directory(work.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("NO_COLOR", "1");
        int status = await(builder.start(), what);
        if (status != 0) {
            String problems = new String(Files.readAllBytes(log), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("note: "))
                    .collect(Collectors.joining("\n"));
            String end = status == 1 ? "" : "\nThe compiler ended with status " + status;
            throw new DeviceException("Cannot compile " + what + ":\n" + problems + end);
        }
        return Files.readAllBytes(work.resolve("image"));
    }

    private static synchronized Path unpack(CacheFolder cache, Path work) throws IOException {
        Path file = cache.compiler(identity());
        if (!Files.isRegularFile(file)
                || Files.size(file) != EXECUTABLE.openConnection().getContentLengthLong()) {
            Path partial = work.resolve("compiler");
            try (InputStream stream = EXECUTABLE.openStream()) {
                Files.copy(stream, partial);
            }
            cache.install(partial, file, "rwx------");
        }
        CacheFolder.touch(file);
        return file;
    }

    private static int await(Process process, String what) {
        try {
            if (!process.waitFor(QUIET_SECONDS, TimeUnit.SECONDS)) {
                String message = "Sassafras is still compiling " + what + ". Later runs will take it from the cache";
                System.getLogger("dev.sassafras").log(System.Logger.Level.INFO, message);
            }
            return process.waitFor();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Deadline.interrupted();
        } finally {
            process.destroyForcibly();
        }
    }
}
