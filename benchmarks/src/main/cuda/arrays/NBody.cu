#include "../twin.cuh"

constexpr float SOFTENING = 0.01f;

__global__ void attract(int n, const float* __restrict__ x, const float* __restrict__ y, const float* __restrict__ z,
                        const float* __restrict__ mass, float* __restrict__ ax, float* __restrict__ ay,
                        float* __restrict__ az) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sumX = 0, sumY = 0, sumZ = 0;
    for (int j = 0; j < n; j++) {
        float dx = x[j] - x[i], dy = y[j] - y[i], dz = z[j] - z[i];
        float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
        float pull = mass[j] * inverse * inverse * inverse;
        sumX += dx * pull;
        sumY += dy * pull;
        sumZ += dz * pull;
    }
    ax[i] = sumX;
    ay[i] = sumY;
    az[i] = sumZ;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto x = twin::noise(n, 1), y = twin::noise(n, 2), z = twin::noise(n, 3), mass = twin::noise(n, 4);
    auto ax = twin::zeros<float>(n), ay = twin::zeros<float>(n), az = twin::zeros<float>(n);
    twin::line(n, ax, attract, n, x.data, y.data, z.data, mass.data, ax.data, ay.data, az.data);
}
