/* Finds where to cut each rank's sorted keys, so that every rank gets exactly as many as it had.
 *
 * Keys that tie are told apart by their rank and place, so the whole range has one order, and each boundary between two
 * parts has one true cut on every rank. Each rank keeps a window that holds its cut. In a round, the ranks draw samples
 * from their windows, and add up how many keys come before each. The two samples that are nearest to a boundary then
 * become the ends of its windows. */
#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "core/tuning.h"
#include "dispatch/ranks/transfer.h"

enum { MOST_ROUNDS = 200 }; /* which only an inconsistent comparator can use up */

/* A place in this rank's keys, and how many keys of all ranks come before it. */
typedef struct {
    int64_t own, all;
} mark;

typedef struct {
    int64_t goal; /* the keys before the boundary */
    mark low, high;
} window;

typedef struct {
    par_expr *keys, *order;
    int64_t n;
    int boundaries;
    window *windows;
} splitting;

static bool is_open(const window *w) { return w->low.all < w->goal && w->goal < w->high.all; }

static par_expr *on_host(par_frame *f, int64_t count) {
    par_type type = par_number(PAR_I64);
    par_expr *array = par_array(f, type, par_dense_layout(par_take(f, PAR_HOST, count, type.size), type), PAR_HOST);
    array->writable = array->temporary = true;
    return array;
}

static int64_t *words_of(const par_expr *array) { return (int64_t *)array->layout.base; }

/* Evenly spaced places in each open window, and whose window each is in. Without arrays, it only counts them. */
static int64_t draw(const par_ranks *r, const splitting *s, int round, int64_t *places, int64_t *boundaries) {
    int64_t wanted = par_max64(PAR_SPLIT_SAMPLES / s->boundaries, PAR_LEAST_SPLIT_SAMPLES), count = 0;
    for (int b = 0; b < s->boundaries; b++) {
        const window *w = &s->windows[b];
        if (!is_open(w)) continue;
        int64_t stride = par_ceil_div(w->high.all - w->low.all, wanted);
        uint64_t chance = par_random_bits((uint64_t)b << 32 | (uint64_t)r->network.rank, (uint64_t)round);
        for (int64_t i = w->low.own + (int64_t)(chance % (uint64_t)stride); i < w->high.own; i += stride, count++)
            if (places) places[count] = i, boundaries[count] = b;
    }
    return count;
}

/* How many of this rank's keys come before each of some samples, given where those that tie with it belong. */
static void count_before(par_frame *f, const splitting *s, par_expr *samples, par_range some, bool ties_before,
                         par_expr *counts) {
    par_expr *key = par_operand(f, s->keys->type, 0), *sample = par_operand(f, s->keys->type, 1);
    par_expr *precedes = ties_before ? par_not(f, par_with_operands(f, s->order, sample, key))
                                     : par_with_operands(f, s->order, key, sample);
    par_expr *search = PAR_NODE(f, PAR_SEARCH, counts->type, s->keys, par_slice(f, samples, some.first), precedes);
    search->length = s->n;
    par_assign(f, par_slice(f, counts, some.first), s->n ? search : par_integer(f, PAR_I64, 0), some.count);
}

static void narrow(window *w, mark sample, bool is_own) {
    if (sample.all >= w->goal && sample.all < w->high.all) w->high = sample;
    if (sample.all < w->goal && sample.all >= w->low.all) w->low = (mark){sample.own + is_own, sample.all + 1};
}

static void play_round(par_frame *f, const splitting *s, int round) {
    const par_ranks *r = f->ranks;
    par_checkpoint start = par_here(f);
    const int64_t *starts = par_shares_of(f, draw(r, s, round, NULL, NULL)), total = starts[r->network.size];
    const int64_t first = starts[r->network.rank], end = starts[r->network.rank + 1];

    /* For each sample: the keys before it here; and to be added up, those again, and its boundary. */
    par_expr *own = on_host(f, total);
    int64_t *sums = words_of(on_host(f, 2 * total)),
            *boundaries = memset(sums + total, 0, (size_t)total * sizeof *sums);
    draw(r, s, round, words_of(own) + first, boundaries + first);
    par_expr *samples = par_all_gathered(f, par_at(f, s->keys, s->n, par_slice(f, own, first)), starts);
    count_before(f, s, samples, (par_range){0, first}, false, own);
    count_before(f, s, samples, (par_range){end, total - end}, true, own);
    par_catch_up(f);
    par_try(f, par_wait(&f->call));

    memcpy(sums, words_of(own), (size_t)total * sizeof *sums);
    par_sum_over_ranks(f, sums, 2 * total);
    for (int64_t k = 0; k < total; k++)
        narrow(&s->windows[boundaries[k]], (mark){words_of(own)[k], sums[k]}, k >= first && k < end);
    par_release_since(f, start);
}

static bool any_is_open(const splitting *s) {
    for (int b = 0; b < s->boundaries; b++)
        if (is_open(&s->windows[b])) return true;
    return false;
}

const int64_t *par_split_sorted(par_frame *f, par_expr *keys, par_expr *order) {
    const par_ranks *r = f->ranks;
    const int size = r->network.size;
    splitting s = {keys, order, par_own_part(r).count, size - 1,
                   par_new(f, (size_t)size * sizeof(window), alignof(window))};
    for (int b = 0; b < s.boundaries; b++)
        s.windows[b] = (window){par_part_of_rank(r, b + 1).first, {0, 0}, {s.n, par_all_parts(r)}};
    for (int round = 0; round < MOST_ROUNDS && any_is_open(&s); round++) play_round(f, &s, round);

    int64_t *cuts = par_new(f, ((size_t)size + 1) * sizeof *cuts, alignof(int64_t));
    cuts[0] = 0, cuts[size] = s.n;
    bool crossed = any_is_open(&s);
    for (int b = 0; b < s.boundaries; b++) {
        const window *w = &s.windows[b];
        cuts[b + 1] = w->low.all == w->goal ? w->low.own : w->high.own;
        crossed |= cuts[b + 1] < cuts[b];
    }
    /* An inconsistent comparator must still leave a permutation, so each rank then keeps what it has. */
    if (par_largest_of_ranks(f, PAR_TOPIC("the arguments", 6), crossed))
        for (int k = 0; k < size; k++) cuts[k] = k <= r->network.rank ? 0 : s.n;
    return cuts;
}
