#include "../cublas.cuh"

__global__ void multiply(int n, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = twin::noise(n * n, 1), b = twin::noise(n * n, 2), c = twin::zeros<float>(n * n);
    twin::plane(n, n, c, multiply, n, a.data, b.data, c.data);
    float one = 1, zero = 0;
    cublas::expert(c, "cublasSgemm_v2", cublas::AS_IS, cublas::AS_IS, n, n, n, &one, b.data, n, a.data, n, &zero,
                   c.data, n);
}
