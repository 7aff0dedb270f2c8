#include "polybench.cuh"

__global__ void update(int n, In a, In b, Out c) {
    int j = ownX(), i = ownY();
    if (j > i || i >= n)
        return;
    c[i * n + j] *= BETA;
    for (int k = 0; k < n; k++)
        c[i * n + j] += a[j * n + k] * ALPHA * b[i * n + k] + b[j * n + k] * ALPHA * a[i * n + k];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n, 1), b = noise(n * n, 2), c = noise(n * n, 3);
    twin::plane(n, n, c, update, n, a.data, b.data, c.data);
    c = noise(n * n, 3);
    cublas::expertInPlace(c, cublas::bound("cublasDsyr2k_v2", cublas::UPPER, cublas::TRANSPOSED, n, n, &ALPHA, a.data,
                                           n, b.data, n, &BETA, c.data, n));
}
