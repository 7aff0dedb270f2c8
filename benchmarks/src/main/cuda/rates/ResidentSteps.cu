// Prints the median microseconds of a small launch with its wait.
#include "../twin.cuh"

#include <chrono>

__global__ void step(const int* __restrict__ from, int* __restrict__ to, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[(i + 1) & (n - 1)] + 1;
}

int main() {
    constexpr int N = 256;
    int* buffers[] = {twin::zeros<int>(N).data, twin::zeros<int>(N).data};
    cudaStream_t stream;
    twin::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    std::vector<double> times(30000);
    for (size_t k = 0; k < times.size(); k++) {
        auto start = std::chrono::steady_clock::now();
        step<<<1, N, 0, stream>>>(buffers[k % 2], buffers[1 - k % 2], N);
        twin::check(cudaStreamSynchronize(stream));
        times[k] = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    std::printf("%f\n", times[times.size() / 2]);
}
