/* The 128-bit vectors that every 64-bit x86 and Arm processor has. */
#if defined(__x86_64__)
#define KERNEL_NAME "sse2"
#elif defined(__aarch64__)
#define KERNEL_NAME "neon"
#else
#define KERNEL_NAME "generic"
#endif
#define KERNEL kernel_128
#define LANES 2
#define PATCHES patches_generic
#define TARGET
#include "kernel_body.h"
