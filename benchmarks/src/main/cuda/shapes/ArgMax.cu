#include "../library/cub.cuh"

#include <cub/device/device_reduce.cuh>

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto values = twin::noise(n, 1);
    // The index and the value lie side by side, and only the index counts as output.
    auto pair = twin::zeros<cub::KeyValuePair<int, float>>(1);
    expertCub(twin::Array<int>{&pair.data->key, 1}, [&](void* scratch, size_t& bytes) {
        return cub::DeviceReduce::ArgMax(scratch, bytes, values.data, pair.data, n);
    });
}
