package dev.sassafras.examples.karatsuba;

import static dev.sassafras.examples.EveryDevice.onEveryDevice;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.examples.karatsuba.Karatsuba.Factors;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class KaratsubaTest {
    @TestFactory
    Stream<DynamicTest> everyDeviceGivesBigIntegersProducts() {
        Random random = new Random(1);
        List<Factors> batch = new ArrayList<>();
        for (int bits : new int[] {0, 1, 64, 5119, 5120, 10_303, 1 << 16}) {
            BigInteger allOnes = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            batch.add(new Factors(allOnes, allOnes));
            batch.add(new Factors(new BigInteger(bits, random), new BigInteger(bits, random)));
            batch.add(new Factors(new BigInteger(bits / 3, random), allOnes));
        }
        List<BigInteger> expected = batch.stream().map(Factors::product).toList();
        return onEveryDevice(device -> {
            assertEquals(expected, Karatsuba.multiply(device, batch));
        });
    }
}
