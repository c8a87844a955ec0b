/* The built-in operators, and the types that they work in. */
#ifndef PAR_BUILTIN_H
#define PAR_BUILTIN_H

#include "dispatch/node.h"

static inline bool par_is_builtin(uint64_t op) { return op < PAR_OPERATOR_IDS && par_operators[op].name; }

/* op(a, b) under C's usual conversions; b is NULL for a unary operator. */
par_expr *par_builtin(par_frame *f, int op, par_expr *a, par_expr *b);

/* Whether a stands to b in one of `relations`, by value. `op` is named in an error. */
par_expr *par_relate(par_frame *f, int op, int relations, par_expr *a, par_expr *b);

/* The type that C's usual conversions give two numbers. */
par_type par_usual_type(par_type a, par_type b);

/* The type in which two numbers are compared. For a signed type and uint64_t there is none: PAR_VOID. */
par_type par_comparison_type(par_type a, par_type b);

/* Throws unless `op` works on `type`. */
void par_check_operand(par_frame *f, int op, par_type type);

#endif
