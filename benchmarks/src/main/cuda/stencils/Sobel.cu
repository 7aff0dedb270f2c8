#include "../twin.cuh"

__device__ const int MASK[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

__global__ void filter(int n, const int8_t* __restrict__ in, int8_t* __restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    if (x == 0 || y == 0 || x == n - 1 || y == n - 1)
        return;
    int across = 0;
    int down = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            int grey = in[(y + row - 1) * n + x + column - 1] & 0xff;
            across += MASK[row][column] * grey;
            down += MASK[column][row] * grey;
        }
    }
    out[y * n + x] = (int8_t)min(255, abs(across) + abs(down));
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise<int8_t>(n * n, 1), out = twin::zeros<int8_t>(n * n);
    twin::plane(n, n, out, filter, n, in.data, out.data);
}
