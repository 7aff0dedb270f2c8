#include "../twin.cuh"

constexpr int LONGEST = 47;

__global__ void distance(int n, const signed char* __restrict__ text, int* __restrict__ distances) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int rows = 16 + (text[i] & 31), columns = 16 + (text[i + 1] & 31);
    int first[LONGEST + 1], second[LONGEST + 1];
    int *previous = first, *current = second;
    for (int column = 0; column <= columns; column++)
        previous[column] = column;
    for (int row = 1; row <= rows; row++) {
        current[0] = row;
        for (int column = 1; column <= columns; column++) {
            int change = (text[i + row - 1] & 3) == (text[i + 64 + column - 1] & 3) ? 0 : 1;
            current[column] = min(previous[column - 1] + change, min(previous[column], current[column - 1]) + 1);
        }
        int* spare = previous;
        previous = current, current = spare;
    }
    distances[i] = previous[columns];
}

int main(int, char** sizes) {
    int n = std::atoi(sizes[1]);
    auto text = twin::noise<signed char>(n + 128, 1);
    auto distances = twin::zeros<int>(n);
    twin::line(n, distances, distance, n, text.data, distances.data);
}
