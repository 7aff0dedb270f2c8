#include "../cublas.cuh"

__global__ void multiply(int n, const double* __restrict__ a, const double* __restrict__ b, double* __restrict__ c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = twin::noise<double>(n * n, 1), b = twin::noise<double>(n * n, 2);
    auto c = twin::zeros<double>(n * n);
    twin::plane(n, n, c, multiply, n, a.data, b.data, c.data);
    double one = 1, zero = 0;
    cublas::expert(c, "cublasDgemm_v2", cublas::AS_IS, cublas::AS_IS, n, n, n, &one, b.data, n, a.data, n, &zero,
                   c.data, n);
}
