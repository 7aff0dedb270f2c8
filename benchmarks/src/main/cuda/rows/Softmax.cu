#include "warps.cuh"

__global__ void softmax(int rows, int columns, const float* __restrict__ in, float* __restrict__ out) {
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    int start = row * columns;
    float max = -INFINITY, sum = 0;
    for (int k = 0; k < columns; k++)
        max = fmaxf(max, in[start + k]);
    for (int k = 0; k < columns; k++)
        sum += out[start + k] = exp(double(in[start + k] - max));
    for (int k = 0; k < columns; k++)
        out[start + k] /= sum;
}

__global__ void byWarps(int rows, int columns, const float* __restrict__ in, float* __restrict__ out) {
    int row = warps::row();
    if (row >= rows)
        return;
    int start = row * columns;
    float max = -INFINITY, sum = 0;
    for (int k = warps::lane(); k < columns; k += warps::SIZE)
        max = fmaxf(max, in[start + k]);
    max = warps::max(max);
    for (int k = warps::lane(); k < columns; k += warps::SIZE)
        sum += expf(in[start + k] - max);
    sum = warps::sum(sum);
    for (int k = warps::lane(); k < columns; k += warps::SIZE)
        out[start + k] = expf(in[start + k] - max) / sum;
}

int main(int, char** sizes) {
    int rows = std::atoi(sizes[1]), columns = std::atoi(sizes[2]);
    auto in = twin::noise(rows * columns, 1), out = twin::zeros<float>(rows * columns);
    twin::line(rows, out, softmax, rows, columns, in.data, out.data);
    warps::expert(rows, out, byWarps, rows, columns, in.data, out.data);
}
