package dev.sassafras.internal.jni;

/** Stands for something of the native library's, which its native methods find by the number. */
abstract class Handle {
    final long handle;

    Handle(long handle) {
        this.handle = handle;
    }
}
