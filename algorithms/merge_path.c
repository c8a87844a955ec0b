#include "algorithms/merge_path.h"

#include "dispatch/staging/portions.h"

/* How many elements of each side lie before a cut. */
typedef struct {
    int64_t at[2];
} cut;

static par_bisection *new_searches(par_frame *f, int64_t count) {
    return par_new(f, (size_t)count * sizeof(par_bisection), alignof(par_bisection));
}

/* Cut k comes after (k + 1) * stride elements of the stable merge. */
static void cut_diagonals(par_frame *f, const par_expr *order, const par_searched side[2], int64_t stride, cut *cuts,
                          int64_t count) {
    par_bisection *search = new_searches(f, count);
    for (int64_t k = 0; k < count; k++) {
        int64_t before = (k + 1) * stride;
        search[k] = (par_bisection){par_max64(before - side[1].length, 0), par_min64(before, side[0].length),
                                    before - 1, .ties_precede = true, .crosswise = true};
    }
    par_bisect(f, order, side[0], side[1], search, count);
    for (int64_t k = 0; k < count; k++) cuts[k] = (cut){{search[k].low, (k + 1) * stride - search[k].low}};
}

/* A cut can part a pair only among the keys that tie with the second side's next. It moves so that as many of those lie
 * before it on each side, as far as each has them. An odd one out falls behind it. */
static void keep_pairs_together(par_frame *f, const par_expr *order, const par_searched side[2], cut *cuts,
                                int64_t count) {
    par_bisection *ties[2]; /* where they start and end, for each cut */
    for (int s = 0; s < 2; s++) {
        ties[s] = new_searches(f, 2 * count);
        for (int64_t k = 0; k < count; k++) {
            int64_t at = cuts[k].at[s], next = cuts[k].at[1];
            bool has_next = next < side[1].length;
            ties[s][2 * k] = (par_bisection){has_next ? 0 : at, at, next, .ties_precede = false};
            ties[s][2 * k + 1] = (par_bisection){at, has_next ? side[s].length : at, next, .ties_precede = true};
        }
        par_bisect(f, order, side[s], side[1], ties[s], 2 * count);
    }
    for (int64_t k = 0; k < count; k++) {
        int64_t before = 0, all[2];
        for (int s = 0; s < 2; s++) {
            before += cuts[k].at[s] - ties[s][2 * k].low;
            all[s] = ties[s][2 * k + 1].low - ties[s][2 * k].low;
        }
        int64_t each = par_max64(before / 2, before - par_min64(all[0], all[1]));
        for (int s = 0; s < 2; s++) cuts[k].at[s] = ties[s][2 * k].low + par_min64(each, all[s]);
    }
}

void par_cut_merge(par_frame *f, const par_expr *order, const par_searched side[2], int64_t size, bool keep_pairs,
                   par_route *route[2]) {
    int64_t stride = size - keep_pairs, portions = par_ceil_div(side[0].length + side[1].length, stride);
    cut *cuts = par_new(f, (size_t)portions * sizeof *cuts, alignof(cut)), last = {{0, 0}};
    cut_diagonals(f, order, side, stride, cuts, portions - 1);
    if (keep_pairs) keep_pairs_together(f, order, side, cuts, portions - 1);
    cuts[portions - 1] = (cut){{side[0].length, side[1].length}};

    for (int s = 0; s < 2; s++) route[s] = par_new_route(f, side[s].length, portions, 1);
    for (int64_t k = 0; k < portions; k++) {
        /* Only unsorted keys could send a cut back on one side. */
        int64_t before = cuts[k].at[0] + cuts[k].at[1];
        int64_t first_side = par_min64(par_max64(cuts[k].at[0], last.at[0]), before - last.at[1]);
        const cut next = {{first_side, before - first_side}};
        for (int s = 0; s < 2; s++) route[s]->piece[k] = (par_range){last.at[s], next.at[s] - last.at[s]};
        last = next;
    }
}
