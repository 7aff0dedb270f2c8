#include "polybench.cuh"

__global__ void multiply(int n, In a, In c4, Out sums) {
    int j = ownX(), i = ownY();
    if (j >= n || i >= n * n)
        return;
    double sum = 0;
    for (int s = 0; s < n; s++)
        sum += a[i * n + s] * c4[s * n + j];
    sums[i * n + j] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = noise(n * n * n, 1), c4 = noise(n * n, 2), sums = zeros(n * n * n);
    twin::plane(n, n * n, sums, multiply, n, a.data, c4.data, sums.data);
    cublas::expert(sums, "cublasDgemm_v2", cublas::AS_IS, cublas::AS_IS, n, n * n, n, &ONE, c4.data, n, a.data, n,
                   &ZERO, sums.data, n);
}
