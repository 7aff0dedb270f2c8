#include "polybench.cuh"

__global__ void multiply(int n, In a, In b, In x, Out y) {
    int i = ownX();
    if (i >= n)
        return;
    double first = 0, second = 0;
    for (int j = 0; j < n; j++) {
        first += a[i * n + j] * x[j];
        second += b[i * n + j] * x[j];
    }
    y[i] = ALPHA * first + BETA * second;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n, 1), b = noise(n * n, 2), x = noise(n, 3), y = zeros(n);
    twin::line(n, y, multiply, n, a.data, b.data, x.data, y.data);
    y = zeros(n);
    cublas::expertInPlace(
        y, cublas::bound("cublasDgemv_v2", cublas::TRANSPOSED, n, n, &ALPHA, a.data, n, x.data, 1, &ZERO, y.data, 1),
        cublas::bound("cublasDgemv_v2", cublas::TRANSPOSED, n, n, &BETA, b.data, n, x.data, 1, &ONE, y.data, 1));
}
