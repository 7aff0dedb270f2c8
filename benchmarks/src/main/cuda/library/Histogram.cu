#include "cub.cuh"

#include <cub/device/device_histogram.cuh>

__global__ void count(int n, const uint8_t* __restrict__ values, int* __restrict__ bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    atomicAdd(&bins[values[i]], 1);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto values = twin::noise<uint8_t>(n, 1);
    auto bins = twin::zeros<int>(256);
    twin::line(n, bins, count, n, values.data, bins.data);
    expertCub(bins, [&](void* scratch, size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(scratch, bytes, values.data, bins.data, 257, 0, 256, n);
    });
}
