#include "cub.cuh"

#include <cub/device/device_scan.cuh>

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto values = twin::noise<int>(n, 1), sums = twin::zeros<int>(n);
    expertCub(sums, [&](void* scratch, size_t& bytes) {
        return cub::DeviceScan::InclusiveSum(scratch, bytes, values.data, sums.data, n);
    });
}
