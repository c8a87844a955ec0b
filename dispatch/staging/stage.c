#include "dispatch/staging/stage.h"

#include "dispatch/arguments/footprint.h"
#include "dispatch/temporary.h"

#include <string.h>

enum { ALIGNMENT = 256 };

/* ---- Finding what must be staged ---- */

par_staging *par_begin_staging(par_frame *f, bool on_gpu, par_range *range) {
    par_staging *s = par_new(f, sizeof *s, alignof(par_staging));
    *s =
        (par_staging){.f = f, on_gpu, range, .reach.length = range->first + range->count, .whole = *range, .chunks = 1};
    return s;
}

static bool can_share(const par_leaf *leaf, const par_expr *e, const par_reach *reach) {
    const par_reach *own = &leaf->reach;
    return !par_is_compacted(leaf->writing) && leaf->home->kind == e->kind &&
           par_same_type(leaf->home->type, e->type) && !memcmp(&leaf->home->layout, &e->layout, sizeof e->layout) &&
           own->length == reach->length && own->slab == reach->slab && own->own_slab == reach->own_slab &&
           own->wraps == reach->wraps && own->whole == reach->whole && own->route == reach->route &&
           (e->kind != PAR_TABLE || leaf->home->writable == e->writable);
}

/* A compacted output is noted even within reach, since no chunk knows where its own part begins. */
static par_expr *stage_leaf(par_staging *s, par_expr *e, par_reach reach, bool read, par_writing writing) {
    if (!reach.length || (par_reaches(s->on_gpu, e->place) && !par_is_compacted(writing))) return e;
    par_leaf *leaf = par_is_compacted(writing) ? NULL : s->leaves;
    while (leaf && !can_share(leaf, e, &reach)) leaf = leaf->next;
    if (!leaf) s->leaves = leaf = PAR_NEW(s->f, (par_leaf){s->leaves, e, par_clone(s->f, e), .reach = reach});
    leaf->reach.before = par_max64(leaf->reach.before, reach.before);
    leaf->reach.after = par_max64(leaf->reach.after, reach.after);
    leaf->read |= read;
    if (writing) leaf->writing = writing;
    return leaf->node;
}

static par_reach all_of(const par_expr *e) { return (par_reach){.length = e->length, .whole = true}; }

static par_reach reach_around(const par_window *w) {
    int axis = par_slab_axis(w);
    int64_t own[3], slab = 1, own_slab = 1;
    for (int k = 0; k < 3; k++) own[k] = w->extent[k] + (w->edge == PAR_EDGE_NONE ? 2 * w->radius[k] : 0);
    for (int k = 0; k < axis; k++) slab *= w->extent[k], own_slab *= own[k];
    int64_t length = own_slab * own[axis], halo = own_slab * w->radius[axis];
    if (w->edge == PAR_EDGE_NONE) return (par_reach){length, 0, 2 * halo, slab, own_slab, .wraps = false};
    halo = par_min64(halo, length);
    return (par_reach){length, halo, halo, slab, slab, .wraps = w->edge == PAR_EDGE_WRAP};
}

/* With `updated`, e is read and written; of a PAR_AT, its array is. */
static par_expr *stage_tree(par_staging *s, par_expr *e, par_reach reach, bool updated) {
    if (e->kind == PAR_ARRAY) return stage_leaf(s, e, reach, true, updated ? PAR_IN_STEP : PAR_NOT_WRITTEN);
    if (e->kind == PAR_TABLE) return stage_leaf(s, e, all_of(e), true, e->writable ? PAR_IN_STEP : PAR_NOT_WRITTEN);
    if (e->kind == PAR_ADDRESS) updated = e->writable;
    if (e->kind == PAR_PREVIOUS) reach.before++;
    if (e->kind == PAR_AROUND) {
        reach = reach_around(e->window);
        s->unit = par_max64(s->unit, reach.slab);
    }

    par_expr *staged = e;
    for (int k = 0; k < e->children; k++) {
        par_expr *child = stage_tree(s, e->child[k], k < par_first_walking_child(e) ? all_of(e) : reach,
                                     updated && k < par_output_children(e));
        if (child == e->child[k]) continue;
        if (staged == e) staged = par_clone(s->f, e);
        staged->child[k] = child;
    }
    return staged;
}

/* A call that has no lane on a GPU has met only host memory, so it stages nothing. */
static bool has_lane(const par_staging *s) { return s->f->call.lane; }

void par_stage_input(par_staging *s, par_expr **e) {
    if (*e && has_lane(s)) *e = stage_tree(s, *e, s->reach, false);
}

void par_stage_output(par_staging *s, par_expr **e, par_writing writing) {
    if (!*e || !has_lane(s)) return;
    if ((*e)->kind == PAR_ARRAY) {
        *e = stage_leaf(s, *e, s->reach, false, writing);
    } else if ((*e)->kind == PAR_AT) {
        *e = stage_tree(s, *e, s->reach, true);
    } else {
        *e = par_clone(s->f, *e);
        for (int k = 0; k < par_output_children(*e); k++) par_stage_output(s, &(*e)->child[k], writing);
    }
}

void par_stage_stores(par_staging *s, par_stores stores, par_writing writing) {
    for (par_store *store = stores.store; store < stores.store + stores.count; store++) {
        par_stage_input(s, &store->value);
        par_stage_output(s, &store->out, writing);
    }
}

/* ---- Copies of whole arrays ---- */

static par_place own_place(const par_staging *s) { return s->on_gpu ? PAR_DEVICE : PAR_HOST; }

static par_span span_of(const par_leaf *leaf) { return par_span_of(leaf->home, (par_range){0, leaf->reach.length}); }

/* The copies of all leaves run one after another, so they share their scratch. */
static par_copier whole_copier(par_frame *f, const par_expr *to, const par_expr *from, int64_t count) {
    par_checkpoint start = par_here(f);
    par_copier copier = par_any_copier(f, to, from, count);
    par_release_since(f, start);
    return copier;
}

static void settle_on_copy(par_staging *s, par_leaf *leaf, par_layout layout) {
    leaf->settled = leaf->copied = true;
    leaf->node->layout = layout;
    leaf->node->place = own_place(s);
}

/* A table and the arrays that overlap it must stay one memory if any of them is written. Marks them as settled,
 * and returns their bytes. */
static par_span gather_aliases(par_staging *s, par_leaf *table) {
    par_span span = span_of(table);
    bool written = table->writing;
    table->settled = true;
    for (par_leaf *leaf = s->leaves; leaf;) {
        bool joins = !leaf->settled && !par_is_compacted(leaf->writing) && (written || leaf->writing) &&
                     par_spans_meet(span, span_of(leaf));
        if (!joins) {
            leaf = leaf->next;
            continue;
        }
        par_span more = span_of(leaf);
        span = (par_span){more.start < span.start ? more.start : span.start, more.end > span.end ? more.end : span.end};
        written = leaf->settled = true;
        leaf = s->leaves;
    }
    return span;
}

/* The table's leaf copies in the bytes of all its aliases. Each leaf copies its own elements out. */
static void place_table(par_staging *s, par_leaf *table) {
    par_span span = gather_aliases(s, table);
    int64_t bytes = (int64_t)(span.end - span.start);
    size_t lead = span.start % ALIGNMENT;
    char *copy = (char *)par_take(s->f, own_place(s), bytes + (int64_t)lead, 1) + lead;
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (!leaf->settled || leaf->copied) continue;
        par_layout layout = leaf->home->layout;
        layout.base = copy + ((uintptr_t)layout.base - span.start);
        settle_on_copy(s, leaf, layout);
    }
    par_type byte = par_number(PAR_U8);
    table->copy = par_array(s->f, byte, par_dense_layout(copy, byte), own_place(s));
    table->source = par_array(s->f, byte, par_dense_layout((char *)span.start, byte), table->home->place);
    table->copy->length = bytes;
}

static void place_whole(par_staging *s, par_leaf *leaf) {
    par_type type = leaf->home->type;
    settle_on_copy(s, leaf, par_dense_layout(par_take(s->f, own_place(s), leaf->reach.length, type.size), type));
    leaf->node->length = leaf->reach.length;
    if (leaf->read) leaf->source = leaf->home, leaf->copy = leaf->node;
}

/* This comes after all the copies have their places, since their own scratch must be none of those. */
static void prepare_whole_copies(par_staging *s) {
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (leaf->source) leaf->in = whole_copier(s->f, leaf->copy, leaf->source, leaf->copy->length);
        if (leaf->copied && leaf->writing) leaf->out = whole_copier(s->f, leaf->home, leaf->node, leaf->reach.length);
    }
}

/* A row or column that is repeated over a matrix is far smaller than the elements that it stands for. */
static bool is_much_repeated(const par_staging *s, const par_leaf *leaf) {
    if (!leaf->home->layout.width || leaf->writing) return false;
    par_span span = span_of(leaf);
    int64_t bytes = (int64_t)(span.end - span.start);
    return 2 * bytes <= leaf->reach.length * leaf->home->type.size && bytes <= par_room_for(s->f, 1, 16);
}

bool par_plan_staging(par_staging *s) {
    s->chunk_size = s->one_unit_each ? s->unit : s->whole.count;
    s->staged = s->one_unit_each;
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (par_reaches(s->on_gpu, leaf->home->place)) continue;
        s->staged = true;
        if (!leaf->settled && (leaf->home->kind == PAR_TABLE || is_much_repeated(s, leaf))) place_table(s, leaf);
    }
    if (!s->staged) return false;
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (leaf->settled || par_reaches(s->on_gpu, leaf->home->place)) continue;
        if (leaf->reach.whole)
            place_whole(s, leaf);
        else
            s->streams = true;
    }
    s->f->staged = true;
    s->tallies = par_take(s->f, PAR_PINNED, PAR_SLOTS, sizeof *s->tallies);
    prepare_whole_copies(s);
    if (s->streams) par_plan_streams(s);
    *s->range = par_chunk(s, 0);
    return true;
}

/* ---- Running ---- */

static par_status copy_in(par_call *call, const par_staging *s) {
    for (const par_leaf *leaf = s->leaves; leaf; leaf = leaf->next)
        if (leaf->source) PAR_OR_RETURN(leaf->in.step->run(call, leaf->in.step));
    return PAR_OK;
}

static par_status copy_out(par_call *call, const par_staging *s) {
    for (const par_leaf *leaf = s->leaves; leaf; leaf = leaf->next)
        if (leaf->copied && leaf->writing)
            PAR_OR_RETURN(par_copy(call, &leaf->out, leaf->home->layout, leaf->node->layout,
                                   leaf->writing == PAR_KEPT ? s->total : leaf->reach.length));
    return PAR_OK;
}

static par_status run_chunks(par_call *call, par_staging *s) {
    /* The other two streams, and the host, must come after whatever last used the scratch and the arrays. */
    PAR_OR_RETURN(par_wait(call));
    memset(s->tallies, 0, PAR_SLOTS * sizeof *s->tallies);
    while (s->issued < s->chunks) {
        if (s->streams) PAR_OR_RETURN(par_advance_streams(call, s));
        *s->range = par_chunk(s, s->issued++);
        if (s->aim) s->aim(s, s->context);
        PAR_OR_RETURN(s->body->run(call, s->body));
    }
    if (s->finale) PAR_OR_RETURN(s->finale->run(call, s->finale));
    if (s->streams) PAR_OR_RETURN(par_advance_streams(call, s));
    PAR_OR_RETURN(par_wait(call));
    if (!s->streams) s->total = s->tallies[0];
    return PAR_OK;
}

static par_status run_staged(par_call *call, par_step *step) {
    par_staging *s = (par_staging *)step;
    s->whole = *s->range;
    s->chunks = par_ceil_div(s->whole.count, s->chunk_size);
    s->issued = s->computed = s->delivered = s->total = 0;
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) leaf->filled = 0;

    PAR_OR_RETURN(copy_in(call, s));
    PAR_OR_RETURN(run_chunks(call, s));
    *s->range = s->whole;
    return copy_out(call, s);
}

par_step *par_staged_step(par_staging *s, par_step *body) {
    if (!s->staged) return body;
    *s->range = s->whole;
    s->body = body;
    s->step.run = run_staged;
    return &s->step;
}
