package dev.sassafras.examples.karatsuba;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.sassafras.Device;
import dev.sassafras.examples.karatsuba.Karatsuba.Factors;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KaratsubaTest {
    @Test
    void everyDeviceGivesBigIntegersProducts() {
        Random random = new Random(1);
        List<Factors> batch = new ArrayList<>();
        for (int bits : new int[] {0, 1, 64, 5119, 5120, 10_303, 1 << 16}) {
            BigInteger allOnes = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
            batch.add(new Factors(allOnes, allOnes));
            batch.add(new Factors(new BigInteger(bits, random), new BigInteger(bits, random)));
            batch.add(new Factors(new BigInteger(bits / 3, random), allOnes));
        }
        List<BigInteger> expected = batch.stream().map(Factors::product).toList();
        for (Device.Info info : Device.list()) {
            try (Device device = Device.open(info.name())) {
                assertEquals(expected, Karatsuba.multiply(device, batch), info.name());
            }
        }
    }
}
