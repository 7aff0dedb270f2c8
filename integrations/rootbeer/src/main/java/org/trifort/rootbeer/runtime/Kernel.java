package org.trifort.rootbeer.runtime;

/** The code of one thread. Its fields, and the static fields that it uses, go to the device and come back. */
public interface Kernel {
    void gpuMethod();
}
