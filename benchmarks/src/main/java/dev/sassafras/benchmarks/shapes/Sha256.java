package dev.sassafras.benchmarks.shapes;

import dev.sassafras.benchmarks.Benchmark;
import dev.sassafras.benchmarks.Noise;
import dev.sassafras.benchmarks.Output;
import dev.sassafras.benchmarks.Problem;

/** Compresses a block as SHA-256 does, with a scratch array for its schedule. The constants are noise. */
final class Sha256 implements Benchmark {
    @Override
    public Problem create(boolean small) {
        int n = small ? 300 : 1 << 22;
        int[] constants = Noise.ints(64, 1);
        int[] hashes = new int[n];
        return Problem.line(n, i -> hashes[i] = compress(i, constants), Output.of(hashes));
    }

    private static int compress(int nonce, int[] constants) {
        int[] w = new int[64];
        for (int t = 0; t < 16; t++) {
            w[t] = nonce * (t + 1) + t;
        }
        for (int t = 16; t < 64; t++) {
            int early = Integer.rotateRight(w[t - 15], 7) ^ Integer.rotateRight(w[t - 15], 18) ^ w[t - 15] >>> 3;
            int late = Integer.rotateRight(w[t - 2], 17) ^ Integer.rotateRight(w[t - 2], 19) ^ w[t - 2] >>> 10;
            w[t] = w[t - 16] + early + w[t - 7] + late;
        }
        int a = 1;
        int b = 2;
        int c = 3;
        int d = 4;
        int e = 5;
        int f = 6;
        int g = 7;
        int h = 8;
        for (int t = 0; t < 64; t++) {
            int ofE = Integer.rotateRight(e, 6) ^ Integer.rotateRight(e, 11) ^ Integer.rotateRight(e, 25);
            int ofA = Integer.rotateRight(a, 2) ^ Integer.rotateRight(a, 13) ^ Integer.rotateRight(a, 22);
            int first = h + ofE + (e & f ^ ~e & g) + constants[t] + w[t];
            int second = ofA + (a & b ^ a & c ^ b & c);
            h = g;
            g = f;
            f = e;
            e = d + first;
            d = c;
            c = b;
            b = a;
            a = first + second;
        }
        return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
    }
}
