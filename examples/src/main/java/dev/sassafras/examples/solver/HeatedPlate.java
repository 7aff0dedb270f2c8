package dev.sassafras.examples.solver;

import dev.sassafras.Device;
import dev.sassafras.Resident;
import java.util.Arrays;

/**
 * The steady temperature of a square plate that is heated from below and whose edges are held at zero: Poisson's
 * equation, solved by conjugate gradients. The vectors stay on the device, and each step brings back two numbers.
 */
public final class HeatedPlate {
    private HeatedPlate() {}

    public record Solution(double[] temperature, int steps) {}

    /** Stops when the residual's norm has shrunk by the factor {@code tolerance}. */
    public static Solution solve(Device device, int side, double[] heat, double tolerance) {
        int n = side * side;
        double[] temperature = new double[n];
        double[] residual = heat.clone();
        double[] direction = heat.clone();
        double[] image = new double[n];
        int steps = 0;
        try (Resident vectors = device.keep(temperature, residual, direction, image)) {
            double error = device.reduceDouble(n, 0, i -> residual[i] * residual[i], Double::sum);
            for (double goal = error * tolerance * tolerance; error > goal; steps++) {
                double curvature = device.reduceDouble(
                        n,
                        0,
                        i -> {
                            image[i] = outflow(direction, side, i);
                            return direction[i] * image[i];
                        },
                        Double::sum);
                double distance = error / curvature;
                double nextError = device.reduceDouble(
                        n,
                        0,
                        i -> {
                            temperature[i] += distance * direction[i];
                            residual[i] -= distance * image[i];
                            return residual[i] * residual[i];
                        },
                        Double::sum);
                double turn = nextError / error;
                device.forEach(n, i -> direction[i] = residual[i] + turn * direction[i]);
                error = nextError;
            }
            vectors.download(temperature);
        }
        return new Solution(temperature, steps);
    }

    /** The heat that a cell gives to its four neighbours. */
    static double outflow(double[] cells, int side, int i) {
        int x = i % side;
        return 4 * cells[i]
                - (x > 0 ? cells[i - 1] : 0)
                - (x < side - 1 ? cells[i + 1] : 0)
                - (i >= side ? cells[i - side] : 0)
                - (i < cells.length - side ? cells[i + side] : 0);
    }

    public static void main(String[] args) {
        int side = 1023;
        double[] heat = new double[side * side];
        Arrays.fill(heat, 1.0 / (side + 1) / (side + 1));
        try (Device device = Device.open()) {
            long start = System.nanoTime();
            Solution solution = solve(device, side, heat, 1e-8);
            System.out.printf(
                    "The centre is at %.6f, after %d steps and %d ms on %s%n",
                    solution.temperature()[heat.length / 2],
                    solution.steps(),
                    (System.nanoTime() - start) / 1_000_000,
                    device);
        }
    }
}
