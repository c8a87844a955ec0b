/* What GCC and Clang each need to be told, so that the user's code is vectorised and never contracted. */
#ifndef PARALLEL_COMPILER_H
#define PARALLEL_COMPILER_H

#include "abi.h"

#define PAR_PRAGMA_(...) _Pragma(#__VA_ARGS__)
#define PAR_INLINE_ __attribute__((always_inline, unused)) static inline

#ifdef PAR_FAST_MATH
#define PAR_MATH_FLAGS_ PAR_DEFINED_FAST_MATH_
/* Not every instruction set can contract, so one loop must do all the elements. */
#define PAR_LANES_(bytes, size) ((size_t)1)
#else
#define PAR_MATH_FLAGS_ 0
#define PAR_LANES_(bytes, size) ((size_t)(bytes) / ((size) % 4 ? 1 : 4))
#endif

#ifdef __CHAR_UNSIGNED__
#define PAR_CHAR_FLAGS_ PAR_DEFINED_UNSIGNED_CHAR_
#else
#define PAR_CHAR_FLAGS_ 0
#endif

#ifdef __clang__

#ifdef PAR_FAST_MATH
#define PAR_CONTRACTION_ PAR_PRAGMA_(clang fp contract(fast))
#else
#define PAR_CONTRACTION_ PAR_PRAGMA_(clang fp contract(off))
#endif
#define PAR_PUSH_OPTIONS_ PAR_PRAGMA_(float_control(push)) PAR_CONTRACTION_
#define PAR_POP_OPTIONS_ PAR_PRAGMA_(float_control(pop))
#define PAR_WIDE_VECTORS_ __attribute__((min_vector_width(512)))
/* Clang's counterpart of ivdep warns about each loop that stays scalar, so the output is restrict instead. */
#define PAR_INDEPENDENT_
#define PAR_RESTRICT_ __restrict
#define PAR_COMPILER_FLAGS_ (PAR_MATH_FLAGS_ | PAR_CHAR_FLAGS_ | PAR_DEFINED_RESTRICT_)

#else

#ifdef PAR_FAST_MATH
#define PAR_CONTRACTION_ PAR_PRAGMA_(GCC optimize("fp-contract=fast"))
#else
#define PAR_CONTRACTION_ PAR_PRAGMA_(GCC optimize("fp-contract=off"))
#endif
#ifdef __NVCC__ /* it warns about these pragmas */
#define PAR_PUSH_OPTIONS_
#define PAR_POP_OPTIONS_
#else
/* Options that change a predefined macro, such as no-math-errno, make GCC drop the rest of the expansion. */
#define PAR_PUSH_OPTIONS_         \
    PAR_PRAGMA_(GCC push_options) \
    PAR_PRAGMA_(GCC optimize("tree-vectorize", "vect-cost-model=dynamic")) PAR_CONTRACTION_
#define PAR_POP_OPTIONS_ PAR_PRAGMA_(GCC pop_options)
#endif
#define PAR_WIDE_VECTORS_
#define PAR_INDEPENDENT_ PAR_PRAGMA_(GCC ivdep)
#define PAR_RESTRICT_
#define PAR_COMPILER_FLAGS_ (PAR_MATH_FLAGS_ | PAR_CHAR_FLAGS_)

#endif

#define PAR_IGNORE_(warning) PAR_PRAGMA_(GCC diagnostic ignored warning)

/* A helper in a header's PAR_CODE need not be used by every file that includes it. */
#define PAR_BEGIN_USER_CODE_                                                            \
    PAR_PUSH_OPTIONS_ PAR_PRAGMA_(GCC diagnostic push) PAR_IGNORE_("-Wunused-function") \
        PAR_IGNORE_("-Wunused-const-variable")
#define PAR_END_USER_CODE_ PAR_PRAGMA_(GCC diagnostic pop) PAR_POP_OPTIONS_

#define PAR_BEGIN_GENERATED_         \
    PAR_PRAGMA_(GCC diagnostic push) \
    PAR_IGNORE_("-Wunused-parameter") PAR_IGNORE_("-Wmissing-field-initializers") PAR_IGNORE_("-Wshadow")
#define PAR_END_GENERATED_ PAR_PRAGMA_(GCC diagnostic pop)

/* m(name, attributes, bytes in a vector, ...) for each instruction set, in the order of PAR_ISA_*. */
#ifdef __x86_64__
#define PAR_TARGET_AVX2_ __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define PAR_TARGET_AVX512_ \
    __attribute__((target("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512dq"))) PAR_WIDE_VECTORS_
#define PAR_FOR_EACH_ISA_(m, ...) \
    m(base, , 16, __VA_ARGS__) m(avx2, PAR_TARGET_AVX2_, 32, __VA_ARGS__) m(avx512, PAR_TARGET_AVX512_, 64, __VA_ARGS__)
#else
#define PAR_FOR_EACH_ISA_(m, ...) m(base, , 16, __VA_ARGS__)
#endif

#endif
