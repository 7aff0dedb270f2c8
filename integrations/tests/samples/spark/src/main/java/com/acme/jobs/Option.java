package com.acme.jobs;

import java.io.Serializable;

/** An American put. */
public record Option(double spot, double strike) implements Serializable {
    static Option numbered(long i) {
        return new Option(80 + i % 41, 90 + i % 23);
    }

    /** Prices it on a binomial tree, with work that grows as the square of the steps. */
    double price(int steps) {
        double up = 1 + 0.2 / Math.sqrt(steps);
        double growth = 1 + 0.05 / steps;
        double chance = (growth - 1 / up) / (up - 1 / up);
        double[] spots = new double[steps + 1];
        double[] values = new double[steps + 1];
        double lowest = spot;
        for (int i = 0; i < steps; i++) {
            lowest /= up;
        }
        for (int i = 0; i <= steps; i++) {
            spots[i] = i == 0 ? lowest : spots[i - 1] * up * up;
            values[i] = Math.max(strike - spots[i], 0);
        }
        double ifUp = chance / growth;
        double ifDown = (1 - chance) / growth;
        for (int step = steps; step > 0; step--) {
            for (int i = 0; i < step; i++) {
                spots[i] *= up;
                values[i] = Math.max(strike - spots[i], ifDown * values[i] + ifUp * values[i + 1]);
            }
        }
        return values[0];
    }
}
