#include "../twin.cuh"

constexpr double RATE = 0.02;
constexpr double VOLATILITY = 0.3;

__device__ double normal(double d) {
    double k = 1 / (1 + 0.2316419 * fabs(d));
    double series = k * (0.31938153 + k * (-0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))));
    double tail = 0.3989422804014327 * exp(-0.5 * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

__global__ void price(int n, const float* __restrict__ spots, const float* __restrict__ strikes,
                      const float* __restrict__ terms, float* __restrict__ calls, float* __restrict__ puts) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    double spot = 5 + 25.0 * spots[i], strike = 1 + 99.0 * strikes[i], years = 0.25 + 9.75 * terms[i];
    double spread = VOLATILITY * sqrt(years);
    double d1 = (log(spot / strike) + (RATE + VOLATILITY * VOLATILITY / 2) * years) / spread;
    double p1 = normal(d1), p2 = normal(d1 - spread);
    double discounted = strike * exp(-RATE * years);
    calls[i] = spot * p1 - discounted * p2;
    puts[i] = discounted * (1 - p2) - spot * (1 - p1);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto spots = twin::noise(n, 1), strikes = twin::noise(n, 2), terms = twin::noise(n, 3);
    auto calls = twin::zeros<float>(n), puts = twin::zeros<float>(n);
    twin::line(n, calls, price, n, spots.data, strikes.data, terms.data, calls.data, puts.data);
}
