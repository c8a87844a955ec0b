/* Applying functors: built-in operators, functions, and bindings of either. */
#ifndef PAR_FUNCTOR_H
#define PAR_FUNCTOR_H

#include "dispatch/grid.h"

/* A functor with its bindings peeled off. */
typedef struct {
    int op;                   /* a built-in operator, or */
    par_definition *function; /* a function */
    par_type_code operand;    /* the type that an operator such as std::less<T> converts to, or 0 */
    bool binds_object;        /* the last of `bound` is a function object, which the user did not bind */
    int bound_count;
    const par_arg *bound[PAR_MAX_PARAMETERS];
} par_callee;

void par_read_callee(par_frame *f, const par_arg *functor, par_callee *callee);
const char *par_callee_name(const par_callee *c);

/* e, converted to the type that an operator such as std::less<T> names. */
par_expr *par_as_operand(par_frame *f, const par_callee *c, par_expr *e);

/* In place of a grid, for a functor that is not applied element by element: it may bind nothing that walks. */
#define PAR_NO_WALKING NULL

/* functor(a, b, bound...) over a grid's elements; b may be NULL. */
par_expr *par_apply(par_frame *f, const par_arg *functor, const par_grid *grid, par_expr *a, par_expr *b);
par_expr *par_apply_callee(par_frame *f, const par_callee *callee, const par_grid *grid, par_expr *a, par_expr *b);

/* The functor on each element's coordinates or, if it has one unbound parameter, on its index. */
par_expr *par_apply_to_positions(par_frame *f, const par_callee *callee, const par_grid *grid);

/* The same as par_apply, for for_each_p, whose `element` may go to a pointer that is written through. */
par_expr *par_apply_in_place(par_frame *f, const par_callee *callee, const par_grid *grid, par_expr *element);

/* One of the library's own PAR_FUNCTIONs, on values. On constants, it runs now. */
par_expr *par_apply_own(par_frame *f, void (*function)(void), int count, par_expr *const *arguments);
#define PAR_APPLY_OWN(f, function, ...) \
    par_apply_own(f, (void (*)(void))(function), PAR_COUNT_(__VA_ARGS__), (par_expr *[]){__VA_ARGS__})

/* The expression for a par_map, inside `depth` - 1 others. */
par_expr *par_read_map(par_frame *f, const par_arg_list *map, const par_grid *grid, int depth);

/* ---- functor_roles.c ---- */

/* pred(x), as a PAR_BOOL. */
par_expr *par_predicate(par_frame *f, const par_arg *pred, const par_grid *grid, par_expr *x);

/* x == value, for the calls that take a value in a predicate's place. */
par_expr *par_equals_value(par_frame *f, par_expr *x, const par_arg *value);

/* eq(a, b) and less(a, b), as PAR_BOOL. A NULL functor is par_equal_to or par_less. */
par_expr *par_equivalent(par_frame *f, const par_arg *eq, par_expr *a, par_expr *b);
par_expr *par_ordered(par_frame *f, const par_arg *less, par_expr *a, par_expr *b);

/* The `order` of a job on elements of `type`. A comparator may take another number type: see par_operand_type. */
typedef enum {
    PAR_AS_GIVEN,
    PAR_TURNED_ROUND,     /* if it is a built-in order; a function stays as it is */
    PAR_KEEPING_ELEMENTS, /* a zip must convert back from that type */
} par_order_use;

par_expr *par_order_for(par_frame *f, const par_arg *less, par_type type, par_order_use use);
static inline par_expr *par_order(par_frame *f, const par_arg *less, par_type type) {
    return par_order_for(f, less, type, PAR_AS_GIVEN);
}

/* The type that `op` accumulates in: that of *out or, if that is NULL, `input`. Halves are summed as floats, and *out
 * then becomes an output that rounds those. */
par_type par_accumulator(par_frame *f, const par_arg *op, par_expr **out, par_type input);

/* The `op` of a job with an accumulator of `type`. */
par_expr *par_combiner(par_frame *f, const par_arg *op, par_type type);

static inline par_type par_operand_type(const par_expr *op) { return op->child[0]->type; }

#endif
