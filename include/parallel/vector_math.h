/* Under PAR_FAST_MATH, tells GCC that glibc has vector forms of <math.h>'s functions. They round differently, so the
 * library chooses where a function's vector loops may run, and its plain loop is kept scalar. */
#ifndef PARALLEL_VECTOR_MATH_H
#define PARALLEL_VECTOR_MATH_H

#include "abi.h"
#include "compiler.h"
#include "hide_macros.h"

#if defined PAR_FAST_MATH && defined __x86_64__ && defined __GLIBC__ && !defined __clang__ && !defined __NVCC__
#define PAR_VECTOR_MATH_FLAGS_ PAR_DEFINED_VECTOR_MATH_
#define PAR_SCALAR_MATH_ __attribute__((__flatten__, __optimize__("no-tree-loop-vectorize", PAR_CONTRACT_)))

// clang-format off
#define PAR_MATH_NAMES_(m)                                                                                             \
    m(acos) m(acosf) m(acosh) m(acoshf) m(asin) m(asinf) m(asinh) m(asinhf) m(atan) m(atanf) m(atan2) m(atan2f)        \
    m(atanh) m(atanhf) m(cbrt) m(cbrtf) m(cos) m(cosf) m(cosh) m(coshf) m(erf) m(erff) m(erfc) m(erfcf) m(exp) m(expf) \
    m(exp2) m(exp2f) m(expm1) m(expm1f) m(hypot) m(hypotf) m(log) m(logf) m(log10) m(log10f) m(log1p) m(log1pf)        \
    m(log2) m(log2f) m(pow) m(powf) m(sin) m(sinf) m(sinh) m(sinhf) m(sqrt) m(sqrtf) m(tan) m(tanf) m(tanh) m(tanhf)
PAR_MATH_NAMES_(PAR_PUSH_MACRO_)
#undef acos
#undef acosf
#undef acosh
#undef acoshf
#undef asin
#undef asinf
#undef asinh
#undef asinhf
#undef atan
#undef atanf
#undef atan2
#undef atan2f
#undef atanh
#undef atanhf
#undef cbrt
#undef cbrtf
#undef cos
#undef cosf
#undef cosh
#undef coshf
#undef erf
#undef erff
#undef erfc
#undef erfcf
#undef exp
#undef expf
#undef exp2
#undef exp2f
#undef expm1
#undef expm1f
#undef hypot
#undef hypotf
#undef log
#undef logf
#undef log10
#undef log10f
#undef log1p
#undef log1pf
#undef log2
#undef log2f
#undef pow
#undef powf
#undef sin
#undef sinf
#undef sinh
#undef sinhf
#undef sqrt
#undef sqrtf
#undef tan
#undef tanf
#undef tanh
#undef tanhf

/* The overloads of <cmath> call the built-in names. */
#ifdef __cplusplus
#define PAR_REDECLARE_(type, name, attribute, ...)                                                                     \
    extern "C" type name(__VA_ARGS__) noexcept __attribute__((attribute));                                             \
    extern "C" type __builtin_##name(__VA_ARGS__) noexcept __attribute__((attribute));
#else
#define PAR_REDECLARE_(type, name, attribute, ...) extern type name(__VA_ARGS__) __attribute__((attribute));
#endif
#define PAR_IN_VECTORS_ __simd__("notinbranch")
#define PAR_UNARY_(name)                                                                                               \
    PAR_REDECLARE_(double, name, PAR_IN_VECTORS_, double) PAR_REDECLARE_(float, name##f, PAR_IN_VECTORS_, float)
#define PAR_BINARY_(name)                                                                                              \
    PAR_REDECLARE_(double, name, PAR_IN_VECTORS_, double, double)                                                      \
    PAR_REDECLARE_(float, name##f, PAR_IN_VECTORS_, float, float)

#pragma GCC visibility push(default)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wredundant-decls"
PAR_UNARY_(cos) PAR_UNARY_(exp) PAR_UNARY_(sin) PAR_BINARY_(pow)
#ifdef _MATH_H /* a file without it may have a log or a logf of its own */
PAR_UNARY_(log)
#endif
#if __GLIBC_PREREQ(2, 35)
PAR_UNARY_(acos) PAR_UNARY_(acosh) PAR_UNARY_(asin) PAR_UNARY_(asinh) PAR_UNARY_(atan) PAR_UNARY_(atanh)
PAR_UNARY_(cbrt) PAR_UNARY_(cosh) PAR_UNARY_(erf) PAR_UNARY_(erfc) PAR_UNARY_(exp2) PAR_UNARY_(expm1)
PAR_UNARY_(log10) PAR_UNARY_(log1p) PAR_UNARY_(log2) PAR_UNARY_(sinh) PAR_UNARY_(tan) PAR_UNARY_(tanh)
PAR_BINARY_(atan2) PAR_BINARY_(hypot)
#endif
#ifndef __NO_MATH_ERRNO__ /* a square root is an instruction, which GCC vectorises once it need not set errno */
PAR_REDECLARE_(double, sqrt, __const__, double) PAR_REDECLARE_(float, sqrtf, __const__, float)
#endif
#pragma GCC diagnostic pop
#pragma GCC visibility pop
PAR_MATH_NAMES_(PAR_POP_MACRO_)
// clang-format on

#else
#define PAR_VECTOR_MATH_FLAGS_ 0
#define PAR_SCALAR_MATH_
#endif

#endif
