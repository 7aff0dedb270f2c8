package dev.sassafras.internal.link;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/**
 * The private folder that holds the unpacked compiler and the kernels that were compiled at launch.
 *
 * <p>Processes share it with no lock: a file gets its name only when it is whole, and any file may vanish.
 */
record CacheFolder(Path folder) {
    private static final long MAX_BYTES = 1L << 30;
    private static final long ABANDONED_MILLIS = TimeUnit.DAYS.toMillis(1);
    private static final int WRITABLE_BY_OTHERS = 0022;
    /** Nothing else is ever deleted, in case the user has named a folder that holds more. */
    private static final Pattern ENTRY = Pattern.compile("[0-9a-f]{64}\\.kernel|compiler-[0-9a-f]+-[0-9a-f]+");

    private static final String WORK = "sassafras-work-";

    private static CacheFolder instance;

    /** Where the chosen folder cannot be used, this is a temporary one that ends with the process. */
    static synchronized CacheFolder get() throws IOException {
        if (instance != null && Files.isDirectory(instance.folder)) {
            return instance;
        }
        try {
            instance = new CacheFolder(requirePrivate(chosenFolder().toAbsolutePath()));
        } catch (IOException | InvalidPathException e) {
            String message = "Sassafras will not keep the kernels that it compiles (" + e
                    + "). Name a folder of your own with -Dsassafras.cache or SASSAFRAS_CACHE";
            System.getLogger("dev.sassafras").log(System.Logger.Level.WARNING, message);
            Path temporary = Files.createTempDirectory("sassafras-").toAbsolutePath();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(temporary)));
            instance = new CacheFolder(temporary);
        }
        return instance;
    }

    /** It may be absent. */
    Path kernel(String key) {
        return folder.resolve(key + ".kernel");
    }

    /** A full disk costs a later run a compilation, and this one nothing. */
    void writeKernel(String key, byte[] bytes, Path work) {
        try {
            install(Files.write(work.resolve("entry"), bytes), kernel(key), "rw-------");
        } catch (IOException e) {
            System.getLogger("dev.sassafras").log(System.Logger.Level.WARNING, "Sassafras cannot cache a kernel: " + e);
        }
    }

    Path compiler(String identity) {
        return folder.resolve("compiler-" + identity);
    }

    Path newWorkFolder() throws IOException {
        return Files.createTempDirectory(folder, WORK);
    }

    /** Gives a finished file of a work folder its name, and makes room for it. */
    void install(Path finished, Path file, String permissions) throws IOException {
        Files.setPosixFilePermissions(finished, PosixFilePermissions.fromString(permissions));
        Files.move(finished, file, StandardCopyOption.ATOMIC_MOVE);
        trim();
    }

    /** Marks a file as recently used. */
    static void touch(Path file) {
        file.toFile().setLastModified(System.currentTimeMillis());
    }

    /** Deletes what it can of a folder. */
    static void delete(Path path) {
        File[] inside = Files.isSymbolicLink(path) ? null : path.toFile().listFiles();
        for (File file : inside == null ? new File[0] : inside) {
            delete(file.toPath());
        }
        path.toFile().delete();
    }

    /** Deletes the least recently used entries beyond the limit, and what killed processes have left. */
    private void trim() {
        record Entry(File file, long used) {}
        List<Entry> entries = new ArrayList<>();
        File[] files = folder.toFile().listFiles();
        for (File file : files == null ? new File[0] : files) {
            long used = file.lastModified();
            if (ENTRY.matcher(file.getName()).matches()) {
                entries.add(new Entry(file, used));
            } else if (file.getName().startsWith(WORK) && System.currentTimeMillis() - used > ABANDONED_MILLIS) {
                delete(file.toPath());
            }
        }
        entries.sort(Comparator.comparingLong(Entry::used).reversed());
        long bytes = 0;
        for (Entry entry : entries) {
            bytes += entry.file().length();
            if (bytes > MAX_BYTES) {
                entry.file().delete();
            }
        }
    }

    private static Path chosenFolder() {
        for (String name : new String[] {System.getProperty("sassafras.cache"), System.getenv("SASSAFRAS_CACHE")}) {
            if (name != null && !name.isEmpty()) {
                return Path.of(name);
            }
        }
        String caches = System.getenv("XDG_CACHE_HOME");
        if (caches != null && caches.startsWith("/")) {
            return Path.of(caches, "sassafras");
        }
        String home = System.getProperty("user.home");
        if (!home.startsWith("/")) {
            throw new InvalidPathException(home, "The user has no home");
        }
        return Path.of(home, ".cache", "sassafras");
    }

    /** What is in it gets run, so nobody else may be able to put anything there. */
    private static Path requirePrivate(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
            Files.createDirectories(folder, ownerOnly);
        }
        boolean isOwn =
                Files.getAttribute(folder, "unix:uid").equals(Files.getAttribute(Path.of("/proc/self"), "unix:uid"));
        if (!isOwn || ((int) Files.getAttribute(folder, "unix:mode") & WRITABLE_BY_OTHERS) != 0) {
            throw new IOException("other users can write to " + folder);
        }
        if (!Files.isWritable(folder)) {
            throw new IOException(folder + " is read-only");
        }
        return folder;
    }
}
