#include "../twin.cuh"

constexpr int LIMIT = 256;

__global__ void countSteps(int n, float step, int* __restrict__ counts) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float startRe = x * step - 2, startIm = y * step - 1.5f;
    float re = 0, im = 0;
    int count = 0;
    while (count < LIMIT && re * re + im * im <= 4) {
        float nextRe = re * re - im * im + startRe;
        im = 2 * re * im + startIm;
        re = nextRe;
        count++;
    }
    counts[y * n + x] = count;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto counts = twin::zeros<int>(n * n);
    twin::plane(n, n, counts, countSteps, n, 3.0f / n, counts.data);
}
