/* Work that needs all of its arrays at once, on more than the GPU holds.
 *
 * The algorithm cuts it into portions, each of which is a small call of its own, and lists in routes which elements
 * belong to which. It then adds each portion's steps as usual, on arrays that lie in that portion's slot:
 *
 *     par_portions *p = par_begin_portions(f, route->portions);
 *     par_feed in = par_feed_in(p, x, route), out = par_feed_out(p, y, route, PAR_IN_STEP);
 *     PAR_EACH_PORTION(k, p) par_assign(f, par_portion_of(p, out), par_portion_of(p, in), route->piece[k].count);
 *
 * All of that becomes one step, which streams the portions through the slots as it would chunks. */
#ifndef PAR_PORTIONS_H
#define PAR_PORTIONS_H

#include "dispatch/staging/stage.h"

/* About how many bytes the first n elements of e, which may be NULL, take on the GPU if they must be brought there. */
double par_bytes_to_bring(par_frame *f, const par_expr *e, int64_t n);

/* Whether a call on the GPU that would bring so many bytes there must work in portions. After a no, a lack of memory
 * has the body run again, and the answer is then yes. */
bool par_needs_portions(par_frame *f, double bytes);

/* The most elements in a portion, if each has `fed` bytes in the slot and its steps ask for `scratch` bytes in all. */
int64_t par_portion_size(par_frame *f, int64_t fed, int64_t scratch);

/* A route through an array of `length`, for the caller to fill in. */
par_route *par_new_route(par_frame *f, int64_t length, int64_t portions, int64_t pieces);

/* One whose portions have `size` elements and start `stride` apart, but for the last, which ends with the array. */
par_route *par_even_route(par_frame *f, int64_t length, int64_t size, int64_t stride);

typedef struct par_portions par_portions;

typedef struct {
    par_expr *staged;
    const par_route *route;
} par_feed;

par_portions *par_begin_portions(par_frame *f, int64_t count);

/* These name all that the portions read and write. Any expression may be NULL. A route has one piece in each portion,
 * unless it leads through an input's dense arrays in plain host memory. A PAR_KEPT output is filled from the front, and
 * its route says only how much room a portion needs. */
par_feed par_feed_in(par_portions *p, par_expr *e, const par_route *route);
par_feed par_feed_out(par_portions *p, par_expr *out, const par_route *route, par_writing writing);

/* An expression in which nothing walks, such as an order, with its tables on the GPU for all portions. */
par_expr *par_feed_tables(par_portions *p, par_expr *e);

/* The body of this loop adds the steps of portion k, and does not catch up. Its scratch is gone when it ends. */
#define PAR_EACH_PORTION(k, p) for (int64_t k = 0; par_next_portion(p); k++)
bool par_next_portion(par_portions *p);

/* A feed's elements in the present portion, numbered from 0. */
par_expr *par_portion_of(const par_portions *p, par_feed feed);

/* The result in which the present portion must count what it keeps, if any does; and where the sum will be. */
par_expr *par_portion_tally(const par_portions *p);
const int64_t *par_total_of_tallies(const par_portions *p);

#endif
