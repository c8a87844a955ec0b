/* The built-in operators on halves, complex numbers and zips. builtin.c hands over when an operand has parts. */
#ifndef PAR_COMPOUND_H
#define PAR_COMPOUND_H

#include "dispatch/tuple.h"

par_expr *par_compound_builtin(par_frame *f, int op, par_expr *a, par_expr *b);
par_expr *par_compound_relate(par_frame *f, int op, int relations, par_expr *a, par_expr *b);

/* The type in which C would work on two numbers, either of which may be a half or complex. */
par_type par_compound_usual_type(par_frame *f, par_type a, par_type b);

/* The type in which two elements are compared, or PAR_VOID if there is none. Two zips have one for each pair of parts.
 */
par_type par_common_type(par_frame *f, par_type a, par_type b);

/* The type in which to multiply x and y for a sum, so that none of the three loses anything. */
par_type par_product_type(par_frame *f, par_type sum, par_type x, par_type y);

#endif
