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
    PAR_ATOMIC_UPDATE_(par_atomic_min##suffix, T, par_v_ < par_old_ || (missing) ? par_v_ : par_old_)       \
    PAR_ATOMIC_UPDATE_(par_atomic_max##suffix, T, par_v_ > par_old_ || (missing) ? par_v_ : par_old_)       \
    static inline T par_atomic_exchange##suffix(T *par_p_, T par_v_) {                                      \
        T par_old_;                                                                                         \
        __atomic_exchange(par_p_, &par_v_, &par_old_, __ATOMIC_RELAXED);                                    \
        return par_old_;                                                                                    \
    }                                                                                                       \
    static inline T par_atomic_cas##suffix(T *par_p_, T par_old_, T par_new_) {                             \
        __atomic_compare_exchange(par_p_, &par_old_, &par_new_, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return par_old_;                                                                                    \
    }

#define PAR_ATOMIC_FETCH_(name, T, builtin) \
    static inline T name(T *par_p_, T par_v_) { return builtin(par_p_, par_v_, __ATOMIC_RELAXED); }

#define PAR_ATOMIC_INTEGER_(suffix, T)                               \
    PAR_ATOMIC_COMMON_(suffix, T, false)                             \
    PAR_ATOMIC_FETCH_(par_atomic_add##suffix, T, __atomic_fetch_add) \
    PAR_ATOMIC_FETCH_(par_atomic_or##suffix, T, __atomic_fetch_or)   \
    PAR_ATOMIC_FETCH_(par_atomic_and##suffix, T, __atomic_fetch_and) \
    PAR_ATOMIC_FETCH_(par_atomic_xor##suffix, T, __atomic_fetch_xor)

#define PAR_ATOMIC_FLOAT_(suffix, T)                         \
    PAR_ATOMIC_COMMON_(suffix, T, __builtin_isnan(par_old_)) \
    PAR_ATOMIC_UPDATE_(par_atomic_add##suffix, T, par_old_ + par_v_)

PAR_ATOMIC_INTEGER_(_i, int)
PAR_ATOMIC_INTEGER_(_u, unsigned)
PAR_ATOMIC_INTEGER_(_l, long)
PAR_ATOMIC_INTEGER_(_ul, unsigned long)
PAR_ATOMIC_INTEGER_(_ll, long long)
PAR_ATOMIC_INTEGER_(_ull, unsigned long long)
PAR_ATOMIC_FLOAT_(_f, float)
PAR_ATOMIC_FLOAT_(_d, double)

#define PAR_ATOMICS_TAKE_ "atomics take a writable 32- or 64-bit number: widen the table's elements, as to uint32_t"
#define PAR_BIT_ATOMICS_TAKE_ "bitwise atomics take a writable 32- or 64-bit integer: use a table of uint32_t, say"

/* In C, the function for p's type, or a refusal in words. */
// clang-format off
#define PAR_ATOMIC_(name, p)                                                                                           \
    _Generic(PAR_ONLY_IF_(_Generic((p), PAR_ONE_FOR_INTEGERS_, float *: 1, double *: 1, default: 0),                   \
                          PAR_ATOMICS_TAKE_, p),                                                                       \
             PAR_INTEGER_ATOMICS_(name), float *: name##_f, double *: name##_d)
#define PAR_BIT_ATOMIC_(name, p)                                                                                       \
    _Generic(PAR_ONLY_IF_(_Generic((p), PAR_ONE_FOR_INTEGERS_, default: 0), PAR_BIT_ATOMICS_TAKE_, p),                 \
             PAR_INTEGER_ATOMICS_(name))
#define PAR_ONLY_IF_(condition, message, x) ((void)PAR_ONE_IF_(condition, message), (x))
#define PAR_ONE_FOR_INTEGERS_                                                                                          \
    int *: 1, unsigned *: 1, long *: 1, unsigned long *: 1, long long *: 1, unsigned long long *: 1
#define PAR_INTEGER_ATOMICS_(name)                                                                                     \
    int *: name##_i, unsigned *: name##_u, long *: name##_l, unsigned long *: name##_ul, long long *: name##_ll,       \
    unsigned long long *: name##_ull
// clang-format on

#endif
