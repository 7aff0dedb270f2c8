#include "../twin.cuh"

__global__ void saxpy(int n, float a, const float* __restrict__ x, float* __restrict__ y) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto x = twin::noise(n, 1), y = twin::noise(n, 2);
    twin::line(n, y, saxpy, n, 2.5f, x.data, y.data);
}
