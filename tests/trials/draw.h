/* The arguments of a trial, drawn to suit its form. Each comes with what a plain loop needs to do the same. */
#ifndef TESTS_DRAW_H
#define TESTS_DRAW_H

#include "trials/trial.h"

/* Starts again at the form's first layout, and draws the shape of a range of about n elements. Returns their number. */
size_t start_drawing(size_t n);

/* For the calls that are about shapes: that shape or, if it has one axis, as a rule another with more. */
grid draw_grid(size_t n);

/* Nothing is in these yet. Those of one length have one shape. */
sequence grid_input(number_type t, grid g);
sequence grid_output(number_type t, grid g);
sequence blank_input(number_type t, size_t n);
sequence draw_output(number_type t, size_t n);

/* Fills x with values, of which there may be very few different ones. */
sequence with_values(sequence x);
/* Fills x with runs of equal values. */
sequence with_runs(sequence x);

static inline sequence draw_input(number_type t, size_t n) { return with_values(blank_input(t, n)); }
static inline sequence draw_in_place(number_type t, size_t n) { return with_values(draw_output(t, n)); }

/* For arrays that have one axis whatever the range has. */
static inline sequence flat_input(number_type t, size_t n) { return with_values(grid_input(t, GRID(n))); }
static inline sequence flat_output(number_type t, size_t n) { return grid_output(t, GRID(n)); }

/* A position in [0, n], often at or next to either end. */
size_t draw_position(size_t n);

/* A type for indices, offsets and counts. */
number_type index_type(void);

/* The offsets of segments in a range of n. Some segments may be empty, and the ends of the range may lie in none. */
sequence draw_offsets(size_t n);
static inline size_t get_index(sequence x, size_t i) { return (size_t)get(x, i).value; }

/* One of x's values, if it has any, as a rule. */
number draw_value_like(sequence x);

/* The value as an argument. */
par_view scalar(number value);

typedef struct {
    par_functor functor;
    operator_id comparison;
    number bound;
} predicate;

predicate draw_predicate(sequence x);
bool holds(predicate p, number x);

par_functor order_functor(void);
operator_id builtin_order(void);
bool comes_before(number a, number b);

/* The indices that sort x stably. */
size_t *sorted_order(sequence x);
void find_order(const number *x, size_t n, size_t *order);
/* x[i] = the old x[order[i]] */
void permute(sequence x, const size_t *order);
sequence sorted(sequence x);

par_functor equality_functor(void);
bool are_equal(number a, number b);

/* An associative operator and its accumulator. */
typedef struct {
    par_functor functor;
    operator_id op;
    number_type type;
} fold;

fold draw_fold(void);
/* Fills x with values for which every grouping of the operator gives the same. */
sequence with_operands(sequence x, fold f);
number draw_init(fold f);
number combine(fold f, number a, number b);

/* Sometimes the input itself. */
sequence draw_scan_output(sequence x, fold f);

/* Like with_operands, but floats have any size where their sum has one right answer. */
sequence with_terms(sequence x, fold f);
/* What reduce_p gives. It overwrites x. */
number reduction(fold f, number init, number *x, size_t n);

size_t first_smallest(const number *x, size_t n);
size_t first_largest(const number *x, size_t n);

#endif
