#include "../twin.cuh"

__global__ void transform(int n, const float* __restrict__ signal, float* __restrict__ real,
                          float* __restrict__ imaginary) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= n)
        return;
    float step = 2 * M_PI / n;
    float re = 0;
    float im = 0;
    for (int t = 0; t < n; t++) {
        float angle = step * int(unsigned(k) * t & n - 1);
        float sample = signal[t] - 0.5f;
        re += sample * cosf(angle);
        im -= sample * sinf(angle);
    }
    real[k] = re;
    imaginary[k] = im;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto signal = twin::noise(n, 1), real = twin::zeros<float>(n), imaginary = twin::zeros<float>(n);
    twin::line(n, real, transform, n, signal.data, real.data, imaginary.data);
}
