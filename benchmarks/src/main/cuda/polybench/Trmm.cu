#include "polybench.cuh"

__global__ void multiply(int n, In a, Out b) {
    int j = ownX();
    if (j >= n)
        return;
    for (int i = 0; i < n; i++) {
        for (int k = i + 1; k < n; k++)
            b[i * n + j] += a[k * n + i] * b[k * n + j];
        b[i * n + j] *= ALPHA;
    }
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n, 1), b = noise(n * n, 2);
    twin::line(n, b, multiply, n, a.data, b.data);
    b = noise(n * n, 2);
    cublas::expertInPlace(b, cublas::bound("cublasDtrmm_v2", cublas::RIGHT, cublas::UPPER, cublas::TRANSPOSED,
                                           cublas::UNIT, n, n, &ALPHA, a.data, n, b.data, n, b.data, n));
}
