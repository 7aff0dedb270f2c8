package dev.sassafras.benchmarks.rates;

import dev.sassafras.Device;
import dev.sassafras.Half;
import dev.sassafras.benchmarks.Rate;
import dev.sassafras.benchmarks.Reference;
import dev.sassafras.examples.llama.ByteMatrix;
import dev.sassafras.examples.llama.Decoder;
import dev.sassafras.examples.llama.HalfMatrix;
import dev.sassafras.examples.llama.Matrix;
import dev.sassafras.examples.llama.Model;
import dev.sassafras.examples.llama.Shape;
import dev.sassafras.examples.llama.Vector;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The language model of the examples, on seeded weights: whether devices agree, and how fast one reads the weights. */
final class Decoding implements Rate {
    private static final Shape TINY = new Shape(64, 96, 2, 4, 2, Shape.frequencies(16, 1e4), 100, 1e-5f, true);
    private static final Shape SMOL_LM2_135M =
            new Shape(576, 1536, 30, 9, 3, Shape.frequencies(64, 1e5), 49_152, 1e-5f, true);
    private static final Shape LLAMA_3_8B =
            new Shape(4096, 14_336, 32, 32, 8, Shape.frequencies(128, 5e5), 128_256, 1e-5f, false);
    private static final int CONTEXT = 512;
    private static final int COMPARED_TOKENS = 16;
    private static final int TIMED_TOKENS = 128;

    /** The time is the median for a token. */
    private record Text(int[] tokens, float[] lastLogits, double seconds) {}

    @Override
    public String measure(Device device, boolean small) throws IOException, InterruptedException {
        return measure(device, small, List.of());
    }

    @Override
    public String measure(Device device, boolean small, List<String> only) throws IOException, InterruptedException {
        List<String> rows = new ArrayList<>();
        for (int bits : new int[] {16, 8}) {
            if (only.isEmpty() || only.contains("135M")) {
                rows.add(compare(device, Model.of(small ? TINY : SMOL_LM2_135M, new Seeded(bits)), bits));
            }
        }
        if (only.isEmpty() || only.contains("8B")) {
            rows.add(time(device, Model.of(small ? TINY : LLAMA_3_8B, new Seeded(8))));
        }
        return String.join("; ", rows);
    }

    private static String compare(Device device, Model model, int bits) {
        Text text = write(device, model, COMPARED_TOKENS);
        for (String name : List.of("jvm", "cpu")) {
            try (Device other = Device.open(name)) {
                Text expected = write(other, model, COMPARED_TOKENS);
                if (!Arrays.equals(expected.tokens, text.tokens)
                        || !Arrays.equals(expected.lastLogits, text.lastLogits)) {
                    throw new IllegalStateException(device + " and " + name + " differ at " + bits + " bits");
                }
            }
        }
        return String.format(
                Locale.ROOT,
                "SmolLM2-135M's shape at %d bits %.2f ms a token, with the tokens (%d distinct) and logits of jvm and cpu",
                bits,
                text.seconds * 1e3,
                Arrays.stream(text.tokens).distinct().count());
    }

    private static String time(Device device, Model model) throws IOException, InterruptedException {
        double seconds = write(device, model, TIMED_TOKENS).seconds;
        double rate = model.bytesAToken() / seconds / 1e9;
        String row = String.format(
                Locale.ROOT, "Llama 3 8B's shape at 8 bits %.2f ms a token, %.0f GB/s of weights", seconds * 1e3, rate);
        Optional<Reference> reference = Reference.build(device, "Decoding");
        if (reference.isPresent()) {
            double copyRate = Double.parseDouble(reference.get().run());
            row += String.format(
                    Locale.ROOT, ", %.0f%% of the %.0f that a copy reads and writes", 100 * rate / copyRate, copyRate);
        }
        return row;
    }

    private static Text write(Device device, Model model, int count) {
        int[] tokens = new int[count];
        long[] nanos = new long[count];
        try (Decoder decoder = new Decoder(device, model, CONTEXT)) {
            for (int i = 0; i < count; i++) {
                long start = System.nanoTime();
                decoder.read(i == 0 ? 1 : tokens[i - 1]);
                tokens[i] = decoder.predict();
                nanos[i] = System.nanoTime() - start;
            }
            Arrays.sort(nanos);
            return new Text(tokens, decoder.logits(), nanos[count / 2] / 1e9);
        }
    }

    /** Weights of about the size that keeps a vector's length. */
    private record Seeded(int bits) implements Model.Source {
        @Override
        public Matrix matrix(String name, int rows, int columns) {
            float largest = (float) Math.sqrt(3.0 / columns);
            if (bits == 8) {
                byte[] weights = new byte[rows * columns];
                float[] scales = new float[weights.length / Vector.GROUP];
                Arrays.fill(scales, largest / Byte.MAX_VALUE);
                IntStream.range(0, rows).parallel().forEach(row -> {
                    SplittableRandom random = random(name, row);
                    ByteBuffer buffer = ByteBuffer.wrap(weights, row * columns, columns);
                    while (buffer.hasRemaining()) {
                        buffer.putLong(random.nextLong());
                    }
                });
                return new ByteMatrix(rows, columns, weights, scales);
            }
            ShortBuffer weights = ByteBuffer.allocateDirect(rows * columns * Short.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asShortBuffer();
            IntStream.range(0, rows).parallel().forEach(row -> {
                SplittableRandom random = random(name, row);
                for (int k = 0; k < columns; k++) {
                    weights.put(row * columns + k, Half.floatToBfloat16(random.nextFloat(-largest, largest)));
                }
            });
            return new HalfMatrix(rows, columns, weights, true);
        }

        @Override
        public float[] vector(String name, int length) {
            float[] gains = new float[length];
            Arrays.fill(gains, 1);
            return gains;
        }

        private static SplittableRandom random(String name, int row) {
            return new SplittableRandom((long) name.hashCode() << 32 | row);
        }
    }
}
