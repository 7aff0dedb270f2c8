package dev.sassafras.examples.solver;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import dev.sassafras.Device;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HeatedPlateTest {
    private static final int SIDE = 24;

    @Test
    void everyDeviceFindsWhatRelaxationInPlainJavaFinds() {
        double[] heat = new Random(1).doubles(SIDE * SIDE).toArray();
        double[] expected = new double[heat.length];
        for (int sweep = 0; sweep < 3000; sweep++) {
            for (int i = 0; i < heat.length; i++) {
                expected[i] += (heat[i] - HeatedPlate.outflow(expected, SIDE, i)) / 4;
            }
        }
        for (Device.Info info : Device.list()) {
            try (Device device = Device.open(info.name())) {
                assertArrayEquals(
                        expected, HeatedPlate.solve(device, SIDE, heat, 1e-12).temperature(), 1e-9, info.name());
            }
        }
    }
}
