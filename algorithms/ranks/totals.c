/* Scatters. Each rank fills totals of its own, which are joined up a binary tree of ranks and then passed down it. */
#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "algorithms/scatter_reduce.h"
#include "dispatch/range_check.h"
#include "dispatch/ranks/transfer.h"

/* `filled` says which slots hold a total. It is NULL if all do. */
typedef struct {
    par_expr *totals, *filled;
} tally;

static tally tally_like(par_frame *f, tally t, int64_t slots) {
    return (tally){par_temporary(f, t.totals->type, slots), t.filled ? par_temporary(f, t.filled->type, slots) : NULL};
}

/* Passes tallies along the edges of one level of the tree. Returns whether this rank has got one. */
static bool pass(par_frame *f, int64_t distance, bool upwards, tally from, tally to, int64_t slots) {
    const par_network *net = &f->ranks->network;
    par_exchange *x = par_begin_exchange(
        f, PAR_TOPIC("the output's type or count", par_type_term(from.totals->type), slots, distance, !from.filled));
    int peer = net->rank ^ (int)distance;
    bool has_edge = net->rank % distance == 0 && peer < net->size, gets = (net->rank < peer) == upwards;
    tally own = gets ? to : from;
    if (has_edge) (gets ? par_receive : par_send)(x, peer, own.totals, (par_range){0, slots});
    if (has_edge && own.filled) (gets ? par_receive : par_send)(x, peer, own.filled, (par_range){0, slots});
    par_add_exchange(x);
    return has_edge && gets;
}

static void absorb(par_frame *f, tally t, tally other, int64_t slots, par_expr *op) {
    par_expr *joined = par_with_operands(f, op, t.totals, other.totals);
    if (t.filled) joined = par_choose(f, other.filled, par_choose(f, t.filled, joined, other.totals), t.totals);
    par_assign(f, t.totals, joined, slots);
    if (t.filled) par_assign(f, t.filled, par_arithmetic(f, PAR_OP_BIT_OR_, t.filled, other.filled), slots);
}

/* The local work may have run steps on some ranks and not on others, so all catch up before the first transfer. */
static void join(par_frame *f, tally t, int64_t slots, par_expr *op) {
    par_catch_up(f);
    par_checkpoint start = par_here(f);
    tally other = tally_like(f, t, slots), whole = {t.totals, NULL};
    int64_t distance = 1;
    for (; distance < f->ranks->network.size; distance *= 2)
        if (pass(f, distance, true, t, other, slots)) absorb(f, t, other, slots, op);
    while (distance /= 2) pass(f, distance, false, whole, whole, slots);
    par_release_since(f, start);
}

void par_join_totals(par_frame *f, par_expr *totals, int64_t slots, par_expr *op) {
    join(f, (tally){totals, NULL}, slots, op);
}

/* Without an identity, a slot's total starts as its first element. That element then goes to a spare slot. */
static void start_from_elements(par_frame *f, par_scattering *s, par_expr *filled) {
    par_type type = par_number(PAR_I64);
    par_expr *nobody = par_identity_of(f, PAR_OP_MIN_, type), *first = par_stored(f, nobody, s->slots);
    par_expr *slot = par_watched(f, s->indices, s->slots), *least = par_combiner(f, &PAR_ARG_(par_min), type);
    par_scatter_reduce(f, (par_scattering){s->n, s->slots, s->indices, par_position(f), first, least, PAR_OP_MIN_});
    par_assign(f, filled, par_comparison(f, PAR_BELOW, first, nobody), s->slots);

    par_expr *is_first = par_comparison(f, PAR_EQUAL, par_at(f, first, s->slots, slot), par_position(f));
    par_expr *start = par_choose(f, is_first, slot, par_integer(f, PAR_I64, -1));
    par_assign(f, par_at(f, s->out, s->slots, start), s->value, s->n);
    par_assign(f, par_slice(f, s->out, s->slots), s->value, 1);
    s->indices = par_choose(f, is_first, par_integer(f, PAR_I64, s->slots), slot);
    s->slots++;
}

void par_scatter_on_ranks(par_frame *f, par_scattering s) {
    par_expr *out = s.out, *identity = par_identity_of(f, s.builtin, s.op->type);
    const int64_t slots = s.slots;
    const bool counts_out = f->ranks->network.rank == 0;
    tally t = {s.out = par_temporary(f, s.op->type, slots + 1), NULL};
    par_assign(f, t.totals, counts_out || !identity ? out : identity, slots);
    if (!identity) t.filled = par_stored(f, par_integer(f, PAR_BOOL, counts_out), slots);
    if (s.n && t.filled && !counts_out) start_from_elements(f, &s, t.filled);
    if (s.n) par_scatter_reduce(f, s);
    join(f, t, slots, s.op);
    par_assign(f, out, t.totals, slots);
}
