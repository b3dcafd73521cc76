/* Bands on 512-bit vectors. Unlike rows they gain by the width, since every load is aligned. */
#include "bands.h"

#if defined(__x86_64__)
#define LANES 8
#define TARGET __attribute__((target("avx512f")))
#define HAS_THREE_WAY_GATES
typedef uint64_t vector __attribute__((vector_size(8 * LANES)));
#include "adders.h"
#include "bands_body.h"

void tick_bands_512(const struct rule *rule, const struct bands *job) { tick_bands(rule, job); }
#endif
