#include "../twin.cuh"

__global__ void smooth(int n, const float* __restrict__ in, float* __restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        int i = y * n + x;
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    }
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise(n * n, 1), out = twin::zeros<float>(n * n);
    twin::plane(n, n, out, smooth, n, in.data, out.data);
}
