/* Moving elements between ranks. Each transfer is a step that begins with a meeting, so all ranks add it, even those
 * that have nothing to move. */
#ifndef PAR_TRANSFER_H
#define PAR_TRANSFER_H

#include "dispatch/node.h"
#include "dispatch/ranks/part.h"

/* A type, as a term of a topic. */
static inline int64_t par_type_term(par_type type) { return (int64_t)type.size << 8 | type.id; }

/* ---- To all ranks ---- */

/* `starts` says where each rank's share of a gathered array starts, and then where the last one ends. Here each rank
 * has as many elements as its part, but at most `most`. */
const int64_t *par_shares_of_at_most(par_frame *f, int64_t most);

/* The same for a count that only each rank knows. It runs the steps so far. */
const int64_t *par_shares_of(par_frame *f, int64_t own);

/* A host temporary that gets the first elements of every rank's `own`, in rank order. */
par_expr *par_all_gathered(par_frame *f, par_expr *own, const int64_t *starts);

/* Runs the steps so far, and then makes each word the sum of that word on all ranks. */
void par_sum_over_ranks(par_frame *f, int64_t *words, int64_t count);

/* ---- From one rank to another ---- */

typedef struct par_exchange par_exchange;

par_exchange *par_begin_exchange(par_frame *f, par_topic topic);

/* The arrays are dense temporaries. What two ranks list for each other must match, in order. */
void par_send(par_exchange *x, int to, const par_expr *array, par_range elements);
void par_receive(par_exchange *x, int from, const par_expr *array, par_range elements);

void par_add_exchange(par_exchange *x);

#endif
