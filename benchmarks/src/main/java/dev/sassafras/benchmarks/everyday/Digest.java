package dev.sassafras.benchmarks.everyday;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

/** Hashes 200 bytes with the JDK's SHA-256. */
final class Digest implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 19;
        byte[] text = Noise.bytes(n + 200, 1);
        int[] results = new int[n];
        return Problem.line(n, i -> results[i] = hash(text, i), Output.of(results));
    }

    private static int hash(byte[] text, int first) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(text, first, 200);
            return ByteBuffer.wrap(digest.digest()).getInt();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
