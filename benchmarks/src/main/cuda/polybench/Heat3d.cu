#include "polybench.cuh"

__global__ void flow(int n, In a, Out b) {
    int j = ownX(), i = ownY();
    if (j >= n - 2 || i >= n - 2)
        return;
    for (int plane = 1; plane < n - 1; plane++) {
        int at = (plane * n + i + 1) * n + j + 1;
        b[at] = 0.125 * (a[at + n * n] - 2 * a[at] + a[at - n * n]) + 0.125 * (a[at + n] - 2 * a[at] + a[at - n]) +
                0.125 * (a[at + 1] - 2 * a[at] + a[at - 1]) + a[at];
    }
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n * n, 1), b = noise(n * n * n, 2);
    twin::plane(n - 2, n - 2, b, flow, n, a.data, b.data);
}
