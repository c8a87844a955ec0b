#include "dispatch/staging/stage.h"

#include "core/tuning.h"
#include "dispatch/arguments/overlap.h"

#include <string.h>

enum { ALIGNMENT = 256 };

static bool compacted(par_writing writing) { return writing >= PAR_KEPT; }

static bool can_share(const par_leaf *leaf, const par_expr *e, const par_reach *reach) {
    const par_reach *own = &leaf->reach;
    return !compacted(leaf->writing) && leaf->home.kind == e->kind && par_same_type(leaf->home.type, e->type) &&
           !memcmp(&leaf->home.layout, &e->layout, sizeof e->layout) && own->length == reach->length &&
           own->padded_row == reach->padded_row && own->wraps == reach->wraps && own->whole == reach->whole &&
           (e->kind != PAR_TABLE || leaf->home.writable == e->writable);
}

/* A compacted output is noted even within reach, since no chunk knows where its own part begins. */
static par_expr *stage_leaf(par_staging *s, par_expr *e, par_reach reach, bool read, par_writing writing) {
    if (!reach.length || (par_reaches(s->on_gpu, e->place) && !compacted(writing))) return e;
    par_leaf *leaf = compacted(writing) ? NULL : s->leaves;
    while (leaf && !can_share(leaf, e, &reach)) leaf = leaf->next;
    if (!leaf) {
        leaf = par_new(s->f, sizeof *leaf, alignof(par_leaf));
        *leaf = (par_leaf){s->leaves, *e, par_clone(s->f, e), .reach = reach};
        s->leaves = leaf;
    }
    leaf->reach.before = par_max64(leaf->reach.before, reach.before);
    leaf->reach.after = par_max64(leaf->reach.after, reach.after);
    leaf->read |= read;
    if (writing) leaf->writing = writing;
    return leaf->node;
}

static par_reach all_of(const par_expr *e) { return (par_reach){.length = e->length, .whole = true}; }

/* With `updated`, e is read and written; of a PAR_AT, its array is. */
static par_expr *stage_tree(par_staging *s, par_expr *e, par_reach reach, bool updated) {
    if (e->kind == PAR_ARRAY) return stage_leaf(s, e, reach, true, updated ? PAR_IN_STEP : PAR_NOT_WRITTEN);
    if (e->kind == PAR_TABLE) return stage_leaf(s, e, all_of(e), true, e->writable ? PAR_IN_STEP : PAR_NOT_WRITTEN);
    if (e->kind == PAR_ADDRESS) updated = e->writable;
    if (e->kind == PAR_PREVIOUS) reach.before++;

    par_expr *staged = e;
    for (int k = 0; k < e->children; k++) {
        bool indexed = k == 0 && (e->kind == PAR_AT || e->kind == PAR_SEARCH);
        par_expr *child = stage_tree(s, e->child[k], indexed ? all_of(e) : reach, updated && k == 0);
        if (child == e->child[k]) continue;
        if (staged == e) staged = par_clone(s->f, e);
        staged->child[k] = child;
    }
    return staged;
}

void par_stage_input(par_staging *s, par_expr **e) {
    if (*e) *e = stage_tree(s, *e, s->reach, false);
}

void par_stage_output(par_staging *s, par_expr **e, par_writing writing) {
    if (*e) *e = (*e)->kind == PAR_AT ? stage_tree(s, *e, s->reach, true) : stage_leaf(s, *e, s->reach, false, writing);
}

static par_place own_place(const par_staging *s) { return s->on_gpu ? PAR_DEVICE : PAR_HOST; }

static par_span span_of(const par_leaf *leaf) {
    return par_span_of(&leaf->home.layout, leaf->home.type.size, (par_range){0, leaf->reach.length});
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
        bool joins = !leaf->settled && !compacted(leaf->writing) && (written || leaf->writing) &&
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

static void copy_table(par_staging *s, par_leaf *table) {
    par_span span = gather_aliases(s, table);
    int64_t bytes = (int64_t)(span.end - span.start);
    size_t lead = span.start % ALIGNMENT;
    char *copy = (char *)par_take(s->f, own_place(s), bytes + (int64_t)lead, 1) + lead;
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (!leaf->settled || leaf->copied) continue;
        par_layout layout = leaf->home.layout;
        layout.base = copy + ((uintptr_t)layout.base - span.start);
        settle_on_copy(s, leaf, layout);
    }
    par_type byte = par_number(PAR_U8);
    par_transfer(s->f, par_array(s->f, byte, par_dense_layout(copy, byte), own_place(s)),
                 par_array(s->f, byte, par_dense_layout((char *)span.start, byte), table->home.place),
                 (par_range){0, bytes});
}

static par_expr *as_array(par_frame *f, const par_expr *e) { return par_array(f, e->type, e->layout, e->place); }

static void copy_whole(par_staging *s, par_leaf *leaf) {
    par_type type = leaf->home.type;
    settle_on_copy(s, leaf, par_dense_layout(par_take(s->f, own_place(s), leaf->reach.length, type.size), type));
    if (leaf->read) par_transfer(s->f, leaf->node, &leaf->home, (par_range){0, leaf->reach.length});
}

static void write_back_copies(par_staging *s) {
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (!leaf->copied || !leaf->writing) continue;
        int64_t count = leaf->writing == PAR_KEPT && !s->f->call.rehearsal ? s->total : leaf->reach.length;
        par_transfer(s->f, as_array(s->f, &leaf->home), as_array(s->f, leaf->node), (par_range){0, count});
    }
}

bool par_plan(par_staging *s) {
    s->chunk_size = s->range.count;
    bool staged = false;
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (par_reaches(s->on_gpu, leaf->home.place)) continue;
        staged = true;
        if (leaf->home.kind == PAR_TABLE && !leaf->settled) copy_table(s, leaf);
    }
    if (!staged) return false;
    for (par_leaf *leaf = s->leaves; leaf; leaf = leaf->next) {
        if (leaf->settled || par_reaches(s->on_gpu, leaf->home.place)) continue;
        if (leaf->reach.whole)
            copy_whole(s, leaf);
        else
            s->streams = true;
    }
    s->f->staged = true;
    s->tallies = par_take(s->f, PAR_PINNED, PAR_SLOTS, sizeof *s->tallies);
    memset(s->tallies, 0, PAR_SLOTS * sizeof *s->tallies);
    if (s->streams) par_plan_streams(s);

    PAR_REHEARSAL(s->f) write_back_copies(s);
    return true;
}

bool par_next_chunk(par_staging *s, par_range *chunk) {
    if (s->issued && (s->f->call.rehearsal || !s->tallies)) return false;
    if (s->streams ? par_advance_streams(s) : !s->issued) {
        *chunk = par_chunk(s, s->issued++);
        return true;
    }
    par_wait(s->f);
    if (!s->streams) s->total = s->tallies[0];
    write_back_copies(s);
    return false;
}

/* Whether the driver can do a copy alone, at full speed. */
static bool is_direct(const par_expr *to, const par_expr *from, int64_t count) {
    const par_expr *host = par_reaches(true, to->place) ? from : to;
    return par_reaches(true, to->place) != par_reaches(true, from->place) && par_is_contiguous(&to->layout, to->type) &&
           par_is_contiguous(&from->layout, from->type) &&
           (host->place == PAR_PINNED || count * to->type.size <= PAR_DIRECT_COPY_BYTES);
}

void par_transfer(par_frame *f, par_expr *to, par_expr *from, par_range range) {
    if (!range.count) return;
    par_checkpoint start = par_here(f);
    par_staging s = par_begin_staging(f, true, range);
    bool direct = is_direct(to, from, range.count);
    if (!direct) {
        par_stage_input(&s, &from);
        par_stage_output(&s, &to, PAR_IN_STEP);
    }
    par_plan(&s);
    while (par_next_chunk(&s, &range) && !f->call.rehearsal) {
        par_layout target = par_advance(to->layout, range.first), source = par_advance(from->layout, range.first);
        par_try(f, par_gpu_move(&f->call, &target, &source, to->type, range.count));
    }
    if (direct || f->call.backend->id != USING_CUDA) par_wait(f);
    par_go_back(f, start);
}
