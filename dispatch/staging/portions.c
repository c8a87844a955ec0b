#include "dispatch/staging/portions.h"

#include "core/tuning.h"
#include "dispatch/bundle.h"
#include "dispatch/prepare.h"
#include "dispatch/result.h"
#include "dispatch/temporary.h"

#include <inttypes.h>

/* ---- Sizes ---- */

static int64_t capacity(par_frame *f) { return (int64_t)f->call.device->capacity(&f->call); }

double par_bytes_to_bring(par_frame *f, const par_expr *e, int64_t n) {
    return e ? (double)par_min64(par_staged_bytes(f, e), e->type.size) * (double)n : 0;
}

bool par_needs_portions(par_frame *f, double bytes) {
    if (bytes == 0) return false;
    f->facts.can_shrink = true;
    if (!f->shrunk && bytes > (double)capacity(f)) f->shrunk = 1;
    return f->shrunk;
}

/* The slots and the portions' scratch are one block. Its size is the same throughout a call, so that all can share it.
 * Each lack of memory quarters it. */
static int64_t block_bytes(par_frame *f) {
    int64_t bytes = par_max64(par_min64(capacity(f) / 2, PAR_PORTION_BLOCK_BYTES), capacity(f) / PAR_PORTION_SHARE);
    return bytes >> 2 * (f->shrunk - 1);
}

int64_t par_portion_size(par_frame *f, int64_t fed, int64_t scratch) {
    int64_t bytes = block_bytes(f) - par_min64(block_bytes(f) / 8, PAR_PORTION_FIXED_BYTES);
    return par_max64(bytes / (PAR_SLOTS * fed + scratch + 1), PAR_LEAST_PORTION);
}

/* ---- Routes ---- */

par_route *par_new_route(par_frame *f, int64_t length, int64_t portions, int64_t pieces) {
    par_range *piece = par_new(f, (size_t)(portions * pieces) * sizeof *piece, alignof(par_range));
    return PAR_NEW(f, (par_route){length, portions, pieces, piece});
}

par_route *par_even_route(par_frame *f, int64_t length, int64_t size, int64_t stride) {
    par_route *route = par_new_route(f, length, 1 + par_ceil_div(par_max64(length - size, 0), stride), 1);
    for (int64_t k = 0; k < route->portions; k++)
        route->piece[k] = (par_range){k * stride, par_min64(size, length - k * stride)};
    return route;
}

static par_reach reach_along(const par_route *route) {
    int64_t most = 1;
    for (int64_t k = 0; k < route->portions; k++) most = par_max64(most, par_elements_on(route, k));
    return (par_reach){route->length, .slab = 1, .own_slab = most, .route = route};
}

/* ---- Portions ---- */

struct par_portions {
    par_step step;
    par_staging *staging; /* whose chunks are the portions */
    par_range range;
    par_step **work; /* of each portion */
    bool writes;

    /* While they are prepared. */
    par_frame *f;
    int64_t present;
    par_pending **first_step;
    par_checkpoint start, portion_start;
};

static par_status run_portion(par_call *call, par_step *step) {
    const par_portions *p = (par_portions *)step;
    par_step *work = p->work[p->range.first];
    return work->run(call, work);
}

/* Scratch that only finished steps used may stand in the block's way. */
static void give_up_spare_scratch(par_frame *f) {
    if (f->pending || !f->call.spare) return;
    par_try(f, par_wait(&f->call));
    par_pool_return(f->call.spare);
    f->call.spare = NULL;
}

par_portions *par_begin_portions(par_frame *f, int64_t count) {
    give_up_spare_scratch(f);
    par_portions *p = PAR_NEW(f, (par_portions){{run_portion}, .range = {0, count}, .f = f, .present = -1});
    p->work = par_new(f, (size_t)count * sizeof(par_step *), alignof(par_step *));
    p->start = par_here(f);
    par_staging *s = p->staging = par_stage_job(f, &p->range);
    s->unit = 1;
    s->one_unit_each = s->streams = true;
    s->block_bytes = (size_t)block_bytes(f);
    par_log("%s:%u: %s works in %" PRId64 " portions", f->call.site.file, f->call.site.line, f->call.algorithm, count);
    return p;
}

par_feed par_feed_in(par_portions *p, par_expr *e, const par_route *route) {
    p->staging->reach = reach_along(route);
    par_stage_input(p->staging, &e);
    return (par_feed){e, route};
}

par_feed par_feed_out(par_portions *p, par_expr *out, const par_route *route, par_writing writing) {
    p->writes |= par_is_callers(out);
    p->staging->reach = reach_along(route);
    par_stage_output(p->staging, &out, writing);
    return (par_feed){out, route};
}

par_expr *par_feed_tables(par_portions *p, par_expr *e) {
    p->staging->reach = (par_reach){.length = 1, .whole = true};
    par_stage_input(p->staging, &e);
    return e;
}

bool par_next_portion(par_portions *p) {
    par_frame *f = p->f;
    par_staging *s = p->staging;
    if (p->present < 0) {
        par_plan_staging(s);
        p->first_step = f->last_pending;
        p->portion_start = par_here(f);
    } else {
        p->work[p->present] = par_bundle_steps(f, p->first_step);
        par_release_since(f, p->portion_start);
    }
    if (++p->present < s->chunks) {
        f->call.workspace = s->workspace;
        return true;
    }
    f->call.workspace = (par_workspace){0};
    par_add_step(f, par_staged_step(s, &p->step), p->writes);
    par_release_since(f, p->start);
    return false;
}

/* Whether e is the position plus constants, as slices leave it. Those are added to *sum. */
static bool is_shifted_position(const par_expr *e, uint64_t *sum) {
    if (e->kind != PAR_OPERATOR || e->op != PAR_OP_PLUS_ || e->child[1]->kind != PAR_CONSTANT ||
        !is_shifted_position(e->child[0], sum))
        return e->kind == PAR_INDEX;
    *sum += *(const uint64_t *)e->child[1]->value;
    return true;
}

/* What is not streamed lies whole on the GPU, and is sliced where it is. */
static par_expr *from_element(const par_portions *p, const par_expr *e, int64_t first) {
    par_frame *f = p->f;
    for (const par_leaf *leaf = p->staging->leaves; leaf; leaf = leaf->next) {
        if (leaf->node != e || leaf->settled) continue;
        par_expr *slot = par_array(f, e->type, par_slot_layout(p->staging, leaf, p->present), PAR_DEVICE);
        slot->writable = slot->temporary = true;
        return slot;
    }
    uint64_t shift = (uint64_t)first;
    if (is_shifted_position(e, &shift)) /* one sum, even with 0, gives all portions one kernel */
        return par_arithmetic(f, PAR_OP_PLUS_, par_position(f), par_integer(f, PAR_I64, (int64_t)shift));
    if (!e->children) return par_slice(f, e, first);
    par_expr *copy = par_clone(f, e);
    for (int k = par_first_walking_child(e); k < e->children; k++) copy->child[k] = from_element(p, e->child[k], first);
    return copy;
}

par_expr *par_portion_of(const par_portions *p, par_feed feed) {
    return feed.staged ? from_element(p, feed.staged, par_pieces_on(feed.route, p->present)->first) : NULL;
}

par_expr *par_portion_tally(const par_portions *p) {
    par_expr *tally = par_local_result(p->f, &p->staging->tallies[p->present % PAR_SLOTS]);
    tally->place = PAR_MANAGED; /* it is pinned, but the GPU is to write it in place */
    return tally;
}

const int64_t *par_total_of_tallies(const par_portions *p) { return &p->staging->total; }
