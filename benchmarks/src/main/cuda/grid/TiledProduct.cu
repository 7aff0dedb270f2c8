#include "../twin.cuh"

constexpr int TILE = 32;

__global__ void multiply(int n, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
    __shared__ float tileOfA[TILE * TILE], tileOfB[TILE * TILE];
    int x = threadIdx.x, y = threadIdx.y;
    int column = blockIdx.x * TILE + x, row = blockIdx.y * TILE + y;
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        float ofA = row < n && start + x < n ? a[row * n + start + x] : 0;
        float ofB = column < n && start + y < n ? b[(start + y) * n + column] : 0;
        tileOfA[y * TILE + x] = ofA;
        tileOfB[y * TILE + x] = ofB;
        __syncthreads();
        for (int k = 0; k < TILE; k++)
            sum += tileOfA[y * TILE + k] * tileOfB[k * TILE + x];
        __syncthreads();
    }
    if (row < n && column < n)
        c[row * n + column] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto a = twin::noise(n * n, 1), b = twin::noise(n * n, 2), c = twin::zeros<float>(n * n);
    twin::Steps().add(dim3(n, n), {dim3(TILE, TILE)}, multiply, n, a.data, b.data, c.data).report(c);
}
