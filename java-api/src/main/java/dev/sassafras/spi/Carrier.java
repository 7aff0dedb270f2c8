package dev.sassafras.spi;

import dev.sassafras.Kernel;

/**
 * A library's kernel for {@code launch} that runs objects of the program's. They are in its final field named {@code
 * carried}, whose type is an interface or an array of one. It is compiled once for each implementation in the
 * compiler's input, and an array's once more for all of them together.
 */
public interface Carrier extends Kernel {
    /**
     * Tells the run time which of those kernels to launch.
     *
     * @return the objects in the field {@code carried}: at least one, and no nulls
     */
    Object[] carriedObjects();
}
