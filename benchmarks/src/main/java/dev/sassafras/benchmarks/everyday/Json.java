package dev.sassafras.benchmarks.everyday;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.util.Arrays;

/** Reads a small document into a tree, with Jackson. */
final class Json implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        String[] documents = Arrays.stream(Noise.ints(n, 1))
                .mapToObj(seed -> "{\"id\":" + seed + ",\"name\":\"item " + seed % 977 + "\",\"units\":" + seed % 40
                        + ",\"price\":" + seed % 10_000 / 100.0 + "}")
                .toArray(String[]::new);
        ObjectMapper mapper = new ObjectMapper();
        // A mapper makes its deserialiser at its first call, which needs the JVM.
        total(mapper, documents[0]);
        double[] results = new double[n];
        return Problem.line(n, i -> results[i] = total(mapper, documents[i]), Output.of(results));
    }

    private static double total(ObjectMapper mapper, String document) {
        try {
            JsonNode order = mapper.readTree(document);
            return order.get("units").intValue() * order.get("price").doubleValue()
                    + order.get("name").textValue().length();
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
