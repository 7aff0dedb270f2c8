#include "../twin.cuh"

constexpr int STEPS = 8;
constexpr int WELLS = 4;
constexpr float TIME_STEP = 0.001f;

struct Well {
    float x, y, z, strength;
};

struct Particle {
    float x, y, z, vx, vy, vz;

    __device__ void fallTowards(const Well& well) {
        float dx = well.x - x, dy = well.y - y, dz = well.z - z;
        float square = dx * dx + dy * dy + dz * dz + 0.01f;
        float pull = TIME_STEP * well.strength / (square * sqrtf(square));
        vx += dx * pull;
        vy += dy * pull;
        vz += dz * pull;
    }

    __device__ void step(const Well* wells, int count) {
        for (int k = 0; k < count; k++)
            fallTowards(wells[k]);
        x += vx * TIME_STEP;
        y += vy * TIME_STEP;
        z += vz * TIME_STEP;
    }
};

__global__ void advance(int n, Particle* __restrict__ particles, const Well* __restrict__ wells, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    for (int step = 0; step < STEPS; step++)
        particles[i].step(wells, count);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto p = twin::download(twin::noise(3 * n, 1));
    std::vector<Particle> all(n);
    for (int i = 0; i < n; i++)
        all[i] = {p[3 * i], p[3 * i + 1], p[3 * i + 2], 0, 0, 0};
    auto particles = twin::upload(all);
    auto wells = reinterpret_cast<const Well*>(twin::noise(4 * WELLS, 2).data);
    twin::Array<float> fields{reinterpret_cast<float*>(particles.data), 6 * particles.length};
    twin::line(n, fields, advance, n, particles.data, wells, WELLS);
}
