#include "../twin.cuh"

constexpr int DARTS = 2048;

__device__ unsigned next(unsigned state) {
    state ^= state << 13;
    state ^= state >> 17;
    return state ^ state << 5;
}

__global__ void throwDarts(int n, int* __restrict__ hits) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    unsigned state = i * 0x9e3779b9u | 1;
    int inside = 0;
    for (int dart = 0; dart < DARTS; dart++) {
        state = next(state);
        float x = (state >> 8) * 0x1p-24f;
        state = next(state);
        float y = (state >> 8) * 0x1p-24f;
        if (x * x + y * y <= 1)
            inside++;
    }
    hits[i] = inside;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto hits = twin::zeros<int>(n);
    twin::line(n, hits, throwDarts, n, hits.data);
}
