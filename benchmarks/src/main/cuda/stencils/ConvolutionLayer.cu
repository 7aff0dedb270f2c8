#include "../twin.cuh"

__global__ void convolve(int channels, int n, const float* __restrict__ in, const float* __restrict__ weights,
                         const float* __restrict__ biases, float* __restrict__ out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= channels * n * n)
        return;
    int x = i % n;
    int y = i / n % n;
    int filter = i / (n * n);
    float sum = biases[filter];
    for (int channel = 0; channel < channels; channel++) {
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                if (y + dy >= 0 && y + dy < n && x + dx >= 0 && x + dx < n) {
                    sum += in[(channel * n + y + dy) * n + x + dx] *
                           weights[((filter * channels + channel) * 3 + dy + 1) * 3 + dx + 1];
                }
            }
        }
    }
    out[i] = fmaxf(sum, 0);
}

int main(int, char** sizes) {
    int channels = std::atoi(sizes[1]), n = std::atoi(sizes[2]);
    auto in = twin::noise(channels * n * n, 1), weights = twin::noise(channels * channels * 9, 2);
    auto biases = twin::noise(channels, 3), out = twin::zeros<float>(in.length);
    twin::line(out.length, out, convolve, channels, n, in.data, weights.data, biases.data, out.data);
}
