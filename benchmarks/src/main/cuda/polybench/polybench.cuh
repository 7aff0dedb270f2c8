// What the twins of PolyBench's kernels share. Their matrices are flat, and stored by rows.
#pragma once

#include "../cublas.cuh"

using In = const double* __restrict__;
using Out = double* __restrict__;

constexpr double ALPHA = 1.5, BETA = 1.2, ONE = 1, ZERO = 0;

inline twin::Array<double> noise(unsigned count, unsigned seed) { return twin::noise<double>(count, seed); }

inline twin::Array<double> zeros(size_t count) { return twin::zeros<double>(count); }

__device__ inline int ownX() { return blockIdx.x * blockDim.x + threadIdx.x; }

__device__ inline int ownY() { return blockIdx.y * blockDim.y + threadIdx.y; }
