/* par_random_* on the GPU: the CPU's own source, and the names that it expects. */
#pragma once

namespace par_user {

using uint32_t = unsigned;
using uint64_t = unsigned long;
using int32_t = int;
using int64_t = long;

#define PAR_RANDOM_API_ inline
#define __builtin_sqrt ::sqrt
#define __builtin_log ::log
#define __builtin_cos ::cos
#include "random.h"
#undef __builtin_sqrt
#undef __builtin_log
#undef __builtin_cos

} // namespace par_user
