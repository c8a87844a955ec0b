/* The algorithms on a range that is spread over ranks: each rank runs the ordinary one on its part, and these join the
 * outcomes. A job is that for this rank's part, which may be empty. All ranks call them alike, once they have read
 * every argument, and get the same answers. Positions are those of the whole range. */
#ifndef PAR_ALGORITHMS_RANKS_H
#define PAR_ALGORITHMS_RANKS_H

#include "algorithms/top_k.h"
#include "dispatch/arguments/argument.h"

/* ---- fold.c ---- */

void par_reduce_on_ranks(par_frame *f, par_reduce_job job, par_expr *result);

/* The job that goes on from the lower ranks' total. It runs the steps so far. */
par_scan_job par_scan_on_ranks(par_frame *f, par_scan_job job);

/* ---- search.c. These run the steps so far. ---- */

int64_t par_extreme_on_ranks(par_frame *f, par_extreme_job job);

/* The first position from `first` on at which `test` holds, or the whole range's length. */
int64_t par_find_on_ranks(par_frame *f, int64_t first, par_expr *test);

/* What e, which has a PAR_PREVIOUS, is at the part's element 0. NULL if that has nothing before it, or is missing. */
par_expr *par_across_ranks(par_frame *f, const par_expr *e);

/* A par_selection_of_heads that leaves out the rest of a run which began on a lower rank. */
par_select_job par_heads_on_ranks(par_frame *f, par_select_job job);

/* As par_top_k, but with at least k elements in the whole range. */
par_leaders par_top_k_on_ranks(par_frame *f, par_expr *x, int64_t k, par_expr *order);

/* ---- totals.c ---- */

/* Joins all ranks' `totals`, which are temporaries, slot by slot with a commutative `op`. Each rank gets them all. */
void par_join_totals(par_frame *f, par_expr *totals, int64_t slots, par_expr *op);

/* scatter_reduce_p of a par_scattering that has been read. */
struct par_scattering;
void par_scatter_on_ranks(par_frame *f, struct par_scattering s);

/* ---- sort.c ---- */

/* Sorts by `keys`, which are only read. The keys in order go to `sorted_keys`, and `values` move with them; either may
 * be NULL. */
void par_sort_on_ranks(par_frame *f, par_sort_job job, par_expr *keys, par_expr *sorted_keys, par_expr *values);

/* ---- split.c ---- */

/* For ranks that each have their part's keys sorted, in a temporary: where those for each rank begin, and then the end.
 * Equal keys are dealt in the order of their ranks. It runs the steps so far. */
const int64_t *par_split_sorted(par_frame *f, par_expr *keys, par_expr *order);

#endif
