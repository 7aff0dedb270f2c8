#include "../twin.cuh"

constexpr int RADIUS = 3;

__global__ void filter(int n, const int8_t* __restrict__ in, int8_t* __restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    int brightest = 0;
    for (int row = y - RADIUS; row <= y + RADIUS; row++) {
        for (int column = x - RADIUS; column <= x + RADIUS; column++)
            if (row >= 0 && row < n && column >= 0 && column < n)
                brightest = max(brightest, in[row * n + column] & 0xff);
    }
    out[y * n + x] = (int8_t)brightest;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise<int8_t>(n * n, 1), out = twin::zeros<int8_t>(n * n);
    twin::plane(n, n, out, filter, n, in.data, out.data);
}
