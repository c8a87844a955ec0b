/* Reductions and scans. Each rank reduces some stretches of its part, and all ranks get all of those totals. */
#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "dispatch/ranks/halo.h"
#include "dispatch/ranks/transfer.h"

enum { LEVELS = 63, MOST_STRETCHES = PAR_MOST_PIECES * 2 * LEVELS };

typedef struct {
    par_range range; /* in the whole range */
    int piece;
} stretch;

/* Whether the grouping is that of a floating-point sum. An operator on parts may be one. */
static bool follows_the_tree(const par_expr *op) {
    return op->kind == PAR_LET || (op->kind == PAR_OPERATOR && op->op == PAR_OP_PLUS_ && par_is_float(op->type));
}

/* The widest whole subtree that starts a range. */
static int64_t subtree_at(par_range range) {
    int64_t fitting = par_floor_power(range.count);
    return range.first ? par_min64(fitting, range.first & -range.first) : fitting;
}

/* A rank's stretches, in order: its pieces or, for the tree, their subtrees. Returns how many there are. */
static int stretches_of(const par_ranks *r, int rank, bool tree, stretch stretches[MOST_STRETCHES]) {
    par_piece pieces[PAR_MOST_PIECES];
    int count = 0;
    for (int p = 0, end = par_pieces_of(r, rank, pieces); p < end; p++) {
        par_range rest = {par_part_of_rank(r, rank).first + pieces[p].range.first, pieces[p].range.count};
        while (rest.count) {
            int64_t width = tree ? subtree_at(rest) : rest.count;
            stretches[count++] = (stretch){{rest.first, width}, p};
            rest = (par_range){rest.first + width, rest.count - width};
        }
    }
    return count;
}

/* A host temporary with the totals of all ranks' stretches. */
static par_expr *totals_of_stretches(par_frame *f, par_reduce_job job, bool tree, int64_t *count) {
    const par_ranks *r = f->ranks;
    stretch stretches[MOST_STRETCHES];
    int64_t *starts = par_new(f, ((size_t)r->network.size + 1) * sizeof *starts, alignof(int64_t));
    starts[0] = 0;
    for (int k = 0; k < r->network.size; k++) starts[k + 1] = starts[k] + stretches_of(r, k, tree, stretches);
    *count = starts[r->network.size];

    par_piece pieces[PAR_MOST_PIECES];
    par_pieces_of(r, r->network.rank, pieces);
    int own = stretches_of(r, r->network.rank, tree, stretches);
    par_expr *totals = par_temporary(f, job.op->type, own);
    for (int k = 0; k < own; k++) {
        par_piece piece = pieces[stretches[k].piece];
        par_reduce_job part = {stretches[k].range, par_on_piece(f, job.value, piece), .op = job.op};
        part.range.first -= par_own_part(r).first + par_origin_of(piece);
        if (!par_contains(part.value, PAR_AROUND))
            part.value = par_slice(f, part.value, part.range.first), part.range.first = 0;
        par_add_reduce(f, part, par_slice(f, totals, k));
    }
    return par_all_gathered(f, totals, starts);
}

/* Climbs the rest of the tree, and leaves the sum in the first of the totals. Those that still lack their partner are
 * kept at the front, and merge as the bits of a counter carry. */
typedef struct {
    par_step step;
    const par_ranks *ranks;
    par_expr *totals;
    par_reduce_job pair;
    par_step *join;
} climb;

static par_status join_last_two(par_call *call, climb *c, int64_t *depth) {
    --*depth;
    c->pair.result = c->pair.value->layout.base = par_address_of(&c->totals->layout, *depth - 1);
    return c->join->run(call, c->join);
}

static par_status run_climb(par_call *call, par_step *step) {
    climb *c = (climb *)step;
    const par_layout *totals = &c->totals->layout;
    int64_t depth = 0, next = 0;
    for (int rank = 0; rank < c->ranks->network.size; rank++) {
        stretch stretches[MOST_STRETCHES];
        for (int k = 0, count = stretches_of(c->ranks, rank, true, stretches); k < count; k++) {
            memmove(par_address_of(totals, depth++), par_address_of(totals, next++), c->totals->type.size);
            for (int64_t bit = stretches[k].range.count; stretches[k].range.first & bit; bit *= 2)
                PAR_OR_RETURN(join_last_two(call, c, &depth));
        }
    }
    while (depth > 1) PAR_OR_RETURN(join_last_two(call, c, &depth));
    return PAR_OK;
}

/* The operator is built in, so the host can run it whatever the backend is. */
static void add_climb(par_frame *f, par_expr *totals, par_expr *op) {
    climb *c = PAR_NEW(f, (climb){{run_climb}, f->ranks, totals, .pair = {{0, 2}, par_clone(f, totals), .op = op}});
    c->pair.result = totals->layout.base;
    par_try(f, par_serial_backend.reduce(&f->call, &c->pair, &c->join));
    par_add_step(f, &c->step, false);
}

void par_reduce_on_ranks(par_frame *f, par_reduce_job job, par_expr *result) {
    par_backend_of(f);
    bool tree = follows_the_tree(job.op);
    job.value = totals_of_stretches(f, job, tree, &job.range.count);
    if (tree && job.range.count > 1) {
        add_climb(f, job.value, job.op);
        job.range.count = 1;
    }
    par_add_reduce(f, job, result);
}

par_scan_job par_scan_on_ranks(par_frame *f, par_scan_job job) {
    const par_ranks *r = f->ranks;
    par_checkpoint start = par_here(f);
    const int64_t *starts = par_shares_of_at_most(f, 1);
    int64_t lower = starts[r->network.rank];
    par_expr *total = par_temporary(f, job.op->type, 1);
    if (job.range.count && lower + 1 < starts[r->network.size]) /* nobody reads the last part's */
        par_add_reduce(f, (par_reduce_job){job.range, job.value, .op = job.op}, total);
    par_expr *totals = par_all_gathered(f, total, starts);
    if (job.range.count && lower) {
        par_add_reduce(f, (par_reduce_job){{0, lower}, totals, job.op, .init = job.init}, total);
        job.init = par_element_of(f, total, 0);
    }
    par_catch_up(f);
    par_release_since(f, start);
    return job;
}
