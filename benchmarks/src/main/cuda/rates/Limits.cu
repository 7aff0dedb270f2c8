// What no plain loop can beat: cuBLAS's matrix product in single precision, and a bare copy of 1 GiB.
#include "../twin.cuh"

#include <dlfcn.h>

// Looked up at run time, so that building needs only nvcc.
template <class Function>
Function* cublas(const char* name) {
    void* library = dlopen("libcublas.so", RTLD_NOW);
    void* symbol = library ? dlsym(library, name) : nullptr;
    if (!symbol) {
        std::fprintf(stderr, "%s\n", dlerror());
        std::exit(1);
    }
    return reinterpret_cast<Function*>(symbol);
}

void require(int status) {
    if (status != 0) {
        std::fprintf(stderr, "cuBLAS: status %d\n", status);
        std::exit(1);
    }
}

int main() {
    int n = 4096;
    float one = 1, zero = 0;
    auto a = twin::noise(n * n, 1), b = twin::noise(n * n, 2), c = twin::zeros<float>(n * n);
    void* handle;
    require(cublas<int(void**)>("cublasCreate_v2")(&handle));
    auto multiply = cublas<int(void*, int, int, int, int, int, float*, float*, int, float*, int, float*, float*, int)>(
        "cublasSgemm_v2");
    float product = twin::medianMilliseconds(
        [&] { require(multiply(handle, 0, 0, n, n, n, &one, b.data, n, a.data, n, &zero, c.data, n)); });

    auto from = twin::noise(1 << 28, 1), to = twin::zeros<float>(1 << 28);
    float copy = twin::medianMilliseconds(
        [&] { twin::check(cudaMemcpyAsync(to.data, from.data, to.length * sizeof(float), cudaMemcpyDeviceToDevice)); });
    std::printf("cuBLAS multiplies 4096x4096 in %.3f ms; a bare copy of 1 GiB takes %.3f ms\n", product, copy);
}
