#include "../twin.cuh"

#include <new>

constexpr int TREES = 32;
constexpr int DEPTH = 10;
constexpr int NODES = 2 << DEPTH;
constexpr int FEATURES = 16;

struct Node {
    __device__ virtual float predict(const float* __restrict__ samples, int start) const = 0;
};

struct Leaf : Node {
    float value;

    __device__ explicit Leaf(float value) : value(value) {}
    __device__ float predict(const float* __restrict__, int) const override { return value; }
};

struct Split : Node {
    int feature;
    float threshold;
    const Node *below, *above;

    __device__ Split(int feature, float threshold, const Node* below, const Node* above)
        : feature(feature), threshold(threshold), below(below), above(above) {}
    __device__ float predict(const float* __restrict__ samples, int start) const override {
        return (samples[start + feature] < threshold ? below : above)->predict(samples, start);
    }
};

// Objects with virtual methods must be made on the device. Each tree lies level by level in one block.
__global__ void grow(const float* noise, Split* nodes, const Node** trees) {
    int tree = blockIdx.x;
    Split* own = nodes + tree * NODES;
    for (int k = 1; k < NODES; k++) {
        float kind = noise[2 * (tree * NODES + k)], value = noise[2 * (tree * NODES + k) + 1];
        if (2 * k >= NODES || (k > 7 && kind < 0.1f))
            new (own + k) Leaf(value);
        else
            new (own + k) Split(int(kind * FEATURES), value, own + 2 * k, own + 2 * k + 1);
    }
    trees[tree] = own + 1;
}

__global__ void predict(int n, const Node* const* __restrict__ trees, int count, const float* __restrict__ samples,
                        float* __restrict__ predictions) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += trees[k]->predict(samples, i * FEATURES);
    predictions[i] = sum;
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto trees = twin::zeros<const Node*>(TREES);
    grow<<<TREES, 1>>>(twin::noise(2 * TREES * NODES, 1).data, twin::zeros<Split>(TREES * NODES).data, trees.data);
    auto samples = twin::noise(n * FEATURES, 2), predictions = twin::zeros<float>(n);
    twin::line(n, predictions, predict, n, trees.data, TREES, samples.data, predictions.data);
}
