#include "../cublas.cuh"

#include <cuda_fp16.h>

__global__ void multiply(int n, const __half* __restrict__ a, const __half* __restrict__ b, float* __restrict__ c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += __half2float(a[y * n + k]) * __half2float(b[x * n + k]);
    c[y * n + x] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto halves = [&](unsigned seed) {
        std::vector<float> values = twin::download(twin::noise(n * n, seed));
        return twin::upload(std::vector<__half>(values.begin(), values.end()));
    };
    auto a = halves(1), b = halves(2);
    auto c = twin::zeros<float>(n * n);
    twin::plane(n, n, c, multiply, n, a.data, b.data, c.data);
    float one = 1, zero = 0;
    cublas::expert(c, "cublasGemmEx", cublas::TRANSPOSED, cublas::AS_IS, n, n, n, &one, b.data, CUDA_R_16F, n, a.data,
                   CUDA_R_16F, n, &zero, c.data, CUDA_R_32F, n, cublas::COMPUTE_32F, cublas::ANY_ALGORITHM);
}
