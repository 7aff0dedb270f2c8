// What every CUDA twin shares: its inputs, its timing, and the lines that Twin.java reads.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <type_traits>
#include <vector>

namespace twin {

constexpr int LAUNCHES = 7;

inline void check(cudaError_t status) {
    if (status != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
        std::exit(1);
    }
}

// An array on the device. It lasts as long as the program.
template <class T>
struct Array {
    T* data;
    size_t length;
};

template <class T>
Array<T> zeros(size_t length) {
    T* data;
    check(cudaMalloc(&data, length * sizeof(T)));
    check(cudaMemset(data, 0, length * sizeof(T)));
    return {data, length};
}

template <class T>
Array<T> upload(const std::vector<T>& values) {
    Array<T> array = zeros<T>(values.size());
    check(cudaMemcpy(array.data, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
    return array;
}

template <class T>
std::vector<T> download(Array<T> array) {
    std::vector<T> values(array.length);
    check(cudaMemcpy(values.data(), array.data, values.size() * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
}

template <class T>
__global__ void fillWithNoise(T* values, unsigned count, unsigned seed) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned bits = (i + seed * 0x632be5abu) * 0x9e3779b9u;
    bits = (bits ^ bits >> 15) * 0x85ebca6bu;
    bits = (bits ^ bits >> 13) >> 8;
    if (i < count)
        values[i] = std::is_integral_v<T> ? T(bits) : T(bits * 0x1p-24f);
}

// The same numbers as Noise's.
template <class T = float>
Array<T> noise(unsigned count, unsigned seed) {
    Array<T> array = zeros<T>(count);
    fillWithNoise<<<(count + 255) / 256, 256>>>(array.data, count, seed);
    return array;
}

template <class T>
__global__ void addWeighted(Array<T> array, double* total) {
    double sum = 0;
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < array.length; i += gridDim.x * blockDim.x)
        sum += fabs(double(array.data[i])) * (i % 7 + 1);
    atomicAdd(total, sum);
}

// As Output.checksum.
template <class T>
double checksum(Array<T> array) {
    double* total = zeros<double>(1).data;
    addWeighted<<<256, 256>>>(array, total);
    double result;
    check(cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost));
    return result;
}

template <class Launch>
float milliseconds(Launch launch) {
    cudaEvent_t start, end;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&end));
    check(cudaEventRecord(start));
    launch();
    check(cudaEventRecord(end));
    check(cudaEventSynchronize(end));
    float time;
    check(cudaEventElapsedTime(&time, start, end));
    return time;
}

template <class Launch>
float medianMilliseconds(Launch launch) {
    std::vector<float> times(LAUNCHES);
    for (float& time : times)
        time = milliseconds(launch);
    std::sort(times.begin(), times.end());
    return times[LAUNCHES / 2];
}

// Prints the time of code that is tuned for the same problem, its checksum, and its name. The output may be an input
// too.
template <class T, class Launch>
void expertInPlace(const char* name, Array<T> output, Launch launch) {
    launch();
    check(cudaGetLastError());
    double sum = checksum(output);
    std::printf("expert %.6f %.17g %s\n", medianMilliseconds(launch), sum, name);
}

template <class T, class Launch>
void expert(const char* name, Array<T> output, Launch launch) {
    check(cudaMemset(output.data, 0, output.length * sizeof(T)));
    expertInPlace(name, output, launch);
}

// The naive kernels that solve a problem, in their order.
class Steps {
    struct Step {
        std::vector<dim3> blocks;
        std::function<void(dim3)> launch;
    };
    std::vector<Step> steps;

  public:
    template <class Kernel, class... Arguments>
    Steps& add(dim3 range, std::vector<dim3> blocks, Kernel kernel, Arguments... arguments) {
        cudaFuncAttributes attributes;
        check(cudaFuncGetAttributes(&attributes, kernel));
        auto isTooLarge = [&](dim3 block) { return int(block.x * block.y) > attributes.maxThreadsPerBlock; };
        blocks.erase(std::remove_if(blocks.begin(), blocks.end(), isTooLarge), blocks.end());
        auto launch = [=](dim3 block) {
            dim3 grid((range.x + block.x - 1) / block.x, (range.y + block.y - 1) / block.y);
            kernel<<<grid, block>>>(arguments...);
            check(cudaGetLastError());
        };
        steps.push_back({blocks, launch});
        return *this;
    }

    template <class Kernel, class... Arguments>
    Steps& line(int count, Kernel kernel, Arguments... arguments) {
        return add(dim3(count), {dim3(128), dim3(256), dim3(512), dim3(1024), dim3(32)}, kernel, arguments...);
    }

    template <class Kernel, class... Arguments>
    Steps& plane(int width, int height, Kernel kernel, Arguments... arguments) {
        return add(dim3(width, height),
                   {dim3(8, 16), dim3(16, 16), dim3(32, 8), dim3(32, 16), dim3(32, 32), dim3(256, 1)}, kernel,
                   arguments...);
    }

    // Prints their time, each with the best of its block shapes, the output's checksum after one run, and the last
    // shape.
    template <class T>
    void report(Array<T> output) {
        for (Step& step : steps)
            step.launch(step.blocks[0]);
        double sum = checksum(output);
        float total = 0;
        dim3 bestBlock;
        for (Step& step : steps) {
            float best = INFINITY;
            for (dim3 block : step.blocks) {
                // A shape that is far behind is not worth a median.
                if (milliseconds([&] { step.launch(block); }) > 2 * best)
                    continue;
                float time = medianMilliseconds([&] { step.launch(block); });
                if (time < best) {
                    best = time;
                    bestBlock = block;
                }
            }
            total += best;
        }
        std::printf("naive %.6f %.17g %ux%u\n", total, sum, bestBlock.x, bestBlock.y);
    }
};

template <class T, class Kernel, class... Arguments>
void line(int count, Array<T> output, Kernel kernel, Arguments... arguments) {
    Steps().line(count, kernel, arguments...).report(output);
}

template <class T, class Kernel, class... Arguments>
void plane(int width, int height, Array<T> output, Kernel kernel, Arguments... arguments) {
    Steps().plane(width, height, kernel, arguments...).report(output);
}

} // namespace twin
