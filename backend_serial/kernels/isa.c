#include "backend_serial/kernels/isa.h"

#include "core/settings.h"

#include <stdatomic.h>

static int processor_isa(void) {
#ifdef __x86_64__
    /* The first call may come from a constructor that runs before the compiler's own. */
    __builtin_cpu_init();
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi") ||
        !__builtin_cpu_supports("bmi2") || !__builtin_cpu_supports("popcnt"))
        return PAR_ISA_BASE_;
    if (!__builtin_cpu_supports("avx512f") || !__builtin_cpu_supports("avx512vl") ||
        !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512dq"))
        return PAR_ISA_AVX2_;
    return PAR_ISA_AVX512_;
#else
    return PAR_ISA_BASE_;
#endif
}

int par_isa(void) {
    static atomic_int known = -1;
    int isa = atomic_load_explicit(&known, memory_order_relaxed);
    if (isa >= 0) return isa;
    isa = processor_isa();
    if (isa > par_get_settings()->isa) isa = par_get_settings()->isa;
    atomic_store_explicit(&known, isa, memory_order_relaxed);
    return isa;
}
