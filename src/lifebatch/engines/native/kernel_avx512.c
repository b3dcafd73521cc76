/* AVX-512's instructions on 256-bit vectors. Wider ones are no faster: they pad a window's rows
 * more, and every load of a row's neighbours then spans two cache lines. */
#include "kernel.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define KERNEL kernel_avx512
#define KERNEL_NAME "avx512"
#define LANES 4
#define TARGET __attribute__((target("avx512vl,avx512vbmi2,popcnt")))
#define PATCHES patches_avx512
#define HAS_THREE_WAY_GATES
#define SHIFT(operation, a, b) (vector) operation((__m256i)(a), (__m256i)(b), 1)
#define SHIFTED_UP(word, lower_word) SHIFT(_mm256_shldi_epi64, word, lower_word)
#define SHIFTED_DOWN(word, higher_word) SHIFT(_mm256_shrdi_epi64, word, higher_word)
#include "kernel_body.h"
#endif
