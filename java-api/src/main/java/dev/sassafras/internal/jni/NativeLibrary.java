package dev.sassafras.internal.jni;

import dev.sassafras.DeviceException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;

/** Loads the native library from the jar, and offers what it does without a device. */
public final class NativeLibrary {
    /** The processor, in the place of a GPU's ordinal. */
    public static final int CPU = -1;

    private static final String FILE = "libsassafras.so";
    private static final String RESOURCE = "/dev/sassafras/native/linux-x86_64/" + FILE;

    private static NativeLibrary loaded;

    private NativeLibrary() {}

    /**
     * Loads the library unless it is loaded.
     *
     * @throws DeviceException with the cause and the remedy, if it cannot be loaded here
     */
    public static synchronized NativeLibrary load() {
        if (loaded != null) {
            return loaded;
        }
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        if (!system.equals("Linux") || !processor.equals("amd64")) {
            throw new DeviceException("the native library is for Linux on x86-64, and this is " + system + " on "
                    + processor + "; only the jvm device works here");
        }
        Path temporary = Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
        try (InputStream library = NativeLibrary.class.getResourceAsStream(RESOURCE)) {
            if (library == null) {
                throw new DeviceException("the native library " + RESOURCE + " is missing from the class path");
            }
            loadCopy(library, temporary);
        } catch (IOException e) {
            throw new DeviceException("cannot unpack the native library into " + temporary + " (" + e
                    + "); name a writable folder with -Djava.io.tmpdir");
        }
        return loaded = new NativeLibrary();
    }

    /** Returns {@code MethodHandles.Lookup.IMPL_LOOKUP}, which may access every member of every class. */
    public native MethodHandles.Lookup trustedLookup();

    /** Asks the system to back memory with huge pages, if there is enough of it. */
    public native void preferHugePages(long address, long bytes);

    /**
     * Describes each GPU, in the order of their ordinals.
     *
     * @throws DeviceException with the cause, if there is no working driver or it finds no GPU
     */
    public native List<DeviceInfo> gpus();

    /** Describes a GPU, or the {@link #CPU}. */
    public native DeviceInfo describe(int ordinal);

    /** Asks the driver for a {@code CUdevice_attribute} of a GPU. */
    public native int attribute(int ordinal, int attribute);

    /** Returns the name of the resource, with no leading slash, that holds the image of the class with this name. */
    public native String resourceName(String holder);

    /** Likewise for the image that a program's build has made in the place of a library's outdated one. */
    public native String migratedResourceName(String holder);

    native long open(int ordinal);

    /** The JVM gives a file to one class loader only, so each has a copy, in a folder that is private. */
    @SuppressWarnings("restricted")
    private static void loadCopy(InputStream library, Path temporary) throws IOException {
        Path folder = newPrivateFolder(temporary);
        Path file = folder.resolve(FILE);
        try {
            Files.copy(library, file);
            System.load(file.toString());
        } catch (UnsatisfiedLinkError | IllegalCallerException e) {
            boolean executable = file.toFile().setExecutable(true) && Files.isExecutable(file);
            throw new DeviceException(
                    executable
                            ? "cannot load the native library: " + e.getMessage()
                            : "cannot load the native library, because " + temporary
                                    + " is mounted noexec; name another folder with -Djava.io.tmpdir");
        } finally {
            // The mapping outlives the name. Where the file system disagrees, a leftover does no harm.
            file.toFile().delete();
            folder.toFile().delete();
        }
    }

    /** {@code Files.createTempDirectory} would start {@code SecureRandom}, which takes longer than all the rest. */
    private static Path newPrivateFolder(Path parent) throws IOException {
        var ownerOnly = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        while (true) {
            try {
                return Files.createDirectory(
                        parent.resolve("sassafras-".concat(Long.toString(System.nanoTime()))), ownerOnly);
            } catch (FileAlreadyExistsException taken) {
                continue;
            }
        }
    }
}
