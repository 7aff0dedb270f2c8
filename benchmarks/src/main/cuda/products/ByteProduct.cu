#include "../cublas.cuh"

__global__ void multiply(int n, const int8_t* __restrict__ a, const int8_t* __restrict__ b, int* __restrict__ c) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    int sum = 0;
    for (int k = 0; k < n; k++)
        sum += a[y * n + k] * b[x * n + k];
    c[y * n + x] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = twin::noise<int8_t>(n * n, 1), b = twin::noise<int8_t>(n * n, 2);
    auto c = twin::zeros<int>(n * n);
    twin::plane(n, n, c, multiply, n, a.data, b.data, c.data);
    int one = 1, zero = 0;
    cublas::expert(c, "cublasGemmEx", cublas::TRANSPOSED, cublas::AS_IS, n, n, n, &one, b.data, CUDA_R_8I, n, a.data,
                   CUDA_R_8I, n, &zero, c.data, CUDA_R_32I, n, cublas::COMPUTE_32I, cublas::ANY_ALGORITHM);
}
