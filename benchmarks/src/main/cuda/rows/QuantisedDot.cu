#include "warps.cuh"

constexpr int GROUP = 32;

__global__ void multiply(int rows, int columns, const int8_t* __restrict__ matrix,
                         const float* __restrict__ matrixScales, const int8_t* __restrict__ vector,
                         const float* __restrict__ vectorScales, float* __restrict__ result) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int groups = columns / GROUP;
    float sum = 0;
    for (int group = 0; group < groups; group++) {
        int dot = 0;
        for (int k = 0; k < GROUP; k++)
            dot += matrix[row * columns + group * GROUP + k] * vector[group * GROUP + k];
        sum += dot * matrixScales[row * groups + group] * vectorScales[group];
    }
    result[row] = sum;
}

// A lane takes 16 bytes at a time, which is half a group.
__global__ void byWarps(int rows, int columns, const int8_t* __restrict__ matrix,
                        const float* __restrict__ matrixScales, const int8_t* __restrict__ vector,
                        const float* __restrict__ vectorScales, float* __restrict__ result) {
    int row = warps::row();
    if (row >= rows)
        return;
    float sum = 0;
    for (int k = 16 * warps::lane(); k < columns; k += 16 * warps::SIZE) {
        int4 a = *reinterpret_cast<const int4*>(matrix + row * columns + k);
        int4 b = *reinterpret_cast<const int4*>(vector + k);
        int dot = __dp4a(a.x, b.x, __dp4a(a.y, b.y, __dp4a(a.z, b.z, __dp4a(a.w, b.w, 0))));
        sum += dot * matrixScales[(row * columns + k) / GROUP] * vectorScales[k / GROUP];
    }
    sum = warps::sum(sum);
    if (warps::lane() == 0)
        result[row] = sum;
}

int main(int, char** sizes) {
    int rows = std::atoi(sizes[1]), columns = std::atoi(sizes[2]);
    auto matrix = twin::noise<int8_t>(rows * columns, 1), vector = twin::noise<int8_t>(columns, 3);
    auto matrixScales = twin::noise(rows * columns / GROUP, 2), vectorScales = twin::noise(columns / GROUP, 4);
    auto result = twin::zeros<float>(rows);
    twin::line(rows, result, multiply, rows, columns, matrix.data, matrixScales.data, vector.data, vectorScales.data,
               result.data);
    warps::expert(rows, result, byWarps, rows, columns, matrix.data, matrixScales.data, vector.data, vectorScales.data,
                  result.data);
}
