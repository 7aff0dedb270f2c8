package dev.sassafras.internal.jni;

import java.util.List;

/** The stored kernels of one class. Each part is decoded when it is first asked for. Thread-safe. */
public final class Image {
    /** Stands for an absent index or line. */
    public static final int NONE = -1;

    /**
     * Enough of a kernel to choose it without decoding it.
     *
     * @param subjects the classes of the kernel objects that it serves
     */
    public record Entry(String name, Operation operation, List<Type> subjects) {}

    record Contents(String holder, List<Entry> entries) {}

    private final byte[] bytes;
    private final Contents contents;
    private final CompiledKernel[] kernels;

    private Image(byte[] bytes) {
        this.bytes = bytes;
        this.contents = RecordReader.read(contentsOf(bytes), Contents.class);
        this.kernels = new CompiledKernel[contents.entries().size()];
    }

    /** Returns the name of the resource, with no leading slash, that holds the image of the class with this name. */
    public static String resourceName(String holder) {
        NativeLibrary.load();
        return resourceNameOf(holder);
    }

    /** Likewise for the image that a program's build has made in the place of a library's outdated one. */
    public static String migratedResourceName(String holder) {
        NativeLibrary.load();
        return migratedResourceNameOf(holder);
    }

    /**
     * Opens an image. It keeps the array, which must not change afterwards.
     *
     * @throws dev.sassafras.DeviceException if it is truncated, corrupt or of another format
     */
    public static Image open(byte[] bytes) {
        NativeLibrary.load();
        return new Image(bytes);
    }

    /** Returns the name of the class whose kernels these are. */
    public String holder() {
        return contents.holder();
    }

    /** Returns an entry for each kernel. A kernel's index is its place here. */
    public List<Entry> entries() {
        return contents.entries();
    }

    /** Returns a kernel, the same object every time. */
    public synchronized CompiledKernel kernel(int kernel) {
        if (kernels[kernel] == null) {
            kernels[kernel] = RecordReader.read(kernelOf(bytes, kernel), CompiledKernel.class);
        }
        return kernels[kernel];
    }

    /** Decodes a variant's traces, anew at each call. They are large, and only exceptions need them. */
    public Traces traces(int kernel, int variant) {
        return RecordReader.read(tracesOf(bytes, kernel, variant), Traces.class);
    }

    byte[] bytes() {
        return bytes;
    }

    /** Does ahead what the first image to be read would have to. */
    public static void prepareReading() {
        RecordReader.prepare(Contents.class);
        RecordReader.prepare(CompiledKernel.class);
    }

    private static native String resourceNameOf(String holder);

    private static native String migratedResourceNameOf(String holder);

    private static native byte[] contentsOf(byte[] image);

    private static native byte[] kernelOf(byte[] image, int kernel);

    private static native byte[] tracesOf(byte[] image, int kernel, int variant);
}
