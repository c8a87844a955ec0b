#define KEY_BITS 16
#include "backend_serial/sort/sort_kernels.h"
