#include "../cublas.cuh"

__global__ void multiply(int n, const float* __restrict__ matrix, const float* __restrict__ vector,
                         float* __restrict__ result) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < n; k++)
        sum += matrix[i * n + k] * vector[k];
    result[i] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto matrix = twin::noise(n * n, 1), vector = twin::noise(n, 2), result = twin::zeros<float>(n);
    twin::line(n, result, multiply, n, matrix.data, vector.data, result.data);
    float one = 1, zero = 0;
    cublas::expert(result, "cublasSgemv_v2", cublas::TRANSPOSED, n, n, &one, matrix.data, n, vector.data, 1, &zero,
                   result.data, 1);
}
