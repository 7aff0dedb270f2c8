// Prints the median microseconds for each of a chain of small launches, with one wait at its end.
#include "../twin.cuh"

#include <chrono>

__global__ void step(const int* __restrict__ from, int* __restrict__ to, int n, int added) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        to[i] = from[n - 1 - i] + added;
}

int main() {
    constexpr int N = 16000, CHAIN = 100, BLOCK = 256;
    int* buffers[] = {twin::zeros<int>(N).data, twin::zeros<int>(N).data};
    cudaStream_t stream;
    twin::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    std::vector<double> times(1000);
    for (double& time : times) {
        auto start = std::chrono::steady_clock::now();
        for (int k = 0; k < CHAIN; k++)
            step<<<(N + BLOCK - 1) / BLOCK, BLOCK, 0, stream>>>(buffers[k % 2], buffers[1 - k % 2], N, k);
        twin::check(cudaStreamSynchronize(stream));
        time = std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin(), times.end());
    std::printf("%f\n", times[times.size() / 2] / CHAIN);
}
