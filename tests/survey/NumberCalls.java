import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAccumulator;

/** Calls of big numbers, random numbers and atomics. */
final class NumberCalls {
    private NumberCalls() {}

    static Object make(int call, Data d) {
        return switch (call) {
            case 0 -> d.integer.multiply(d.integer.negate()).add(BigInteger.TEN).toString();
            case 1 ->
                d.integer
                        .pow(150)
                        .multiply(d.integer.pow(170))
                        .mod(d.integer.pow(90).add(BigInteger.ONE))
                        .toString(36)
                        .hashCode();
            case 2 -> d.integer.divideAndRemainder(BigInteger.valueOf(d.big64));
            case 3 ->
                List.of(
                        d.integer.gcd(BigInteger.valueOf(d.large)),
                        d.integer.sqrt(),
                        d.integer.modInverse(BigInteger.valueOf(1_000_003)),
                        d.integer.doubleValue());
            case 4 -> d.integer.shiftLeft(70).xor(d.integer.negate()).not().toByteArray();
            case 5 -> new BigInteger("-" + "9876543210".repeat(d.small * 20)).bitLength();
            case 6 -> d.integer.nextProbablePrime();
            case 7 -> d.integer.divide(BigInteger.ZERO);
            case 8 -> d.integer.intValueExact();
            case 9 ->
                d.decimal
                        .multiply(new BigDecimal("1.0825"))
                        .setScale(2, RoundingMode.HALF_EVEN)
                        .toString();
            case 10 ->
                d.decimal
                        .divide(BigDecimal.valueOf(7), MathContext.DECIMAL128)
                        .stripTrailingZeros()
                        .toPlainString();
            case 11 -> d.decimal.divide(BigDecimal.valueOf(7));
            case 12 ->
                List.of(
                        d.decimal.pow(40).round(new MathContext(30)).toEngineeringString(),
                        d.decimal.sqrt(MathContext.DECIMAL64),
                        d.decimal.remainder(BigDecimal.TEN));
            case 13 ->
                List.of(
                        new BigDecimal(d.real),
                        BigDecimal.valueOf(d.real),
                        d.decimal.movePointLeft(400).add(BigDecimal.ONE).precision(),
                        d.decimal.doubleValue());
            case 14 -> d.decimal.setScale(0).longValueExact();
            case 15 -> new BigDecimal("1.2.3");
            case 16 ->
                List.of(
                        d.random.nextGaussian(),
                        d.random.nextInt(5, 50),
                        d.random.nextFloat(),
                        d.random.nextLong(d.big64),
                        d.random.nextExponential());
            case 17 ->
                List.of(d.splittable.split().nextDouble(), d.splittable.nextInt(d.large), d.splittable.nextGaussian());
            case 18 -> new Random().nextInt(-d.small);
            case 19 ->
                Math.random() != Math.random()
                        && new SplittableRandom().nextLong()
                                != ThreadLocalRandom.current().nextLong();
            case 20 ->
                List.of(
                        new AtomicInteger(1).updateAndGet(value -> value + d.small),
                        new AtomicBoolean().compareAndSet(false, true),
                        new AtomicReference<>("a").accumulateAndGet(d.wide, String::concat));
            case 21 ->
                Survey.edit(new AtomicIntegerArray(d.ints), array -> array.addAndGet(1, 5))
                                .get(1) + " " + new AtomicLongArray(2).incrementAndGet(1);
            case 22 -> Survey.edit(new AtomicReferenceArray<String>(2), array -> array.compareAndSet(1, null, d.wide));
            case 23 ->
                Survey.edit(new DoubleAdder(), adder -> adder.add(d.real)).sum()
                        + Survey.edit(new LongAccumulator(Math::max, 0), most -> most.accumulate(d.big64))
                                .get();
            case 24 -> Survey.edit(new ConcurrentHashMap<>(d.counts), map -> map.compute("fox", (key, value) -> null));
            case 25 ->
                Survey.edit(new ConcurrentSkipListMap<>(d.counts), map -> map.put("cat", 1))
                        .headMap("e")
                        .toString();
            case 26 -> Survey.edit(new ConcurrentLinkedQueue<>(d.words), queue -> queue.add(queue.poll()));
            case 27 -> Survey.edit(new CopyOnWriteArrayList<>(d.words), list -> list.addIfAbsent(d.wide));
            case 28 -> TimeUnit.HOURS.toMillis(d.small);
            default -> null;
        };
    }
}
