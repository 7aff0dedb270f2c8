#include "polybench.cuh"

__global__ void update(int n, Out a, In u1, In v1, In u2, In v2) {
    int j = ownX(), i = ownY();
    if (j >= n || i >= n)
        return;
    a[i * n + j] = a[i * n + j] + u1[i] * v1[j] + u2[i] * v2[j];
}

__global__ void byColumns(int n, In a, In y, In z, Out x) {
    int i = ownX();
    if (i >= n)
        return;
    for (int j = 0; j < n; j++)
        x[i] += BETA * a[j * n + i] * y[j];
    x[i] += z[i];
}

__global__ void byRows(int n, In a, In x, Out w) {
    int i = ownX();
    if (i >= n)
        return;
    for (int j = 0; j < n; j++)
        w[i] += ALPHA * a[i * n + j] * x[j];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n, 1), x = zeros(n), w = zeros(n);
    auto u1 = noise(n, 2), v1 = noise(n, 3), u2 = noise(n, 4), v2 = noise(n, 5), y = noise(n, 6), z = noise(n, 7);
    twin::Steps()
        .plane(n, n, update, n, a.data, u1.data, v1.data, u2.data, v2.data)
        .line(n, byColumns, n, a.data, y.data, z.data, x.data)
        .line(n, byRows, n, a.data, x.data, w.data)
        .report(w);
    a = noise(n * n, 1), w = zeros(n);
    cublas::expertInPlace(
        w, cublas::bound("cublasDger_v2", n, n, &ONE, v1.data, 1, u1.data, 1, a.data, n),
        cublas::bound("cublasDger_v2", n, n, &ONE, v2.data, 1, u2.data, 1, a.data, n),
        cublas::bound("cublasDgemv_v2", cublas::AS_IS, n, n, &BETA, a.data, n, y.data, 1, &ONE, z.data, 1),
        cublas::bound("cublasDgemv_v2", cublas::TRANSPOSED, n, n, &ALPHA, a.data, n, z.data, 1, &ONE, w.data, 1));
}
