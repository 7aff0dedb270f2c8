#include "../twin.cuh"

constexpr int DIRECTIONS = 9;
__device__ const int DX[] = {0, 1, 0, -1, 0, 1, -1, -1, 1};
__device__ const int DY[] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
__device__ const float WEIGHTS[] = {4.f / 9,  1.f / 9,  1.f / 9,  1.f / 9, 1.f / 9,
                                    1.f / 36, 1.f / 36, 1.f / 36, 1.f / 36};
constexpr float RELAXATION = 1.2f;

__global__ void step(int n, const float* __restrict__ in, float* __restrict__ out) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= n || y >= n)
        return;
    float f[DIRECTIONS];
    float density = 0;
    float ux = 0;
    float uy = 0;
    for (int q = 0; q < DIRECTIONS; q++) {
        f[q] = in[(q * n + (y - DY[q] + n) % n) * n + (x - DX[q] + n) % n];
        density += f[q];
        ux += DX[q] * f[q];
        uy += DY[q] * f[q];
    }
    ux /= density;
    uy /= density;
    for (int q = 0; q < DIRECTIONS; q++) {
        float along = 3 * (DX[q] * ux + DY[q] * uy);
        float settled = WEIGHTS[q] * density * (1 + along + 0.5f * along * along - 1.5f * (ux * ux + uy * uy));
        out[(q * n + y) * n + x] = f[q] + RELAXATION * (settled - f[q]);
    }
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto in = twin::noise(DIRECTIONS * n * n, 1), out = twin::zeros<float>(DIRECTIONS * n * n);
    twin::Array<float> firstPlane{out.data, size_t(n * n)};
    twin::plane(n, n, firstPlane, step, n, in.data, out.data);
}
