package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The time from opening the device to the end of its first launch, in a new JVM, beside the driver's start from C. */
final class FirstLaunch implements Rate {
    /** What each new JVM runs. */
    public static void main(String[] args) {
        int n = 1000;
        float[] x = new float[n];
        float[] y = new float[n];
        Arrays.fill(x, 3);
        long start = System.nanoTime();
        try (Device device = Device.open(args[0])) {
            device.forEach(n, i -> y[i] += 2 * x[i]);
            System.out.println((System.nanoTime() - start) / 1e6);
        }
        if (y[n - 1] != 6) {
            throw new IllegalStateException("The array came back wrong");
        }
    }

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        ProcessBuilder java = Reference.java(FirstLaunch.class, device.name());
        // The driver then compiles the kernel each time, as it does at a program's very first run.
        java.environment().put("CUDA_CACHE_DISABLE", "1");
        Optional<Reference> reference = Reference.build(device, "FirstLaunch");
        double[] ours = new double[small ? 1 : 5];
        double[] driver = new double[ours.length];
        for (int run = 0; run < ours.length; run++) {
            ours[run] = Double.parseDouble(Reference.output(java));
            driver[run] =
                    reference.isEmpty() ? 0 : Double.parseDouble(reference.get().run());
        }
        String figure =
                String.format(Locale.ROOT, "%.0f ms from opening the device to the end of a launch", median(ours));
        return reference.isEmpty()
                ? figure
                : figure + String.format(Locale.ROOT, ", beside %.0f ms for the driver's start from C", median(driver));
    }

    private static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }
}
