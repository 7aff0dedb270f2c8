// Expert code for rows: a warp for each, whose lanes take neighbouring elements and may reorder a sum.
#pragma once

#include "../twin.cuh"

namespace warps {

constexpr int SIZE = 32, BLOCK = 256;

__device__ inline int row() { return (blockIdx.x * blockDim.x + threadIdx.x) / SIZE; }

__device__ inline int lane() { return threadIdx.x % SIZE; }

__device__ inline float sum(float value) {
    for (int distance = SIZE / 2; distance > 0; distance /= 2)
        value += __shfl_xor_sync(~0u, value, distance);
    return value;
}

__device__ inline float max(float value) {
    for (int distance = SIZE / 2; distance > 0; distance /= 2)
        value = fmaxf(value, __shfl_xor_sync(~0u, value, distance));
    return value;
}

template <class T, class Kernel, class... Arguments>
void expert(int rows, twin::Array<T> output, Kernel kernel, Arguments... arguments) {
    twin::expert("warps", output, [&] { kernel<<<(rows * SIZE + BLOCK - 1) / BLOCK, BLOCK>>>(arguments...); });
}

} // namespace warps
