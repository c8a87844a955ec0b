/* Searches, and whatever looks at the element before a part. */
#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "algorithms/sort.h"
#include "dispatch/range_check.h"
#include "dispatch/ranks/transfer.h"

static int64_t extreme_now(par_frame *f, par_extreme_job job) {
    int64_t index;
    par_add_extreme(f, job, par_local_result(f, &index));
    par_catch_up(f);
    par_try(f, par_wait(&f->call));
    return index;
}

int64_t par_extreme_on_ranks(par_frame *f, par_extreme_job job) {
    const par_network *net = &f->ranks->network;
    par_backend_of(f);
    const int64_t *starts = par_shares_of_at_most(f, 1), own = extreme_now(f, job);
    job.value = par_all_gathered(f, par_slice(f, job.value, own), starts);
    job.range.count = starts[net->size];
    int64_t winner = extreme_now(f, job);
    bool has_won = winner >= starts[net->rank] && winner < starts[net->rank + 1];
    return par_largest_of_ranks(f, PAR_TOPIC("the arguments", 4), has_won ? par_own_part(f->ranks).first + own : 0);
}

par_leaders par_top_k_on_ranks(par_frame *f, par_expr *x, int64_t k, par_expr *order) {
    par_range part = par_own_part(f->ranks);
    par_backend_of(f);
    par_leaders own = {x, par_position(f), 0};
    if (part.count) own = par_top_k(f, x, part.count, par_min64(k, part.count), order);
    par_expr *positions =
        par_arithmetic(f, PAR_OP_PLUS_, par_cast(f, own.positions, PAR_I64), par_integer(f, PAR_I64, part.first));

    const int64_t *starts = par_shares_of_at_most(f, k);
    par_leaders all = {.count = starts[f->ranks->network.size]};
    all.values = par_all_gathered(f, own.values, starts);
    all.positions = par_all_gathered(f, positions, starts);
    par_largest_of_ranks(f, PAR_TOPIC("k", k), 0);
    par_sort_array(f, (par_sort_job){all.count, .order = order, .stable = true}, all.values, all.positions);
    par_catch_up(f);
    return all;
}

/* ---- The element before a part ---- */

static par_expr *find_previous(const par_expr *e) {
    if (e->kind == PAR_PREVIOUS) return e->child[0];
    par_expr *x = NULL;
    for (int k = 0; k < e->children && !x; k++) x = find_previous(e->child[k]);
    return x;
}

static par_expr *with_previous(par_frame *f, const par_expr *e, par_expr *previous) {
    if (e->kind == PAR_PREVIOUS) return previous;
    par_expr *copy = par_clone(f, e);
    for (int k = 0; k < e->children; k++)
        if (find_previous(e->child[k])) copy->child[k] = with_previous(f, e->child[k], previous);
    return copy;
}

par_expr *par_across_ranks(par_frame *f, const par_expr *e) {
    par_range part = par_own_part(f->ranks);
    par_backend_of(f);
    par_checkpoint start = par_here(f);
    const int64_t *starts = par_shares_of_at_most(f, 1);
    par_expr *lasts = par_all_gathered(f, par_slice(f, find_previous(e), par_max64(part.count - 1, 0)), starts);
    par_catch_up(f);
    par_expr *previous = part.first && part.count ? par_element_of(f, lasts, starts[f->ranks->network.rank] - 1) : NULL;
    par_release_since(f, start);
    return previous ? with_previous(f, e, previous) : NULL;
}

par_select_job par_heads_on_ranks(par_frame *f, par_select_job job) {
    par_select_job first = {
        {0, 1}, PAR_STORES(f, {NULL, job.kept.store->value}), .test = par_across_ranks(f, job.test)};
    if (first.test && !par_select_now(f, first)) job.range = (par_range){1, job.range.count - 1};
    return job;
}

/* ---- First matches ---- */

static int64_t within(int64_t i, int64_t n) { return par_max64(par_min64(i, n), 0); }

int64_t par_find_on_ranks(par_frame *f, int64_t first, par_expr *test) {
    const par_range part = par_own_part(f->ranks);
    const int64_t whole = par_all_parts(f->ranks);
    par_backend_of(f);
    int64_t from = within(first - part.first, part.count), own;
    par_expr *across = find_previous(test) ? par_across_ranks(f, test) : NULL;
    if (across && !from && !par_find_now(f, (par_range){from++, 1}, across))
        own = 0;
    else
        own = par_find_now(f, (par_range){from, part.count - from}, test);
    int64_t match =
        -par_largest_of_ranks(f, PAR_TOPIC("the arguments", 5), -(own < part.count ? part.first + own : whole));

    /* A bad index past the answer is no error, on whichever rank the answer lies. */
    int *flag = f->facts.range_flag;
    if (flag && *flag && match < whole) {
        *flag = 0;
        par_add_map(f, (par_range){0, within(match + 1 - part.first, part.count)}, PAR_STORES(f, {NULL, test}));
    }
    par_add_range_check(f);
    return match;
}
