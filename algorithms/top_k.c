/* top_k_p.
 *
 * An element of a sorted sample comes after the first k, almost surely. One pass lists those that do not come after
 * it, and only they are sorted. Positions break ties, so that equal keys thin out like any others. */
#include "algorithms/top_k.h"

#include "algorithms/algorithm.h"
#include "algorithms/external_sort.h"
#include "algorithms/ranks/ranks.h"
#include "algorithms/select.h"
#include "algorithms/sort.h"
#include "core/tuning.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_TRIES = 3 }; /* after which a sort bounds the time, whatever the comparator does */

/* A position in the i-th stretch of `stride` elements, drawn so as not to fall in step with a pattern. */
PAR_FUNCTION(uint64_t, drawn_position, (uint64_t i, uint64_t stride, uint64_t seed), { return i * stride + par_random_bits(i, seed) % stride;
});

typedef struct {
    par_expr *x, *order;
    int64_t n, k;
} contest;

static void sort_leaders(par_frame *f, par_expr *order, par_leaders l) {
    par_sort_array(f, (par_sort_job){l.count, .order = order, .stable = true}, l.values, l.positions);
}

/* The elements at `count` positions, which must rise, sorted. */
static par_leaders sorted_at(par_frame *f, const contest *c, par_expr *positions, int64_t count) {
    par_leaders l = {par_stored(f, par_at(f, c->x, c->n, positions), count), positions, count};
    sort_leaders(f, c->order, l);
    return l;
}

static int64_t sample_size(const contest *c, int64_t among) {
    int64_t fitting = PAR_TOP_SAMPLE_BYTES / par_max64(par_operand_type(c->order).size, sizeof(uint32_t));
    return par_min64(par_max64(fitting, PAR_TOP_LEAST_SAMPLES), among / 16);
}

/* A count that one with this mean exceeds about once in 10^5 times. */
static int64_t safely_above(double mean) { return (int64_t)(mean + 4 * sqrt(mean) + 3); }

static par_expr *as_compared(par_frame *f, const contest *c, par_expr *e) {
    return par_convert(f, e, par_operand_type(c->order), "the comparator");
}

/* The positions, in any order, of the first k elements and some more. There are none if the sample was unlucky. */
static par_leaders sift(par_frame *f, const contest *c, int attempt) {
    int64_t samples = sample_size(c, c->n), stride = c->n / samples;
    int64_t rank = safely_above((double)c->k / (double)stride) << attempt;
    int64_t room = 2 * safely_above((double)rank) * stride;
    if (room >= c->n) return (par_leaders){0};
    par_type type = par_index_type(c->n);
    par_expr *positions = par_temporary(f, type, room);
    par_checkpoint start = par_here(f);

    par_expr *drawn = PAR_APPLY_OWN(f, drawn_position, par_position(f), par_integer(f, PAR_U64, stride),
                                    par_integer(f, PAR_U64, attempt));
    drawn = par_cast(f, drawn, type.id);
    par_leaders sample = {par_temporary(f, c->x->type, samples), par_temporary(f, type, samples), samples};
    par_add_map(f, (par_range){0, samples},
                PAR_STORES(f, {sample.values, par_at(f, c->x, c->n, drawn)}, {sample.positions, drawn}));
    sort_leaders(f, c->order, sample);
    par_expr *bound = par_ready(f, as_compared(f, c, par_slice(f, sample.values, rank)), 1);
    int64_t count = par_sift_now(f, (par_sift_job){{0, c->n},
                                                   as_compared(f, c, c->x),
                                                   c->order,
                                                   bound->layout.base,
                                                   par_address_of(&sample.positions->layout, rank),
                                                   positions->layout.base,
                                                   type.id == PAR_U64,
                                                   .room = room});
    par_release_since(f, start);
    return (par_leaders){NULL, positions, count >= c->k && count <= room ? count : 0};
}

/* A second round, among those that passed. It keeps all that tie with its bound, since they are in no order. */
static par_leaders thin_out(par_frame *f, const contest *c, par_leaders l) {
    int64_t samples = sample_size(c, l.count), stride = samples ? l.count / samples : 0;
    if (l.count <= PAR_TOP_LEAST_SAMPLES || l.count / 4 < c->k) return l;
    par_expr *spaced = par_clone(f, l.positions);
    spaced->layout.step *= stride;
    par_expr *sample = par_stored(f, par_at(f, c->x, c->n, spaced), samples);
    par_sort_array(f, (par_sort_job){samples, .order = c->order}, sample, NULL);
    par_expr *bound = par_slice(f, sample, safely_above((double)c->k / (double)stride));
    bound->layout.step = 0;

    par_expr *kept = par_temporary(f, l.positions->type, l.count);
    par_expr *test = par_not(f, par_with_operands(f, c->order, bound, par_at(f, c->x, c->n, l.positions)));
    int64_t count = par_select_now(f, par_selection(f, l.count, l.positions, kept, test));
    return count >= c->k ? (par_leaders){NULL, kept, count} : l;
}

/* For a range that the backend can read where it is. */
static par_leaders top_in_reach(par_frame *f, const contest *c) {
    bool is_long = c->n > (par_on_gpu(f) ? PAR_GPU_TOP_OUTRIGHT : PAR_CPU_TOP_OUTRIGHT);
    for (int attempt = 0; is_long && attempt < MOST_TRIES; attempt++) {
        par_checkpoint start = par_here(f);
        par_leaders l = sift(f, c, attempt);
        if (l.count) {
            l = thin_out(f, c, l);
            par_sort_array(f, (par_sort_job){l.count, .order = par_order(f, NULL, l.positions->type)}, l.positions,
                           NULL);
            return sorted_at(f, c, l.positions, l.count);
        }
        par_release_since(f, start);
    }
    par_leaders all = {par_stored(f, c->x, c->n), par_temporary(f, par_index_type(c->n), c->n), c->n};
    par_number_from(f, all.positions, par_integer(f, PAR_I64, 0), c->n);
    sort_leaders(f, c->order, all);
    return all;
}

/* Each piece's leaders go behind the best so far, and a stable sort settles which stay. A piece leaves room for a sort
 * of all of it. */
static par_leaders top_by_pieces(par_frame *f, const contest *c, int64_t piece) {
    int64_t room = par_min64(2 * c->k, c->n);
    par_leaders best = {par_temporary(f, c->x->type, room), par_temporary(f, par_index_type(c->n), room), 0};
    for (int64_t first = 0; first < c->n; first += piece) {
        par_checkpoint start = par_here(f);
        int64_t n = par_min64(piece, c->n - first), k = par_min64(c->k, n);
        par_leaders l = top_in_reach(f, &(contest){par_stored(f, par_slice(f, c->x, first), n), c->order, n, k});
        par_assign(f, par_slice(f, best.values, best.count), l.values, k);
        par_assign(f, par_slice(f, best.positions, best.count),
                   par_arithmetic(f, PAR_OP_PLUS_, par_cast(f, l.positions, PAR_I64), par_integer(f, PAR_I64, first)),
                   k);
        par_release_since(f, start);
        best.count += k;
        if (first) sort_leaders(f, c->order, best);
        best.count = par_min64(best.count, c->k);
    }
    return best;
}

par_leaders par_top_k(par_frame *f, par_expr *x, int64_t n, int64_t k, par_expr *order) {
    const contest c = {x, order, n, k};
    if (!par_staged_bytes(f, x)) return top_in_reach(f, &c);
    int64_t size = x->type.size, scratch = 2 * (size + par_operand_type(order).size + (int64_t)sizeof(uint32_t));
    return top_by_pieces(f, &c,
                         par_min64(par_max64(PAR_TOP_PIECE_BYTES / size, k), par_room_for(f, size + scratch, 2)));
}

PAR_ALGORITHM(top_k) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    int64_t k = par_read_count(f, a.k, "k"), n = par_whole_count(in.grid);
    if (k > n)
        par_throw(f, PAR_ERROR_ARGUMENT, "k is %" PRId64 ", but the range has %" PRId64 " elements; ask for no more", k,
                  n);
    par_expr *values = par_read_output(f, a.values, par_line(f, k), "the values");
    par_expr *indices = par_read_output(f, a.indices, par_line(f, k), "the indices");
    par_expr *order = par_order(f, a.less, in.x->type);
    if (indices) par_require_index_type(f, indices, par_max64(n - 1, 0), "the indices");
    if (!k || (!values && !indices)) return;
    if (values) par_convert(f, in.x, values->type, "the values");
    if (!f->ranks && par_sort_is_external(f, in.x, values ? values : indices, k)) {
        par_sort_externally(f, par_ranking(f, order, in.x, in.n, values, indices, k));
        return;
    }
    par_leaders first = f->ranks ? par_top_k_on_ranks(f, in.x, k, order) : par_top_k(f, in.x, n, k, order);
    if (values && indices)
        par_add_map(f, (par_range){0, k},
                    PAR_STORES(f, {values, par_convert(f, first.values, values->type, "the values")},
                               {indices, par_cast(f, first.positions, indices->type.id)}));
    else
        par_assign(f, values ? values : indices, values ? first.values : first.positions, k);
}
