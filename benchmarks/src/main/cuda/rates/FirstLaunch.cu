// Prints the milliseconds that it takes to start the driver and make a context.
#include "../twin.cuh"

#include <chrono>

int main() {
    auto start = std::chrono::steady_clock::now();
    twin::check(cudaFree(nullptr));
    std::printf("%f\n", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
}
