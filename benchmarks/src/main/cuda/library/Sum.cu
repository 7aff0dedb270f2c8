#include "../twin.cuh"

#include <cub/device/device_reduce.cuh>

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto values = twin::noise(n, 1), total = twin::zeros<float>(1);
    size_t bytes = 0;
    twin::check(cub::DeviceReduce::Sum(nullptr, bytes, values.data, total.data, n));
    auto scratch = twin::zeros<char>(bytes);
    auto launch = [&] { twin::check(cub::DeviceReduce::Sum(scratch.data, bytes, values.data, total.data, n)); };
    launch();
    std::printf("%.6f %.17g CUB\n", twin::medianMilliseconds(launch), twin::checksum(total));
}
