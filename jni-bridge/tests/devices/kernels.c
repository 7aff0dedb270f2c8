// The test kernels for the processor. kernels.ptx has the first three for a GPU.
// After the launch block, the width and the height, each takes an array of 32-bit results and one number.

#include <stdint.h>
#include <string.h>

typedef struct Thread {
    void (*exit)(const struct Thread *);
    void (*pause)(const struct Thread *);
    int64_t (*nano_time)(const struct Thread *);
} Thread;

#define KERNEL(name)                                                                                       \
    static void name##_one(const Thread *, volatile uint32_t *, uint32_t *, uint32_t, uint32_t);           \
    void name(const Thread *thread, const uint64_t *words, uint32_t x0, uint32_t x1, uint32_t y0, uint32_t y1) { \
        for (uint32_t y = y0; y < y1; y++)                                                                 \
            for (uint32_t x = x0; x < x1; x++)                                                             \
                name##_one(thread, (uint32_t *)words[0], (uint32_t *)words[3], words[4], y * words[1] + x); \
    }                                                                                                      \
    static void name##_one(const Thread *thread, volatile uint32_t *stop, uint32_t *out,                   \
                           uint32_t number, uint32_t index)

KERNEL(add_index) {
    out[index] += index + number;
}

KERNEL(spin) {
    // The address of the signals follows the launch block's first word, and the first of them asks for a stop.
    volatile uint32_t *signals = *(uint32_t **)(stop + 2);
    while (*signals == 0) thread->pause(thread);
}

static uint32_t triangle(uint32_t n) {
    volatile uint32_t frame[64];
    frame[n % 64] = n;
    return n == 0 ? 0 : triangle(n - 1) + frame[n % 64];
}

KERNEL(recurse) {
    out[index] = triangle(number);
}

KERNEL(fail_at) {
    if (index == number) {
        *stop = index;
        thread->exit(thread);
    }
    out[index] = 1;
}

// These need each kind of relocation, and each kind of section.
const char greeting[] = "hello, linker";
const char *const greetings[] = {greeting, greeting + 7};

KERNEL(link_everything) {
    memset(out, '.', 3 * number);
    memcpy(out, greetings[number % 2], number);
    memmove((char *)out + number + 1, out, number);
}
