/* The compiler cuts each vector into those that the processor has. None crosses a call. */
#define PATCHES patches_generic
#define TARGET
#include "patch_body.h"
