/* A word at a time. */
#define KERNEL kernel_scalar
#define KERNEL_NAME "scalar"
#define LANES 1
#define PATCHES patches_generic
#define TARGET
#include "kernel_body.h"
