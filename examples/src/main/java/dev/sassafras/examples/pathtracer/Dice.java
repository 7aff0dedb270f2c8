package dev.sassafras.examples.pathtracer;

/** One pixel's random numbers, from a linear congruential generator. */
final class Dice {
    private int state;

    Dice(int seed) {
        int mixed = seed * 0x9e3779b9;
        state = (mixed ^ mixed >>> 15) * 0x85ebca6b;
    }

    /** A number from 0 up to 1. */
    float next() {
        state = state * 1664525 + 1013904223;
        return (state >>> 8) * 0x1p-24f;
    }

    /** A point inside the unit ball. */
    Vec3 inBall() {
        while (true) {
            Vec3 point = new Vec3(2 * next() - 1, 2 * next() - 1, 2 * next() - 1);
            if (point.dot(point) < 1) {
                return point;
            }
        }
    }
}
