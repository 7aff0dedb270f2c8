#include "../twin.cuh"

constexpr int RADIUS = 3;
constexpr int SIDE = 2 * RADIUS + 1;

__global__ void filter(int n, const float* __restrict__ in, const float* __restrict__ weights,
                       float* __restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float sum = 0;
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            int column = x + dx, row = y + dy;
            if (column >= 0 && column < n && row >= 0 && row < n)
                sum += in[row * n + column] * weights[(dy + RADIUS) * SIDE + dx + RADIUS];
        }
    }
    out[y * n + x] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise(n * n, 1), weights = twin::noise(SIDE * SIDE, 2), out = twin::zeros<float>(n * n);
    twin::plane(n, n, out, filter, n, in.data, weights.data, out.data);
}
