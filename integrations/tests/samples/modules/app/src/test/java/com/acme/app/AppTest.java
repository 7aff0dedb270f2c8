package com.acme.app;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.acme.shapes.Square;
import dev.sassafras.Device;
import org.junit.jupiter.api.Test;

class AppTest {
    @Test
    void aTestKernelAgreesWithAMainOne() {
        try (Device device = Device.open("cpu")) {
            assertEquals(App.areas(device), device.map(3, i -> new Square(i + 1).area()));
        }
    }
}
