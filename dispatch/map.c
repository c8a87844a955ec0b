/* The map primitive, and the copies and assignments that are made of it. */
#include "core/tuning.h"
#include "dispatch/fastest/relay.h"
#include "dispatch/prepare.h"
#include "dispatch/primitive.h"
#include "dispatch/ranks/halo.h"
#include "dispatch/temporary.h"

void par_store_inner_maps(par_frame *f, par_expr *e, int64_t n) {
    if (e->kind == PAR_AROUND && par_contains(e->child[0], PAR_AROUND))
        e->child[0] = par_stored_beside(f, e->child[0], n);
    for (int k = 0; k < e->children; k++) par_store_inner_maps(f, e->child[k], n);
}

static par_step *prepare_staged_map(par_frame *f, par_map_job *job) {
    par_staging *s = par_stage_job(f, &job->range);
    par_stage_stores(s, job->stores, PAR_IN_STEP);
    par_plan_staging(s);
    return par_staged_step(s, PAR_PREPARE(f, map, job));
}

static bool moves_bytes_unchanged(par_stores stores) {
    const par_store *store = stores.store;
    return stores.count == 1 && store->out && store->out->kind == PAR_ARRAY && store->value->kind == PAR_ARRAY;
}

/* A map that can be aimed at any part of a range of up to `count` elements. A copy needs no compiler this way. */
typedef struct {
    par_step *step;
    par_map_job *job; /* or NULL, for a copy */
    par_copier copier;
    par_store store;
} movable_map;

static movable_map prepare_movable(par_frame *f, par_store store, par_range largest) {
    movable_map m = {.store = store};
    par_stores stores = PAR_STORES(f, store);
    if (moves_bytes_unchanged(stores)) {
        m.copier = par_any_copier(f, store.out, store.value, largest.count);
    } else {
        m.job = PAR_NEW(f, (par_map_job){largest, stores, false});
        m.step = prepare_staged_map(f, m.job);
    }
    return m;
}

static par_status run_on(par_call *call, const movable_map *m, par_range part) {
    if (!m->job)
        return par_copy(call, &m->copier, par_advance(m->store.out->layout, part.first),
                        par_advance(m->store.value->layout, part.first), part.count);
    m->job->range = part;
    return m->step->run(call, m->step);
}

static par_step *prepare_map(par_frame *f, par_range range, par_stores stores) {
    par_map_job *job = PAR_NEW(f, (par_map_job){range, stores, false});
    bool all_on_host = par_all_on_host(f);
    if (f->facts.relays && par_can_relay_map(f, job)) return par_prepare_map_relay(f, job);
    if (all_on_host) return PAR_PREPARE(f, map, job);
    if (!moves_bytes_unchanged(stores)) return prepare_staged_map(f, job);
    par_expr *to = par_slice(f, stores.store->out, range.first), *from = par_slice(f, stores.store->value, range.first);
    return par_any_copier(f, to, from, range.count).step;
}

void par_add_map(par_frame *f, par_range range, par_stores stores) {
    if (!range.count || (f->ranks && par_add_map_by_pieces(f, stores))) return;
    par_checkpoint start = par_here(f);
    if (f->facts.nests_arounds)
        for (int k = 0; k < stores.count; k++) par_store_inner_maps(f, stores.store[k].value, range.count);
    bool writes = par_writes_callers(f, stores);
    par_add_step(f, prepare_map(f, range, stores), writes);
    par_release_since(f, start);
}

void par_assign(par_frame *f, par_expr *out, par_expr *value, int64_t n) {
    if (!n) return;
    par_add_map(f, (par_range){0, n},
                PAR_STORES(f, {out, out ? par_convert(f, value, out->type, "the output") : value}));
}

typedef struct {
    par_step step;
    par_range range;
    int64_t piece;
    bool backwards;
    par_expr *buffer;
    par_layout start; /* of the buffer */
    movable_map fill, empty;
} piecewise;

static par_status run_pieces(par_call *call, par_step *step) {
    const piecewise *p = (piecewise *)step;
    for (int64_t done = 0; done < p->range.count; done += p->piece) {
        int64_t count = par_min64(p->piece, p->range.count - done);
        par_range part = {p->range.first + (p->backwards ? p->range.count - done - count : done), count};
        p->buffer->layout = par_advance(p->start, -part.first);
        PAR_OR_RETURN(run_on(call, &p->fill, part));
        PAR_OR_RETURN(run_on(call, &p->empty, part));
    }
    return PAR_OK;
}

void par_assign_by_pieces(par_frame *f, par_expr *out, par_expr *value, par_range range, bool backwards) {
    if (!range.count) return;
    par_checkpoint start = par_here(f);
    int64_t piece = par_min64(par_ceil_div(PAR_PIECE_BYTES, out->type.size), par_room_for(f, out->type.size, 4));
    piece = par_min64(piece, range.count);
    par_expr *buffer = par_temporary(f, out->type, piece);
    piecewise *p = PAR_NEW(f, (piecewise){{run_pieces}, range, piece, backwards, buffer, .start = buffer->layout});
    par_range last = {range.first + range.count - piece, piece};
    par_checkpoint with_buffer = par_here(f);
    p->fill = prepare_movable(f, (par_store){buffer, value}, last);
    par_release_since(f, with_buffer);
    p->empty = prepare_movable(f, (par_store){out, buffer}, last);
    par_add_step(f, &p->step, true);
    par_release_since(f, start);
}

typedef struct {
    par_step step;
    par_copier copier;
    par_layout to, from;
    int64_t n;
    const int64_t *kept;
    bool rest;
} counted_copy;

static par_status run_counted_copy(par_call *call, par_step *step) {
    const counted_copy *c = (counted_copy *)step;
    par_range range = c->rest ? (par_range){*c->kept, c->n - *c->kept} : (par_range){0, *c->kept};
    return par_copy(call, &c->copier, par_advance(c->to, range.first), c->from, range.count);
}

void par_add_counted_copy(par_frame *f, par_expr *to, par_expr *from, int64_t n, const int64_t *kept, bool rest) {
    for (int k = 0; k < to->children; k++) par_add_counted_copy(f, to->child[k], from->child[k], n, kept, rest);
    if (!n || to->kind == PAR_ZIP) return;
    par_checkpoint start = par_here(f);
    counted_copy copy = {{run_counted_copy}, par_any_copier(f, to, from, n), to->layout, from->layout, n, kept, rest};
    par_add_step(f, &PAR_NEW(f, copy)->step, par_is_callers(to));
    par_release_since(f, start);
}
