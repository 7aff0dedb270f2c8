package dev.sassafras.internal.jni;

import java.util.List;

/** The stored kernels of one class. A part is decoded each time that it is asked for. */
public final class Image {
    /** Stands for an absent index or line. */
    public static final int NONE = -1;

    private final byte[] bytes;
    private final List<ImageContents.Entry> entries;

    /**
     * It keeps the array, which must not change afterwards.
     *
     * @throws dev.sassafras.DeviceException if it is truncated, corrupt or of another format
     */
    public Image(byte[] bytes) {
        NativeLibrary.load();
        this.bytes = bytes;
        this.entries = contents().entries();
    }

    /** Returns an entry for each kernel. A kernel's index is its place here. */
    public List<ImageContents.Entry> entries() {
        return entries;
    }

    public native CompiledKernel kernel(int kernel);

    /** They are large, and only exceptions need them. */
    public native Traces traces(int kernel, int variant);

    private native ImageContents contents();
}
