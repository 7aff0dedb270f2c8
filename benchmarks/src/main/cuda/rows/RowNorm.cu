#include "warps.cuh"

__global__ void normalise(int rows, int columns, const float* __restrict__ in, const float* __restrict__ weights,
                          float* __restrict__ out) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int start = row * columns;
    float squares = 0;
    for (int k = 0; k < columns; k++)
        squares += in[start + k] * in[start + k];
    float scale = 1 / sqrtf(squares / columns + 1e-5f);
    for (int k = 0; k < columns; k++)
        out[start + k] = in[start + k] * scale * weights[k];
}

__global__ void byWarps(int rows, int columns, const float* __restrict__ in, const float* __restrict__ weights,
                        float* __restrict__ out) {
    int row = warps::row();
    if (row >= rows)
        return;
    int start = row * columns;
    float squares = 0;
    for (int k = warps::lane(); k < columns; k += warps::SIZE)
        squares += in[start + k] * in[start + k];
    float scale = rsqrtf(warps::sum(squares) / columns + 1e-5f);
    for (int k = warps::lane(); k < columns; k += warps::SIZE)
        out[start + k] = in[start + k] * scale * weights[k];
}

int main(int, char** sizes) {
    int rows = std::atoi(sizes[1]), columns = std::atoi(sizes[2]);
    auto in = twin::noise(rows * columns, 1), weights = twin::noise(columns, 2);
    auto out = twin::zeros<float>(rows * columns);
    twin::line(rows, out, normalise, rows, columns, in.data, weights.data, out.data);
    warps::expert(rows, out, byWarps, rows, columns, in.data, weights.data, out.data);
}
