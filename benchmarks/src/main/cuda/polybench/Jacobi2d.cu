#include "polybench.cuh"

__global__ void relax(int n, In from, Out to) {
    int j = ownX(), i = ownY();
    if (j >= n - 2 || i >= n - 2)
        return;
    int at = (i + 1) * n + j + 1;
    to[at] = 0.2 * (from[at] + from[at - 1] + from[at + 1] + from[at + n] + from[at - n]);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n, 1), b = noise(n * n, 2);
    twin::Steps().plane(n - 2, n - 2, relax, n, a.data, b.data).plane(n - 2, n - 2, relax, n, b.data, a.data).report(a);
}
