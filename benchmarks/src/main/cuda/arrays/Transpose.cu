#include "../twin.cuh"

__global__ void transpose(int n, const float* __restrict__ in, float* __restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < n && y < n)
        out[y * n + x] = in[x * n + y];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise(n * n, 1), out = twin::zeros<float>(n * n);
    twin::plane(n, n, out, transpose, n, in.data, out.data);
}
