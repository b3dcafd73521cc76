/* AVX-512's instructions. Rows take 256-bit vectors: wider ones would pad a window more, and every
 * load of a row's neighbours would span two cache lines. Bands take 512 bits. */
#include "bands.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define KERNEL kernel_avx512
#define KERNEL_NAME "avx512"
#define LANES 4
#define TARGET __attribute__((target("avx512vl,avx512vbmi2,popcnt")))
#define PATCHES patches_avx512
#define TICK_BANDS tick_bands_512
#define HAS_THREE_WAY_GATES
#define SHIFT(operation, a, b) (vector) operation((__m256i)(a), (__m256i)(b), 1)
#define SHIFTED_UP(word, lower_word) SHIFT(_mm256_shldi_epi64, word, lower_word)
#define SHIFTED_DOWN(word, higher_word) SHIFT(_mm256_shrdi_epi64, word, higher_word)
#include "kernel_body.h"
#endif
