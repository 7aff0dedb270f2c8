package dev.sassafras.tests.generator;

import java.util.Map;

/** The kinds of random program. */
enum Family {
    /** These try the compiler. */
    KERNELS,
    /** These try the ways in which data travels. */
    DATA;

    Code program(long seed) {
        if (this == KERNELS) {
            return Generator.program(seed);
        }
        Choices choices = new Choices(seed);
        boolean needsJvm = seed % 3 == 0;
        return seed % 5 == 0
                ? new KeptPrograms(choices, needsJvm).program()
                : new ListPrograms(choices, needsJvm).program();
    }

    String text(long seed) {
        return program(seed).text(Map.of());
    }
}
