// Multiplies two integers with GMP, which uses one core. Reads them in hexadecimal, and then a modulus. Prints the
// seconds that the quickest of three products took, and the product's remainder.
#include <math.h>
#include <omp.h>
#include <stdio.h>

// Declared here, so that GMP's shared library is enough, without its header.
typedef struct {
    int capacity, size;
    unsigned long* limbs;
} Integer;
void __gmpz_init(Integer*);
size_t __gmpz_inp_str(Integer*, FILE*, int base);
void __gmpz_mul(Integer* result, const Integer* a, const Integer* b);
unsigned long __gmpz_fdiv_ui(const Integer*, unsigned long divisor);

int main(void) {
    Integer a, b, product;
    unsigned long modulus;
    __gmpz_init(&a);
    __gmpz_init(&b);
    __gmpz_init(&product);
    if (__gmpz_inp_str(&a, stdin, 16) == 0 || __gmpz_inp_str(&b, stdin, 16) == 0 || scanf("%lx", &modulus) != 1)
        return 1;
    double best = INFINITY;
    for (int run = 0; run < 3; run++) {
        double start = omp_get_wtime();
        __gmpz_mul(&product, &a, &b);
        double seconds = omp_get_wtime() - start;
        best = seconds < best ? seconds : best;
    }
    printf("%f %lu\n", best, __gmpz_fdiv_ui(&product, modulus));
    return 0;
}
