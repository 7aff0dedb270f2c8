package dev.sassafras.device.math;

import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/** Seeded arguments that crowd around the places where an algorithm changes its course. */
final class Inputs {
    private static final double LN2 = StrictMath.log(2);

    private final SplittableRandom random = new SplittableRandom(1);

    /** Special values and their neighbours, with both signs. */
    static double[] edges() {
        DoubleStream limits = DoubleStream.of(
                0, Double.MIN_NORMAL, Double.MAX_VALUE, Double.NaN, Float.MIN_VALUE, Float.MIN_NORMAL, Float.MAX_VALUE);
        DoubleStream plain = DoubleStream.of(0.1, 0.5, 1, 1.5, 2, 3, 10, 22, 1024, 1074, 1075, 0x1p31, 0x1p53, 1e17);
        DoubleStream angles = DoubleStream.of(Math.PI / 4, Math.PI / 2, Math.PI, 6381956970095103.0 * 0x1p797);
        DoubleStream overflows = DoubleStream.of(709.782712893384, 710.4758600739439, 745.1332191019411);
        return DoubleStream.concat(DoubleStream.concat(limits, plain), DoubleStream.concat(angles, overflows))
                .flatMap(x -> DoubleStream.of(Math.nextDown(x), x, Math.nextUp(x)))
                .flatMap(x -> DoubleStream.of(x, -x))
                .toArray();
    }

    double next() {
        double magnitude = switch (random.nextInt(10)) {
            case 0 -> Double.longBitsToDouble(random.nextLong());
            case 1 -> Double.longBitsToDouble(random.nextLong() >>> random.nextInt(9, 64));
            case 2 -> Math.scalb(random.nextDouble(1, 2), random.nextInt(-64, 70));
            case 3 -> random.nextDouble(3);
            case 4 -> random.nextDouble(800);
            case 5 -> random.nextInt(64) / (random.nextBoolean() ? 1.0 : 16.0);
            case 6 -> near((random.nextLong() >>> random.nextInt(10, 64)) * (Math.PI / 4));
            case 7 -> near(random.nextInt(1 << random.nextInt(1, 13)) * (LN2 / 2));
            case 8 -> near(Math.scalb(1.0, random.nextBoolean() ? 0 : random.nextInt(-60, 60)));
            default -> near(Math.scalb(landmark(), random.nextInt(-1, 2))) - random.nextInt(2);
        };
        return random.nextBoolean() ? magnitude : -magnitude;
    }

    /** A second argument: unrelated to the first, of like size, or an exponent that keeps its power in range. */
    double partnerOf(double x) {
        return switch (random.nextInt(6)) {
            case 0 -> Math.scalb(x * random.nextDouble(-2, 2), random.nextInt(-64, 64));
            case 1 -> x * random.nextDouble(-3, 3);
            case 2 -> random.nextDouble(-750, 750) / StrictMath.log(Math.abs(x));
            case 3 -> near(random.nextInt(-2152, 2052) * (LN2 / 2) / StrictMath.log(Math.abs(x)));
            default -> next();
        };
    }

    private double landmark() {
        return switch (random.nextInt(5)) {
            case 0 -> Math.sqrt(random.nextInt(3, 7) / 2.0);
            case 1 -> random.nextInt(1, 300) / 200.0;
            case 2 -> random.nextInt(1, 80) / 32.0;
            case 3 -> 0.6743354797363281;
            default -> 2;
        };
    }

    private double near(double x) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(x) + (random.nextLong() >> random.nextInt(26, 64)));
    }
}
