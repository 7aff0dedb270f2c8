#include "../twin.cuh"

__device__ unsigned turn(unsigned word, int bits) { return __funnelshift_r(word, word, bits); }

__global__ void compress(int n, const int* __restrict__ constants, int* __restrict__ hashes) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned w[64];
    for (int t = 0; t < 16; t++)
        w[t] = i * (t + 1) + t;
    for (int t = 16; t < 64; t++) {
        unsigned early = turn(w[t - 15], 7) ^ turn(w[t - 15], 18) ^ w[t - 15] >> 3;
        unsigned late = turn(w[t - 2], 17) ^ turn(w[t - 2], 19) ^ w[t - 2] >> 10;
        w[t] = w[t - 16] + early + w[t - 7] + late;
    }
    unsigned a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
    for (int t = 0; t < 64; t++) {
        unsigned first = h + (turn(e, 6) ^ turn(e, 11) ^ turn(e, 25)) + ((e & f) ^ (~e & g)) + constants[t] + w[t];
        unsigned second = (turn(a, 2) ^ turn(a, 13) ^ turn(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
        h = g, g = f, f = e, e = d + first, d = c, c = b, b = a, a = first + second;
    }
    hashes[i] = a ^ b ^ c ^ d ^ e ^ f ^ g ^ h;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto constants = twin::noise<int>(64, 1), hashes = twin::zeros<int>(n);
    twin::line(n, hashes, compress, n, constants.data, hashes.data);
}
