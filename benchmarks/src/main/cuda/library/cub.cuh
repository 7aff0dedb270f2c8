#pragma once

#include "../twin.cuh"

// Times a function of CUB's, which is first asked how much scratch memory it needs.
template <class T, class Call>
void expertCub(twin::Array<T> output, Call call) {
    size_t bytes = 0;
    twin::check(call(nullptr, bytes));
    auto scratch = twin::zeros<char>(bytes);
    twin::expert("CUB", output, [&] { twin::check(call(scratch.data, bytes)); });
}
