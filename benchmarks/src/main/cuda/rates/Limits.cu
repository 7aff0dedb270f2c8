// What no pass over memory can beat: a bare copy of 1 GiB.
#include "../twin.cuh"

int main() {
    auto from = twin::noise(1 << 28, 1), to = twin::zeros<float>(1 << 28);
    float copy = twin::medianMilliseconds(
        [&] { twin::check(cudaMemcpyAsync(to.data, from.data, to.length * sizeof(float), cudaMemcpyDeviceToDevice)); });
    std::printf("a bare copy of 1 GiB takes %.3f ms\n", copy);
}
