#include "polybench.cuh"

__global__ void sweep(int n, double a, double b, double d, In u, Out v, Out p, Out q) {
    int i = ownX() + 1;
    if (i >= n - 1)
        return;
    v[i] = 1;
    p[i * n] = 0;
    q[i * n] = v[i];
    for (int j = 1; j < n - 1; j++) {
        p[i * n + j] = -a / (a * p[i * n + j - 1] + b);
        q[i * n + j] =
            (-d * u[j * n + i - 1] + (1 + 2 * d) * u[j * n + i] - d * u[j * n + i + 1] - a * q[i * n + j - 1]) /
            (a * p[i * n + j - 1] + b);
    }
    v[(n - 1) * n + i] = 1;
    for (int j = n - 2; j >= 1; j--)
        v[j * n + i] = p[i * n + j] * v[(j + 1) * n + i] + q[i * n + j];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto u = noise(n * n, 1), v = zeros(n * n), p = zeros(n * n), q = zeros(n * n);
    double across = n * (n / 1000.0);
    twin::line(n - 2, v, sweep, n, -across, 1 + 2 * across, -across / 2, u.data, v.data, p.data, q.data);
}
