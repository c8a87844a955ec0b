#define KEY_BITS 8
#include "backend_serial/sort/sort_kernels.h"
