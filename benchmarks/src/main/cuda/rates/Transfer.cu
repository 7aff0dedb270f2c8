// Prints the GB/s at which 1 GiB of pinned memory goes to the device, and comes back.
#include "../twin.cuh"

int main() {
    constexpr size_t BYTES = size_t(1) << 30;
    char* device = twin::zeros<char>(BYTES).data;
    void* host;
    twin::check(cudaMallocHost(&host, BYTES));
    float up = twin::medianMilliseconds([&] { twin::check(cudaMemcpyAsync(device, host, BYTES, cudaMemcpyDefault)); });
    float down =
        twin::medianMilliseconds([&] { twin::check(cudaMemcpyAsync(host, device, BYTES, cudaMemcpyDefault)); });
    std::printf("%f %f\n", BYTES / 1e6 / up, BYTES / 1e6 / down);
}
