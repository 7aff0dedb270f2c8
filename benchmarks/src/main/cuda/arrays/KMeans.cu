#include "../twin.cuh"

#include <cfloat>

constexpr int DIMENSIONS = 8;

__global__ void assign(int n, int clusters, const float* __restrict__ points, const float* __restrict__ centres,
                       int* __restrict__ nearest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int best = 0;
    float least = FLT_MAX;
    for (int c = 0; c < clusters; c++) {
        float distance = 0;
        for (int d = 0; d < DIMENSIONS; d++) {
            float gap = points[i * DIMENSIONS + d] - centres[c * DIMENSIONS + d];
            distance += gap * gap;
        }
        if (distance < least) {
            least = distance;
            best = c;
        }
    }
    nearest[i] = best;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]), clusters = 256;
    auto points = twin::noise(n * DIMENSIONS, 1), centres = twin::noise(clusters * DIMENSIONS, 2);
    auto nearest = twin::zeros<int>(n);
    twin::line(n, nearest, assign, n, clusters, points.data, centres.data, nearest.data);
}
