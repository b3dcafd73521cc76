#include "sparse.h"

#if defined(__x86_64__)
#define PATCHES patches_avx512
#define TARGET __attribute__((target("avx512vl,popcnt")))
#define HAS_AVX
#define HAS_THREE_WAY_GATES
#include "patch_body.h"
#endif
