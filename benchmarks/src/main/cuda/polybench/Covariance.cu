#include "polybench.cuh"

__global__ void average(int n, In data, Out mean) {
    int j = ownX();
    if (j >= n)
        return;
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += data[i * n + j];
    mean[j] = sum / n;
}

__global__ void centre(int n, Out data, In mean) {
    int j = ownX(), i = ownY();
    if (j >= n || i >= n)
        return;
    data[i * n + j] -= mean[j];
}

__global__ void multiply(int n, In data, Out covariance) {
    int j = ownX(), i = ownY();
    if (j >= n || j < i)
        return;
    double sum = 0;
    for (int k = 0; k < n; k++)
        sum += data[k * n + i] * data[k * n + j];
    covariance[j * n + i] = covariance[i * n + j] = sum / (n - 1);
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto data = noise(n * n, 1), mean = zeros(n), covariance = zeros(n * n);
    twin::Steps()
        .line(n, average, n, data.data, mean.data)
        .plane(n, n, centre, n, data.data, mean.data)
        .plane(n, n, multiply, n, data.data, covariance.data)
        .report(covariance);
}
