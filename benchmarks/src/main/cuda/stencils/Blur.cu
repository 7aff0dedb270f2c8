#include "../twin.cuh"

__device__ const int BINOMIAL[] = {1, 4, 6, 4, 1};

__global__ void filter(int n, const int* __restrict__ in, int* __restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    int red = 0;
    int green = 0;
    int blue = 0;
    for (int dy = -2; dy <= 2; dy++) {
        for (int dx = -2; dx <= 2; dx++) {
            int row = min(max(y + dy, 0), n - 1);
            int column = min(max(x + dx, 0), n - 1);
            int pixel = in[row * n + column];
            int weight = BINOMIAL[dy + 2] * BINOMIAL[dx + 2];
            red += weight * (pixel >> 16 & 0xff);
            green += weight * (pixel >> 8 & 0xff);
            blue += weight * (pixel & 0xff);
        }
    }
    out[y * n + x] = red / 256 << 16 | green / 256 << 8 | blue / 256;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise<int>(n * n, 1), out = twin::zeros<int>(n * n);
    twin::plane(n, n, out, filter, n, in.data, out.data);
}
