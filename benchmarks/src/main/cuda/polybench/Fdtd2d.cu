#include "polybench.cuh"

__global__ void stepY(int n, double source, Out ey, In hz) {
    int j = ownX(), i = ownY();
    if (j >= n || i >= n)
        return;
    if (i == 0)
        ey[j] = source;
    else
        ey[i * n + j] -= 0.5 * (hz[i * n + j] - hz[(i - 1) * n + j]);
}

__global__ void stepX(int n, Out ex, In hz) {
    int j = ownX(), i = ownY();
    if (j == 0 || j >= n || i >= n)
        return;
    ex[i * n + j] -= 0.5 * (hz[i * n + j] - hz[i * n + j - 1]);
}

__global__ void stepZ(int n, In ex, In ey, Out hz) {
    int j = ownX(), i = ownY();
    if (j >= n - 1 || i >= n - 1)
        return;
    hz[i * n + j] -= 0.7 * (ex[i * n + j + 1] - ex[i * n + j] + ey[(i + 1) * n + j] - ey[i * n + j]);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto ex = noise(n * n, 1), ey = noise(n * n, 2), hz = noise(n * n, 3);
    twin::Steps()
        .plane(n, n, stepY, n, 1.0, ey.data, hz.data)
        .plane(n, n, stepX, n, ex.data, hz.data)
        .plane(n - 1, n - 1, stepZ, n, ex.data, ey.data, hz.data)
        .report(hz);
}
