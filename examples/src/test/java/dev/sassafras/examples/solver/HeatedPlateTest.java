package dev.sassafras.examples.solver;

import static dev.sassafras.examples.EveryDevice.onEveryDevice;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class HeatedPlateTest {
    private static final int SIDE = 24;

    @TestFactory
    Stream<DynamicTest> everyDeviceFindsWhatRelaxationInPlainJavaFinds() {
        double[] heat = new Random(1).doubles(SIDE * SIDE).toArray();
        double[] expected = new double[heat.length];
        for (int sweep = 0; sweep < 3000; sweep++) {
            for (int i = 0; i < heat.length; i++) {
                expected[i] += (heat[i] - HeatedPlate.outflow(expected, SIDE, i)) / 4;
            }
        }
        return onEveryDevice(device -> {
            assertArrayEquals(
                    expected, HeatedPlate.solve(device, SIDE, heat, 1e-12).temperature(), 1e-9);
        });
    }
}
