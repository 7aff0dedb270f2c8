// cuBLAS, looked up at run time so that building needs only nvcc. Its matrices are stored by columns.
#pragma once

#include "twin.cuh"

#include <dlfcn.h>

namespace cublas {

// The values of cublas_api.h.
constexpr int AS_IS = 0, TRANSPOSED = 1, RIGHT = 1, UPPER = 1, NON_UNIT = 0, UNIT = 1;
constexpr int COMPUTE_32F = 68, COMPUTE_32I = 72, ANY_ALGORITHM = -1;

template <class... Arguments>
auto function(const char* name) {
    void* library = dlopen("libcublas.so", RTLD_NOW);
    void* symbol = library ? dlsym(library, name) : nullptr;
    if (!symbol) {
        std::fprintf(stderr, "%s\n", dlerror());
        std::exit(1);
    }
    return [=](Arguments... arguments) {
        if (int status = reinterpret_cast<int (*)(Arguments...)>(symbol)(arguments...)) {
            std::fprintf(stderr, "%s: status %d\n", name, status);
            std::exit(1);
        }
    };
}

// The arguments are those after the handle.
template <class... Arguments>
auto bound(const char* name, Arguments... arguments) {
    static void* handle = nullptr;
    if (!handle)
        function<void**>("cublasCreate_v2")(&handle);
    return [=, call = function<void*, Arguments...>(name)] { call(handle, arguments...); };
}

template <class T, class... Arguments>
void expert(twin::Array<T> output, const char* name, Arguments... arguments) {
    twin::expert("cuBLAS", output, bound(name, arguments...));
}

// For calls from `bound`, which may read the output.
template <class T, class... Calls>
void expertInPlace(twin::Array<T> output, Calls... calls) {
    twin::expertInPlace("cuBLAS", output, [&] { (calls(), ...); });
}

} // namespace cublas
