package dev.sassafras.device.jdk;

import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Scratch;
import dev.sassafras.device.Unchecked;
import java.math.BigInteger;

/**
 * Powers by Montgomery multiplication, for a modulus of {@code length} limbs and R = 2^(64 * length). Its windows of
 * the exponent are of fixed width, so that the lanes of a warp keep in step whatever their exponents.
 *
 * <p>The working memory holds, in units of {@code length} limbs: the modulus, its inverse, a quotient, a product (two
 * units), the result, and the base's powers from the first on.
 */
@Unchecked
final class ModularPowers {
    private static final int INVERSE = 1;
    private static final int QUOTIENT = 2;
    private static final int PRODUCT = 3;
    private static final int RESULT = 5;
    /** A shorter modulus is not worth padding to whole blocks. */
    private static final int LEAST_LIMBS_FOR_BLOCKS = 6;

    private ModularPowers() {}

    /** The base is below the modulus, which is odd, and the exponent is positive. */
    @Replaces("java/math/BigInteger.oddModPow(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;")
    static BigInteger power(BigInteger base, BigInteger exponent, BigInteger modulus) {
        int limbs = BigIntegers.digitsOf(modulus).length + 1 >> 1;
        int length = limbs < LEAST_LIMBS_FOR_BLOCKS ? limbs : limbs + Limbs.BLOCK - 1 & -Limbs.BLOCK;
        int[] baseTimesR =
                BigIntegers.digitsOf(base.shiftLeft(length * Long.SIZE).mod(modulus));
        int[] digits = power(baseTimesR, BigIntegers.digitsOf(exponent), BigIntegers.digitsOf(modulus), length);
        BigInteger result = BigIntegers.of(1, digits);
        return result.equals(modulus) ? BigInteger.ZERO : result;
    }

    /** The result is at most the modulus. */
    @NeverInline
    private static int[] power(int[] baseTimesR, int[] exponent, int[] modulus, int length) {
        int windowBits = exponent.length == 1 ? 1 : exponent.length <= 3 ? 2 : 4;
        int words = (RESULT + (1 << windowBits)) * length + 1;
        int[] digits = new int[modulus.length];
        int peers = Scratch.peers(words);
        long memory = Scratch.take(peers, words);
        int stride = Scratch.stride(peers);
        long unit = (long) length * stride;
        long result = memory + RESULT * unit;

        load(modulus, memory, length, stride);
        invert(memory, length, stride);
        load(baseTimesR, result + unit, length, stride);
        for (int k = 2; k < 1 << windowBits; k++) {
            multiply(result + (k - 1) * unit, result + unit, result + k * unit, memory, length, stride);
        }

        long power = 0;
        for (int digit : exponent) {
            for (int shift = Integer.SIZE - windowBits; shift >= 0; shift -= windowBits) {
                for (int k = 0; k < windowBits && power != 0; k++) {
                    multiply(power, power, result, memory, length, stride);
                    power = result;
                }
                int window = digit >>> shift & (1 << windowBits) - 1;
                if (window != 0 && power != 0) {
                    multiply(power, result + window * unit, result, memory, length, stride);
                    power = result;
                } else if (window != 0) {
                    power = result + window * unit;
                }
            }
        }

        // Multiplying by a plain 1 takes the factor R out.
        long one = power == result + unit ? result : result + unit;
        Limbs.clear(one, length, stride);
        Limbs.set(one, 0, stride, 1);
        multiply(power, one, result, memory, length, stride);
        for (int k = 0; k < length; k++) {
            BigIntegers.setLimb(digits, digits.length, k, Limbs.get(result, k, stride));
        }
        return digits;
    }

    private static void load(int[] digits, long number, int length, int stride) {
        for (int k = 0; k < length; k++) {
            Limbs.set(number, k, stride, BigIntegers.limb(digits, digits.length, k));
        }
    }

    /** Finds the lowest block of -1 / modulus, limb by limb: each is what clears one more of 1 + modulus * inverse. */
    private static void invert(long modulus, int length, int stride) {
        long lowest = Limbs.get(modulus, 0, stride);
        // An odd number is its own inverse in 3 bits, and each of Newton's steps doubles that.
        long inverse = lowest;
        for (int bits = 3; bits < Long.SIZE; bits *= 2) {
            inverse *= 2 - lowest * inverse;
        }
        long rest = Limbs.at(modulus, PRODUCT * length, stride);
        Limbs.set(rest, 0, stride, 1);
        int count = Math.min(length, Limbs.BLOCK);
        for (int k = 0; k < count; k++) {
            long limb = Limbs.get(rest, k, stride) * -inverse;
            Limbs.set(modulus, INVERSE * length + k, stride, limb);
            Limbs.addProduct(limb, modulus, Limbs.at(rest, k, stride), count - k, stride);
        }
    }

    /** Stores x * y / R, reduced to below R. The result may take the place of a factor. */
    @NeverInline
    private static void multiply(long x, long y, long result, long modulus, int length, int stride) {
        long inverse = Limbs.at(modulus, INVERSE * length, stride);
        long quotient = Limbs.at(modulus, QUOTIENT * length, stride);
        long low = Limbs.at(modulus, PRODUCT * length, stride);
        long high = Limbs.at(low, length, stride);
        Limbs.clear(low, length, stride);
        // Adding a multiple of the modulus clears a part of the low half, which then keeps what that carried out.
        if (length < Limbs.BLOCK) {
            for (int k = 0; k < length; k++) {
                long part = Limbs.at(low, k, stride);
                Limbs.set(high, k, stride, Limbs.addProduct(Limbs.get(x, k, stride), y, part, length, stride));
            }
            for (int k = 0; k < length; k++) {
                long part = Limbs.at(low, k, stride);
                long multiple = Limbs.get(part, 0, stride) * Limbs.get(inverse, 0, stride);
                Limbs.set(part, 0, stride, Limbs.addProduct(multiple, modulus, part, length, stride));
            }
        } else {
            for (int k = 0; k < length; k += Limbs.BLOCK) {
                long part = Limbs.at(low, k, stride);
                Limbs.addBlockProduct(Limbs.at(x, k, stride), y, part, length, Limbs.at(high, k, stride), stride);
            }
            for (int k = 0; k < length; k += Limbs.BLOCK) {
                long part = Limbs.at(low, k, stride);
                Limbs.clear(quotient, Limbs.BLOCK, stride);
                // Only the low block of this product matters, and the result's place is free by now.
                Limbs.addBlockProduct(part, inverse, quotient, Limbs.BLOCK, result, stride);
                Limbs.addBlockProduct(quotient, modulus, part, length, part, stride);
            }
        }
        if (Limbs.add(low, high, 0, 0, result, length, stride) != 0) {
            Limbs.add(result, modulus, -1, 1, result, length, stride);
        }
    }
}
