/* AVX-512's instructions on 256-bit vectors. Wider ones are no faster: they pad a window's rows
 * more, and every load of a row's neighbours then spans two cache lines. */
#include "kernel.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define KERNEL kernel_avx512
#define KERNEL_NAME "avx512"
#define LANES 4
#define TARGET __attribute__((target("avx512vl,avx512vbmi2")))

/* Compilers do not find these for themselves. 0x96 and 0xE8 are truth tables. */
#define APPLY(operation, a, b, ...) (vector)operation((__m256i)(a), (__m256i)(b), __VA_ARGS__)
#define SHIFTED_UP(word, lower_word) APPLY(_mm256_shldi_epi64, word, lower_word, 1)
#define SHIFTED_DOWN(word, higher_word) APPLY(_mm256_shrdi_epi64, word, higher_word, 1)
#define PARITY(a, b, c) APPLY(_mm256_ternarylogic_epi64, a, b, (__m256i)(c), 0x96)
#define MAJORITY(a, b, c) APPLY(_mm256_ternarylogic_epi64, a, b, (__m256i)(c), 0xE8)
#include "kernel_body.h"
#endif
