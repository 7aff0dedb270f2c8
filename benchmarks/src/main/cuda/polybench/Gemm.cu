#include "polybench.cuh"

__global__ void multiply(int n, In a, In b, Out c) {
    int j = ownX(), i = ownY();
    if (j >= n || i >= n)
        return;
    c[i * n + j] *= BETA;
    for (int k = 0; k < n; k++)
        c[i * n + j] += ALPHA * a[i * n + k] * b[k * n + j];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n, 1), b = noise(n * n, 2), c = noise(n * n, 3);
    twin::plane(n, n, c, multiply, n, a.data, b.data, c.data);
    c = noise(n * n, 3);
    cublas::expertInPlace(c, cublas::bound("cublasDgemm_v2", cublas::AS_IS, cublas::AS_IS, n, n, n, &ALPHA, b.data, n,
                                           a.data, n, &BETA, c.data, n));
}
