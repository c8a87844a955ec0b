/* par_atomic_* on the CPU. The GPU compiler gets functions of the same names. */
#ifndef PARALLEL_ATOMIC_H
#define PARALLEL_ATOMIC_H

#include <stdbool.h>

/* Replaces *p by `next`, an expression of the old value and the operand. */
#define PAR_ATOMIC_UPDATE_(name, T, next)                                                                           \
    static inline T name(T *par_p_, T par_v_) {                                                                     \
        T par_old_, par_new_;                                                                                       \
        __atomic_load(par_p_, &par_old_, __ATOMIC_RELAXED);                                                         \
        do par_new_ = next;                                                                                         \
        while (!__atomic_compare_exchange(par_p_, &par_old_, &par_new_, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
        return par_old_;                                                                                            \
    }

#define PAR_ATOMIC_COMMON_(suffix, T, missing)                                                              \
    PAR_ATOMIC_UPDATE_(par_atomic_min_##suffix, T, par_v_ < par_old_ || (missing) ? par_v_ : par_old_)      \
    PAR_ATOMIC_UPDATE_(par_atomic_max_##suffix, T, par_v_ > par_old_ || (missing) ? par_v_ : par_old_)      \
    static inline T par_atomic_cas_##suffix(T *par_p_, T par_old_, T par_new_) {                            \
        __atomic_compare_exchange(par_p_, &par_old_, &par_new_, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return par_old_;                                                                                    \
    }

#define PAR_ATOMIC_INTEGER_(suffix, T)                               \
    PAR_ATOMIC_COMMON_(suffix, T, false)                             \
    static inline T par_atomic_add_##suffix(T *par_p_, T par_v_) {   \
        return __atomic_fetch_add(par_p_, par_v_, __ATOMIC_RELAXED); \
    }

#define PAR_ATOMIC_FLOAT_(suffix, T)                         \
    PAR_ATOMIC_COMMON_(suffix, T, __builtin_isnan(par_old_)) \
    PAR_ATOMIC_UPDATE_(par_atomic_add_##suffix, T, par_old_ + par_v_)

PAR_ATOMIC_INTEGER_(i, int)
PAR_ATOMIC_INTEGER_(u, unsigned)
PAR_ATOMIC_INTEGER_(l, long)
PAR_ATOMIC_INTEGER_(ul, unsigned long)
PAR_ATOMIC_INTEGER_(ll, long long)
PAR_ATOMIC_INTEGER_(ull, unsigned long long)
PAR_ATOMIC_FLOAT_(f, float)
PAR_ATOMIC_FLOAT_(d, double)

// clang-format off
#define PAR_ATOMIC_(name, p)                                                                                           \
    _Generic((p), int *: name##_i, unsigned *: name##_u, long *: name##_l, unsigned long *: name##_ul,                 \
             long long *: name##_ll, unsigned long long *: name##_ull, float *: name##_f, double *: name##_d)
// clang-format on

#endif
