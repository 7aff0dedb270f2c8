package dev.sassafras.internal.compiled;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import org.junit.jupiter.api.Test;

class WarmUpTest {
    @Test
    void everyClassThatItNamesExists() {
        assertDoesNotThrow(WarmUp::prepareAll);
    }
}
