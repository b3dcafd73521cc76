/* The first processors with AVX-512 have its three-way gates, but not its shifts across words. */
#include "kernel.h"

#if defined(__x86_64__)
#define KERNEL kernel_avx512vl
#define KERNEL_NAME "avx512vl"
#define LANES 4
#define PATCHES patches_avx512
#define TARGET __attribute__((target("avx512vl,popcnt")))
#define HAS_THREE_WAY_GATES
#include "kernel_body.h"
#endif
