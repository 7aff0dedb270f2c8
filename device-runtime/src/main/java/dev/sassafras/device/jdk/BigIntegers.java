package dev.sassafras.device.jdk;

import dev.sassafras.device.Alias;
import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Replaces;
import dev.sassafras.device.Unchecked;
import java.math.BigInteger;

/** Multiplication in 64-bit limbs, over {@code BigInteger}'s arrays of 32-bit digits, the highest first. */
@Unchecked
final class BigIntegers {
    private BigIntegers() {}

    @Replaces("java/math/BigInteger.implMultiplyToLen([II[II[I)[I")
    static int[] multiply(int[] x, int xDigits, int[] y, int yDigits, int[] room) {
        int digits = xDigits + yDigits;
        int[] product = room == null || room.length < digits ? new int[digits] : room;
        int yLimbs = yDigits + 1 >> 1;
        for (int row = 0; 2 * row < xDigits; row++) {
            long factor = limb(x, xDigits, row);
            long carry = 0;
            for (int k = 0; k < yLimbs; k++) {
                long other = limb(y, yDigits, k);
                long sum = row == 0 ? 0 : limb(product, digits, row + k);
                setLimb(product, digits, row + k, Raw.mulAddLow(factor, other, sum, carry));
                carry = Raw.mulAddHigh(factor, other, sum, carry);
            }
            setLimb(product, digits, row + yLimbs, carry);
        }
        return product;
    }

    @Replaces("java/math/BigInteger.implSquareToLen([II[II)[I")
    static int[] square(int[] x, int digits, int[] room, int roomDigits) {
        return multiply(x, digits, x, digits, room);
    }

    /** Counts from the lowest limb. Those above the number are zero. */
    @AlwaysInline
    static long limb(int[] number, int digits, int index) {
        int low = digits - 1 - 2 * index;
        return (low > 0 ? (long) number[low - 1] << Integer.SIZE : 0) | (low >= 0 ? number[low] & 0xffffffffL : 0);
    }

    @AlwaysInline
    static void setLimb(int[] number, int digits, int index, long limb) {
        int low = digits - 1 - 2 * index;
        if (low >= 0) {
            number[low] = (int) limb;
        }
        if (low > 0) {
            number[low - 1] = (int) (limb >>> Integer.SIZE);
        }
    }

    // Newer JDKs run Toom-Cook's steps as fork-join tasks. Karatsuba's method is nearly as quick, and far less code.

    @Replaces(
            value =
                    "java/math/BigInteger.multiplyToomCook3(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;",
            before = 19)
    @Alias("java/math/BigInteger.multiplyKaratsuba(Ljava/math/BigInteger;Ljava/math/BigInteger;)Ljava/math/BigInteger;")
    static native BigInteger multiplyLarge(BigInteger x, BigInteger y);

    @Replaces(
            value =
                    "java/math/BigInteger.multiplyToomCook3(Ljava/math/BigInteger;Ljava/math/BigInteger;ZI)Ljava/math/BigInteger;",
            since = 19)
    static BigInteger multiplyLarge(BigInteger x, BigInteger y, boolean parallel, int depth) {
        return multiplyLarge(x, y);
    }

    @Replaces(value = "java/math/BigInteger.squareToomCook3()Ljava/math/BigInteger;", before = 19)
    @Alias("java/math/BigInteger.squareKaratsuba()Ljava/math/BigInteger;")
    static native BigInteger squareLarge(BigInteger x);

    @Replaces(value = "java/math/BigInteger.squareToomCook3(ZI)Ljava/math/BigInteger;", since = 19)
    static BigInteger squareLarge(BigInteger x, boolean parallel, int depth) {
        return squareLarge(x);
    }

    @Alias("java/math/BigInteger.mag:[I")
    static native int[] digitsOf(BigInteger number);

    @Alias("java/math/BigInteger.<init>(I[I)V")
    static native BigInteger of(int signum, int[] digits);
}
