package dev.sassafras.examples.llama;

import dev.sassafras.Recording;

/** What a matrix is multiplied by. For one of 8 bits it is first rounded to bytes, with a scale for each group. */
public record Vector(float[] values, byte[] bytes, float[] scales) {
    public static final int GROUP = 32;

    Vector(int length) {
        this(new float[length], new byte[length], new float[length / GROUP]);
    }

    void quantise(Recording step) {
        step.forEach(scales.length, this::quantise);
    }

    void quantise(int group) {
        float largest = 0;
        for (int k = 0; k < GROUP; k++) {
            largest = Math.max(largest, Math.abs(values[group * GROUP + k]));
        }
        float factor = Byte.MAX_VALUE / largest;
        for (int k = 0; k < GROUP; k++) {
            bytes[group * GROUP + k] = (byte) Math.rint(values[group * GROUP + k] * factor);
        }
        scales[group] = largest / Byte.MAX_VALUE;
    }
}
