/* What GCC and Clang each need to be told, so that the user's code is vectorised and never contracted. */
#ifndef PARALLEL_COMPILER_H
#define PARALLEL_COMPILER_H

#include "abi.h"

#define PAR_PRAGMA_(...) _Pragma(#__VA_ARGS__)
#define PAR_LIKELY_(test) __builtin_expect(!!(test), 1)
#define PAR_INLINE_ __attribute__((__always_inline__, __unused__)) static inline

/* A function is known by its address, and linkers that fold identical code leave a section of such a name alone. */
#define PAR_OWN_ADDRESS_ __attribute__((__section__("par_functions")))

/* PAR_LANES_ is how many elements a vector loop takes at once, for results of this size. */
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
#define PAR_LAMBDA_BODY_(...) \
    { PAR_CONTRACTION_ __VA_ARGS__ }
#define PAR_VECTORISED_ __attribute__((__flatten__, __unused__))
#define PAR_UNROLLED_AND_VECTORISED_ PAR_VECTORISED_
#define PAR_WIDE_VECTORS_ __attribute__((__min_vector_width__(512)))
/* Clang's counterpart of ivdep warns about each loop that stays scalar, so the output is restrict instead. */
#define PAR_INDEPENDENT_
#define PAR_UNROLL_FULLY_
#define PAR_RESTRICT_ __restrict
#define PAR_COMPILER_FLAGS_ (PAR_MATH_FLAGS_ | PAR_CHAR_FLAGS_ | PAR_DEFINED_RESTRICT_)

#else

#ifdef PAR_FAST_MATH
#define PAR_CONTRACT_ "fp-contract=fast"
#else
#define PAR_CONTRACT_ "fp-contract=off"
#endif
#define PAR_OPTIMIZE_(...) PAR_PRAGMA_(GCC optimize(__VA_ARGS__))
#define PAR_CONTRACTION_ PAR_OPTIMIZE_(PAR_CONTRACT_)

/* Before 13.4, GCC's vectoriser fuses a multiplication with alternating additions and subtractions, whatever it is
 * told. The library looks for that in x86's vector loops, and passes over those that have it. All other code is kept
 * from the vectoriser, if the user's options give it such instructions. */
#if __GNUC__ * 100 + __GNUC_MINOR__ < 1304 && !defined PAR_FAST_MATH
#define PAR_FUSION_FLAGS_ PAR_DEFINED_MAY_FUSE_
#if defined __FMA__ || defined __FMA4__ || defined __AVX512F__ || defined __ARM_FEATURE_COMPLEX
#define PAR_KEEP_SCALAR_
#endif
#else
#define PAR_FUSION_FLAGS_ 0
#endif

#define PAR_VECTORISE_ "tree-loop-vectorize", "tree-slp-vectorize", "vect-cost-model=dynamic"
#ifdef PAR_KEEP_SCALAR_
#define PAR_VECTORISER_ PAR_PRAGMA_(GCC optimize("no-tree-loop-vectorize", "no-tree-slp-vectorize"))
#else
#define PAR_VECTORISER_ PAR_PRAGMA_(GCC optimize("tree-vectorize", "vect-cost-model=dynamic"))
#endif

/* Those pragmas cannot stand inside a function, where a PAR_LAMBDA does. */
#ifdef PAR_KEEP_SCALAR_
#define PAR_LAMBDA_OPTIONS_ "no-tree-loop-vectorize", "no-tree-slp-vectorize", PAR_CONTRACT_
#else
#define PAR_LAMBDA_OPTIONS_ "tree-vectorize", "vect-cost-model=dynamic", PAR_CONTRACT_
#endif
#define PAR_LAMBDA_BODY_(...) __attribute__((__optimize__(PAR_LAMBDA_OPTIONS_))) __VA_ARGS__

/* no_icf keeps a loop from becoming a jump to its twin, so that the library sees its instructions. */
#if defined PAR_KEEP_SCALAR_ && defined __x86_64__
#define PAR_VECTORISED_ \
    __attribute__((__flatten__, __unused__, __no_icf__, __optimize__(PAR_VECTORISE_, "fp-contract=off")))
#else
#define PAR_VECTORISED_ __attribute__((__flatten__, __unused__, __no_icf__))
#endif

/* A complex product is vectorised only without the rescue of infinite results, which finite operands never need. Under
 * this option GCC 16 would no longer inline functions that were defined without it, such as std::min. */
#if __GNUC__ > 15
#define PAR_PLAIN_COMPLEX_
#else
#define PAR_PLAIN_COMPLEX_ PAR_PRAGMA_(GCC optimize("cx-fortran-rules"))
#endif

/* A body that loops over its neighbours is vectorised across elements once those loops are unrolled, which takes O3. */
#if defined __OPTIMIZE__ && !defined __OPTIMIZE_SIZE__ && !defined __NVCC__ && \
    (defined __x86_64__ || !defined PAR_KEEP_SCALAR_)
#define PAR_UNROLLED_AND_VECTORISED_ \
    __attribute__((__flatten__, __unused__, __no_icf__, __optimize__("O3", PAR_VECTORISE_, PAR_CONTRACT_)))
#else
#define PAR_UNROLLED_AND_VECTORISED_ PAR_VECTORISED_
#endif

#ifdef __NVCC__ /* it warns about these pragmas */
#define PAR_PUSH_OPTIONS_
#define PAR_POP_OPTIONS_
#else
/* Options that change a predefined macro, such as no-math-errno, make GCC drop the rest of the expansion. */
#define PAR_PUSH_OPTIONS_ PAR_PRAGMA_(GCC push_options) PAR_VECTORISER_ PAR_CONTRACTION_ PAR_PLAIN_COMPLEX_
#define PAR_POP_OPTIONS_ PAR_PRAGMA_(GCC pop_options)
#endif
#define PAR_WIDE_VECTORS_
#define PAR_INDEPENDENT_ PAR_PRAGMA_(GCC ivdep)
#if defined __OPTIMIZE__ && !defined __NVCC__
#define PAR_UNROLL_FULLY_ _Pragma("GCC unroll 64")
#else
#define PAR_UNROLL_FULLY_
#endif
#ifdef __OPTIMIZE__ /* nothing is vectorised otherwise */
#define PAR_PROVE_INDEPENDENCE_
#endif
#define PAR_RESTRICT_
#define PAR_COMPILER_FLAGS_ (PAR_MATH_FLAGS_ | PAR_CHAR_FLAGS_ | PAR_FUSION_FLAGS_)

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

/* m(a part of a name, attributes, bytes in a vector, ...) for each instruction set, in the order of PAR_ISA_*. */
#ifdef __x86_64__
#define PAR_TARGET_AVX2_ __attribute__((__target__("avx2,fma,bmi,bmi2,popcnt")))
#define PAR_TARGET_AVX512_ \
    __attribute__((__target__("avx2,fma,bmi,bmi2,popcnt,avx512f,avx512vl,avx512bw,avx512dq"))) PAR_WIDE_VECTORS_
#define PAR_FOR_EACH_ISA_(m, ...)                                                 \
    m(base_of_, , 16, __VA_ARGS__) m(avx2_of_, PAR_TARGET_AVX2_, 32, __VA_ARGS__) \
        m(avx512_of_, PAR_TARGET_AVX512_, 64, __VA_ARGS__)
#else
#define PAR_FOR_EACH_ISA_(m, ...) m(base_of_, , 16, __VA_ARGS__)
#endif

/* Those attributes, by the bytes, for a loop that parts neighbouring elements. With AVX2, GCC does that by slow moves
 * across a vector's halves, and is up to twice as fast with half vectors. */
#define PAR_PARTING_TARGET_16_
#if defined __clang__ || defined __NVCC__
#define PAR_PARTING_TARGET_32_ PAR_TARGET_AVX2_
#else
#define PAR_PARTING_TARGET_32_ __attribute__((__target__("avx2,fma,bmi,bmi2,popcnt,prefer-vector-width=128")))
#endif
#define PAR_PARTING_TARGET_64_ PAR_TARGET_AVX512_

#endif
