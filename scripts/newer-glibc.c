// What the packaged LLVM and libstdc++ take from a glibc newer than 2.28. scripts/portable-linker adds this to the
// compiler. Nothing is exported, so a library that the compiler loads still gets the system's own.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#pragma GCC visibility push(hidden)

// Zero promises nothing, so reference counts are always atomic.
char __libc_single_threaded = 0;

uint32_t arc4random(void) {
    uint32_t value;
    if (getentropy(&value, sizeof value) != 0) abort();
    return value;
}

// Only LLVM's timers ask how much memory is in use.
struct mallinfo2 {
    size_t counts[10];
};

struct mallinfo2 mallinfo2(void) { return (struct mallinfo2){0}; }

// From 2.38 on, the headers rename these. The new ones differ only in reading a prefix of 0b.
long __isoc23_strtol(const char *text, char **end, int base) { return strtol(text, end, base); }
long long __isoc23_strtoll(const char *text, char **end, int base) { return strtoll(text, end, base); }
unsigned long __isoc23_strtoul(const char *text, char **end, int base) { return strtoul(text, end, base); }
unsigned long long __isoc23_strtoull(const char *text, char **end, int base) { return strtoull(text, end, base); }

int __isoc23_sscanf(const char *text, const char *format, ...) {
    va_list places;
    va_start(places, format);
    int count = vsscanf(text, format, places);
    va_end(places);
    return count;
}
