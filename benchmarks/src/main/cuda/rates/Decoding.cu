// Prints the gigabytes that a copy within the card reads and writes in a second.
#include "../twin.cuh"

int main() {
    constexpr size_t BYTES = size_t(1) << 31;
    auto from = twin::zeros<char>(BYTES), to = twin::zeros<char>(BYTES);
    float time =
        twin::medianMilliseconds([&] { twin::check(cudaMemcpy(to.data, from.data, BYTES, cudaMemcpyDeviceToDevice)); });
    std::printf("%f\n", 2e-6 * BYTES / time);
}
