#include "../twin.cuh"

constexpr int BAND = 4096;

__global__ void multiply(int n, const int* __restrict__ starts, const int* __restrict__ columns,
                         const float* __restrict__ values, const float* __restrict__ x, float* __restrict__ y) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    float sum = 0;
    for (int k = starts[row]; k < starts[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto lengths = twin::download(twin::noise(n, 1));
    std::vector<int> starts(n + 1);
    for (int row = 0; row < n; row++)
        starts[row + 1] = starts[row] + 8 + int(32 * lengths[row]);
    auto places = twin::download(twin::noise(starts[n], 2));
    std::vector<int> columns(starts[n]);
    for (int row = 0; row < n; row++) {
        for (int k = starts[row]; k < starts[row + 1]; k++)
            columns[k] = (row + int(BAND * places[k])) % n;
    }
    auto values = twin::noise(starts[n], 3), x = twin::noise(n, 4), y = twin::zeros<float>(n);
    twin::line(n, y, multiply, n, twin::upload(starts).data, twin::upload(columns).data, values.data, x.data, y.data);
}
