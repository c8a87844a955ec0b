#define KEY_BITS 32
#include "backend_serial/sort/sort_kernels.h"
