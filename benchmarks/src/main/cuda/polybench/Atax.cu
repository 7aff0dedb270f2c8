#include "polybench.cuh"

__global__ void byRows(int n, In a, In x, Out between) {
    int i = ownX();
    if (i >= n)
        return;
    between[i] = 0;
    for (int j = 0; j < n; j++)
        between[i] += a[i * n + j] * x[j];
}

__global__ void byColumns(int n, In a, In between, Out y) {
    int j = ownX();
    if (j >= n)
        return;
    y[j] = 0;
    for (int i = 0; i < n; i++)
        y[j] += a[i * n + j] * between[i];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n, 1), x = noise(n, 2), between = zeros(n), y = zeros(n);
    twin::Steps()
        .line(n, byRows, n, a.data, x.data, between.data)
        .line(n, byColumns, n, a.data, between.data, y.data)
        .report(y);
    y = zeros(n);
    cublas::expertInPlace(
        y,
        cublas::bound("cublasDgemv_v2", cublas::TRANSPOSED, n, n, &ONE, a.data, n, x.data, 1, &ZERO, between.data, 1),
        cublas::bound("cublasDgemv_v2", cublas::AS_IS, n, n, &ONE, a.data, n, between.data, 1, &ZERO, y.data, 1));
}
