#include "sparse.h"

#if defined(__x86_64__)
#define PATCHES patches_avx2
#define TARGET __attribute__((target("avx2,popcnt")))
#define HAS_AVX
#include "patch_body.h"
#endif
