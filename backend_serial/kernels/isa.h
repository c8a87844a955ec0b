/* Instruction sets. Meson compiles each *_tmpl.c file once for each, and the best is chosen at run time. */
#ifndef PAR_ISA_H
#define PAR_ISA_H

#include <parallel.h>

/* The best PAR_ISA_*_ that the processor has and the PAR_ISA setting allows. */
int par_isa(void);

/* In a template, PAR_ISA_LEVEL is the PAR_ISA_*_ being compiled, as a number for #if, and PAR_ISA_NAME(par_x) is
 * par_x_base, par_x_avx2 or par_x_avx512. */
#define PAR_ISA_NAME(name) PAR_CAT_(name, PAR_ISA_SUFFIX)

/* PAR_ISA_ALL(par_x) lists those names for a declaration, and PAR_ISA_BEST(par_x) points to the one to use. */
#ifdef __x86_64__
#define PAR_ISA_ALL(name) name##_base, name##_avx2, name##_avx512
#define PAR_ISA_AT(name, isa)                                                                           \
    __extension__({                                                                                     \
        static __typeof__(name##_base) *const by_isa_[] = {&name##_base, &name##_avx2, &name##_avx512}; \
        by_isa_[isa];                                                                                   \
    })
#else
#define PAR_ISA_ALL(name) name##_base
#define PAR_ISA_AT(name, isa) ((void)(isa), &name##_base)
#endif
#define PAR_ISA_BEST(name) PAR_ISA_AT(name, par_isa())

#endif
