#include "cub.cuh"

#include <cub/device/device_reduce.cuh>

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto values = twin::noise(n, 1), total = twin::zeros<float>(1);
    expertCub(total, [&](void* scratch, size_t& bytes) {
        return cub::DeviceReduce::Sum(scratch, bytes, values.data, total.data, n);
    });
}
