#include "../twin.cuh"

__global__ void flow(int n, const float* __restrict__ in, float* __restrict__ out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n * n * n)
        return;
    int x = i % n;
    int y = i / n % n;
    int z = i / (n * n);
    if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1)
        return;
    float around = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n];
    out[i] = in[i] + 0.1f * (around - 6 * in[i]);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise(n * n * n, 1), out = twin::zeros<float>(n * n * n);
    twin::line(out.length, out, flow, n, in.data, out.data);
}
