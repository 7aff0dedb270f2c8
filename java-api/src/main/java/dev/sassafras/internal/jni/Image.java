package dev.sassafras.internal.jni;

import java.util.List;

/** The stored kernels of one class. Each part is decoded when it is first asked for. Thread-safe. */
public final class Image {
    /** Stands for an absent index or line. */
    public static final int NONE = -1;

    private final byte[] bytes;
    private final ImageContents contents;
    private final CompiledKernel[] kernels;

    private Image(byte[] bytes) {
        this.bytes = bytes;
        this.contents = contentsOf(bytes);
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
    public List<ImageContents.Entry> entries() {
        return contents.entries();
    }

    /** Returns a kernel, the same object every time. */
    public synchronized CompiledKernel kernel(int kernel) {
        if (kernels[kernel] == null) {
            kernels[kernel] = kernelOf(bytes, kernel);
        }
        return kernels[kernel];
    }

    /** Decodes a variant's traces, anew at each call. They are large, and only exceptions need them. */
    public Traces traces(int kernel, int variant) {
        return tracesOf(bytes, kernel, variant);
    }

    byte[] bytes() {
        return bytes;
    }

    /** Loads the classes of the records ahead. */
    public static void prepareReading() {
        for (Class<?> outer :
                List.of(ImageContents.class, CompiledKernel.class, Type.class, Slot.class, Footprint.class)) {
            outer.getNestMembers();
        }
    }

    private static native String resourceNameOf(String holder);

    private static native String migratedResourceNameOf(String holder);

    private static native ImageContents contentsOf(byte[] image);

    private static native CompiledKernel kernelOf(byte[] image, int kernel);

    private static native Traces tracesOf(byte[] image, int kernel, int variant);
}
