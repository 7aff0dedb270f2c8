// Prints CUB's median milliseconds for sorting so many ints, and for keeping the even ones of so many.
#include "../twin.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_select.cuh>

struct IsEven {
    __device__ bool operator()(int value) const { return (value & 1) == 0; }
};

__global__ void scramble(int* values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned long long mixed = (i + 1ull) * 0x9E3779B97F4A7C15ull;
    if (i < n)
        values[i] = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ull >> 32;
}

template <class Call>
float timeCub(Call call) {
    size_t bytes = 0;
    twin::check(call(nullptr, bytes));
    auto scratch = twin::zeros<char>(bytes);
    return twin::medianMilliseconds([&] { twin::check(call(scratch.data, bytes)); });
}

int main() {
    constexpr int SORTED = 1 << 26, FILTERED = 1 << 28;
    int *values = twin::zeros<int>(FILTERED).data, *results = twin::zeros<int>(FILTERED).data;
    int* count = twin::zeros<int>(1).data;
    scramble<<<FILTERED / 256, 256>>>(values, FILTERED);
    float sorting = timeCub([&](void* scratch, size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, values, results, SORTED);
    });
    float filtering = timeCub([&](void* scratch, size_t& bytes) {
        return cub::DeviceSelect::If(scratch, bytes, values, results, count, FILTERED, IsEven());
    });
    std::printf("sorting 2^26 ints %.3f, filtering 2^28 %.3f\n", sorting, filtering);
}
