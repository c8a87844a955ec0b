#define KEY_BITS 64
#include "backend_serial/sort_kernels.h"
