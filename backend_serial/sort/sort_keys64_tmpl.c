#define KEY_BITS 64
#include "backend_serial/sort/sort_kernels.h"
