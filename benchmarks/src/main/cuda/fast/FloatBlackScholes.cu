#include "../twin.cuh"

constexpr float RATE = 0.02f;
constexpr float VOLATILITY = 0.3f;

__device__ float normal(float d) {
    float k = 1 / (1 + 0.2316419f * fabsf(d));
    float series = k * (0.31938153f + k * (-0.35656378f + k * (1.7814779f + k * (-1.821256f + k * 1.3302744f))));
    float tail = 0.3989423f * expf(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

__global__ void price(int n, const float* __restrict__ spots, const float* __restrict__ strikes,
                      const float* __restrict__ terms, float* __restrict__ calls, float* __restrict__ puts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float spot = 5 + 25 * spots[i];
    float strike = 1 + 99 * strikes[i];
    float years = 0.25f + 9.75f * terms[i];
    float spread = VOLATILITY * sqrtf(years);
    float d1 = (logf(spot / strike) + (RATE + VOLATILITY * VOLATILITY / 2) * years) / spread;
    float p1 = normal(d1);
    float p2 = normal(d1 - spread);
    float discounted = strike * expf(-RATE * years);
    calls[i] = spot * p1 - discounted * p2;
    puts[i] = discounted * (1 - p2) - spot * (1 - p1);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto spots = twin::noise(n, 1), strikes = twin::noise(n, 2), terms = twin::noise(n, 3);
    auto calls = twin::zeros<float>(n), puts = twin::zeros<float>(n);
    twin::line(n, calls, price, n, spots.data, strikes.data, terms.data, calls.data, puts.data);
}
