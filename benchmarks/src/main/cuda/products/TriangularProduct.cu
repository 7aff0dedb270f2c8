#include "../cublas.cuh"

__global__ void multiply(int n, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int k = 0; k <= y; k++)
        sum += a[y * n + k] * b[k * n + x];
    c[y * n + x] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = twin::noise(n * n, 1), b = twin::noise(n * n, 2);
    auto c = twin::zeros<float>(n * n);
    twin::plane(n, n, c, multiply, n, a.data, b.data, c.data);
    float one = 1;
    cublas::expert(c, "cublasStrmm_v2", cublas::RIGHT, cublas::UPPER, cublas::AS_IS, cublas::NON_UNIT, n, n, &one,
                   a.data, n, b.data, n, c.data, n);
}
