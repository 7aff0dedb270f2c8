package dev.sassafras.device.jdk;

import dev.sassafras.device.AlwaysInline;
import dev.sassafras.device.NeverInline;
import dev.sassafras.device.Raw;
import dev.sassafras.device.Unchecked;

/**
 * Arithmetic on unsigned numbers in {@link Scratch} memory. A number is the address of its lowest 64-bit limb, and each
 * further limb lies {@code stride} bytes on.
 */
@Unchecked
final class Limbs {
    /** So many limbs of one factor stay in registers while the other goes by. */
    static final int BLOCK = 8;

    private Limbs() {}

    @AlwaysInline
    static long at(long number, int index, int stride) {
        return number + (long) index * stride;
    }

    @AlwaysInline
    static long get(long number, int index, int stride) {
        return Raw.loadLong(at(number, index, stride), 0);
    }

    @AlwaysInline
    static void set(long number, int index, int stride, long limb) {
        Raw.store(at(number, index, stride), 0, limb);
    }

    static void clear(long number, int length, int stride) {
        for (int k = 0; k < length; k++) {
            set(number, k, stride, 0);
        }
    }

    /** Adds {@code x * y} to {@code sum}, both of {@code length} limbs, and gives the limb that is carried out. */
    static long addProduct(long x, long y, long sum, int length, int stride) {
        long carry = 0;
        for (int k = 0; k < length; k++) {
            long factor = get(y, k, stride);
            long old = get(sum, k, stride);
            set(sum, k, stride, Raw.mulAddLow(x, factor, old, carry));
            carry = Raw.mulAddHigh(x, factor, old, carry);
        }
        return carry;
    }

    /**
     * The same for an {@code x} of {@link #BLOCK} limbs; as many are carried out, and stored at {@code carried}. It
     * reads one limb past {@code y} and {@code sum}, since it fetches each a step ahead.
     */
    @NeverInline
    static void addBlockProduct(long x, long y, long sum, int length, long carried, int stride) {
        long x0 = get(x, 0, stride);
        long x1 = get(x, 1, stride);
        long x2 = get(x, 2, stride);
        long x3 = get(x, 3, stride);
        long x4 = get(x, 4, stride);
        long x5 = get(x, 5, stride);
        long x6 = get(x, 6, stride);
        long x7 = get(x, 7, stride);
        // The columns that are not finished yet, the lowest first.
        long w0 = 0;
        long w1 = 0;
        long w2 = 0;
        long w3 = 0;
        long w4 = 0;
        long w5 = 0;
        long w6 = 0;
        long w7 = 0;
        long factor = get(y, 0, stride);
        long carry = get(sum, 0, stride);
        for (int k = 0; k < length; k++) {
            long nextFactor = get(y, k + 1, stride);
            long nextCarry = get(sum, k + 1, stride);
            set(sum, k, stride, Raw.mulAddLow(x0, factor, w0, carry));
            carry = Raw.mulAddHigh(x0, factor, w0, carry);
            w0 = Raw.mulAddLow(x1, factor, w1, carry);
            carry = Raw.mulAddHigh(x1, factor, w1, carry);
            w1 = Raw.mulAddLow(x2, factor, w2, carry);
            carry = Raw.mulAddHigh(x2, factor, w2, carry);
            w2 = Raw.mulAddLow(x3, factor, w3, carry);
            carry = Raw.mulAddHigh(x3, factor, w3, carry);
            w3 = Raw.mulAddLow(x4, factor, w4, carry);
            carry = Raw.mulAddHigh(x4, factor, w4, carry);
            w4 = Raw.mulAddLow(x5, factor, w5, carry);
            carry = Raw.mulAddHigh(x5, factor, w5, carry);
            w5 = Raw.mulAddLow(x6, factor, w6, carry);
            carry = Raw.mulAddHigh(x6, factor, w6, carry);
            w6 = Raw.mulAddLow(x7, factor, w7, carry);
            w7 = Raw.mulAddHigh(x7, factor, w7, carry);
            factor = nextFactor;
            carry = nextCarry;
        }
        set(carried, 0, stride, w0);
        set(carried, 1, stride, w1);
        set(carried, 2, stride, w2);
        set(carried, 3, stride, w3);
        set(carried, 4, stride, w4);
        set(carried, 5, stride, w5);
        set(carried, 6, stride, w6);
        set(carried, 7, stride, w7);
    }

    /** Stores {@code x + (y ^ flip) + carryIn} and gives the carry out. All ones and a carry of 1 subtract. */
    static long add(long x, long y, long flip, long carryIn, long result, int length, int stride) {
        long carry = carryIn;
        for (int k = 0; k < length; k++) {
            long a = get(x, k, stride);
            long b = get(y, k, stride) ^ flip;
            long sum = a + b + carry;
            carry = (a & b | (a | b) & ~sum) >>> Long.SIZE - 1;
            set(result, k, stride, sum);
        }
        return carry;
    }
}
