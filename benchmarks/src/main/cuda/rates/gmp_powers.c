// Raises bases to exponents with GMP, on all cores. Reads a count, then a base, an exponent and a modulus for each, in
// hexadecimal. Prints the seconds that the powers took, and the sum of their lowest 64 bits.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

// Declared here, so that GMP's shared library is enough, without its header.
typedef struct {
    int capacity, size;
    unsigned long *limbs;
} Integer;
void __gmpz_init(Integer *);
size_t __gmpz_inp_str(Integer *, FILE *, int base);
void __gmpz_powm(Integer *result, const Integer *base, const Integer *exponent, const Integer *modulus);
unsigned long __gmpz_get_ui(const Integer *);

int main(void) {
    int count;
    if (scanf("%x", &count) != 1) return 1;
    Integer *numbers = calloc(3 * (size_t)count, sizeof(Integer));
    for (int k = 0; k < 3 * count; k++) {
        __gmpz_init(&numbers[k]);
        if (__gmpz_inp_str(&numbers[k], stdin, 16) == 0) return 1;
    }
    unsigned long sum = 0;
    double start = omp_get_wtime();
#pragma omp parallel for schedule(dynamic) reduction(+ : sum)
    for (int k = 0; k < count; k++) {
        Integer *base = &numbers[3 * k];
        __gmpz_powm(base, base, base + 1, base + 2);
        sum += __gmpz_get_ui(base);
    }
    printf("%f %ld\n", omp_get_wtime() - start, (long)sum);
    return 0;
}
