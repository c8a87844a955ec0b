/* Under PAR_FAST_MATH, tells GCC that glibc has vector forms of <math.h>'s functions. GCC takes them only in a loop
 * whose iterations are declared independent, as a function's vector loops are, so other code keeps its errno. */
#ifndef PARALLEL_VECTOR_MATH_H
#define PARALLEL_VECTOR_MATH_H

#include "abi.h"
#include "compiler.h"
#include "each.h"

// clang-format off
#if defined PAR_FAST_MATH && defined __x86_64__ && defined __GLIBC__ && !defined __clang__ && !defined __NVCC__

#if __GLIBC_PREREQ(2, 35)
#define PAR_LATER_VECTOR_MATH_                                                                                         \
    PAR_UNARY_(acos) PAR_UNARY_(acosh) PAR_UNARY_(asin) PAR_UNARY_(asinh) PAR_UNARY_(atan) PAR_UNARY_(atanh)           \
    PAR_UNARY_(cbrt) PAR_UNARY_(cosh) PAR_UNARY_(erf) PAR_UNARY_(erfc) PAR_UNARY_(exp2) PAR_UNARY_(expm1)              \
    PAR_UNARY_(log10) PAR_UNARY_(log1p) PAR_UNARY_(log2) PAR_UNARY_(sinh) PAR_UNARY_(tan) PAR_UNARY_(tanh)             \
    PAR_BINARY_(atan2) PAR_BINARY_(hypot)
#else
#define PAR_LATER_VECTOR_MATH_
#endif

/* A square root is an instruction, which GCC vectorises once it need not set errno. */
#define PAR_VECTOR_MATH_                                                                                               \
    PAR_PRAGMA_(GCC diagnostic push) PAR_IGNORE_("-Wredundant-decls")                                                  \
    PAR_UNARY_(cos) PAR_UNARY_(exp) PAR_UNARY_(log) PAR_UNARY_(sin) PAR_BINARY_(pow) PAR_LATER_VECTOR_MATH_            \
    PAR_REDECLARE_(double, sqrt, __const__, double) PAR_REDECLARE_(float, sqrtf, __const__, float)                     \
    PAR_PRAGMA_(GCC diagnostic pop)

#define PAR_IN_VECTORS_ __simd__("notinbranch")
#define PAR_UNARY_(name)                                                                                               \
    PAR_REDECLARE_(double, name, PAR_IN_VECTORS_, double) PAR_REDECLARE_(float, name##f, PAR_IN_VECTORS_, float)
#define PAR_BINARY_(name)                                                                                              \
    PAR_REDECLARE_(double, name, PAR_IN_VECTORS_, double, double)                                                      \
    PAR_REDECLARE_(float, name##f, PAR_IN_VECTORS_, float, float)

#ifdef __cplusplus
/* The overloads of <cmath> call the built-in names. */
#define PAR_REDECLARE_(type, name, attribute, ...)                                                                     \
    extern "C" type(name)(__VA_ARGS__) noexcept __attribute__((attribute));                                            \
    extern "C" type __builtin_##name(__VA_ARGS__) noexcept __attribute__((attribute));
PAR_VECTOR_MATH_
#define PAR_DECLARE_VECTOR_MATH_
#else
/* A C file without <math.h> may use these names for itself. So each PAR_FUNCTION declares them, if that header's guard
 * has become 1 by then. */
#define PAR_REDECLARE_(type, name, attribute, ...) extern type(name)(__VA_ARGS__) __attribute__((attribute));
#define PAR_DECLARE_VECTOR_MATH_ PAR_CAT_(PAR_IF_MATH_IS_, _MATH_H)
#define PAR_IF_MATH_IS_1 PAR_VECTOR_MATH_
#define PAR_IF_MATH_IS__MATH_H
#endif

#else
#define PAR_DECLARE_VECTOR_MATH_
#endif
// clang-format on

#endif
