/* 256-bit vectors, used only once the processor has said that it has them. */
#include "kernel.h"

#if defined(__x86_64__)
#define KERNEL kernel_avx2
#define KERNEL_NAME "avx2"
#define LANES 4
#define PATCHES patches_avx2
#define TARGET __attribute__((target("avx2,popcnt")))
#include "kernel_body.h"
#endif
