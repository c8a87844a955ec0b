#include "dispatch/ranks/halo.h"

#include "dispatch/primitive.h"
#include "dispatch/ranks/transfer.h"
#include "dispatch/temporary.h"

/* Below, slabs count from the start of this rank's part, unless they are said to be the whole range's. */
typedef struct par_halo {
    struct par_halo *next;
    const par_window *window; /* the copies of a node share it, so it identifies them */
    par_expr *input;
    par_grid part;
    int axis, radius; /* of the split */
    par_grid padded;  /* the seams one after the other, each with its neighbours on all sides */
    par_expr *copy;
} halo;

void par_note_halo(par_frame *f, const par_expr *around, const par_grid *grid) {
    par_ranks *r = f->ranks;
    int axis = grid->axes - 1, radius = around->window->radius[axis];
    halo **last = &r->halos;
    while (*last) last = &(*last)->next;
    *last = PAR_NEW(f, (halo){NULL, around->window, around->child[0], *grid, axis, .radius = radius});
    if (radius > r->seam && par_is_split(r)) r->seam = radius;
}

int par_pieces_of(const par_ranks *r, int rank, par_piece pieces[PAR_MOST_PIECES]) {
    int64_t n = par_part_of_rank(r, rank).count, seam = r->seam * par_min64(r->slab, n);
    if (!seam || n <= 2 * seam) {
        pieces[0] = (par_piece){{0, n}, seam != 0};
        return n != 0;
    }
    pieces[0] = (par_piece){{0, seam}, true};
    pieces[1] = (par_piece){{seam, n - 2 * seam}, false};
    pieces[2] = (par_piece){{n - seam, seam}, true};
    return 3;
}

/* ---- The copy ---- */

static int64_t height_of(const halo *h) { return h->part.extent[h->axis]; }
static bool has_interior(const par_ranks *r, const halo *h) { return height_of(h) > 2 * (int64_t)r->seam; }
static int64_t padded_slab(const halo *h) { return par_resized(h->padded, h->axis, 1).count; }

/* Which slab of the copy holds one that is in a seam, or past the part's ends. */
static int64_t place_of(const par_ranks *r, const halo *h, int64_t slab) {
    bool in_second = has_interior(r, h) && slab >= r->seam;
    return slab + h->radius + (in_second ? 2 * (r->seam + (int64_t)h->radius) - height_of(h) : 0);
}

static par_range in_copy(const halo *h, int64_t place, int64_t slabs) {
    return (par_range){place * padded_slab(h), slabs * padded_slab(h)};
}

/* The coordinate that stands for i, along an axis of that length. Returns false if it is a zero. */
static bool apply_edge(par_edge edge, int64_t length, int64_t *i) {
    if (edge == PAR_EDGE_NONE || (*i >= 0 && *i < length)) return true;
    int64_t period = edge == PAR_EDGE_MIRROR ? 2 * length : length, k = (*i % period + period) % period;
    *i = edge == PAR_EDGE_CLAMP ? (*i < 0 ? 0 : length - 1) : k < length ? k : period - 1 - k;
    return edge != PAR_EDGE_ZERO;
}

static par_place own_place(par_frame *f) { return par_on_gpu(f) ? PAR_DEVICE : PAR_HOST; }

/* Copies what this rank holds of a seam and its neighbours. With PAR_EDGE_NONE, the input has its border already, and
 * the ranks at the whole range's ends hold the slabs beyond those. */
static void copy_own_slabs(par_frame *f, const halo *h, par_range seam) {
    bool bordered = h->window->edge == PAR_EDGE_NONE;
    int64_t least = bordered && !h->part.before ? -h->radius : 0;
    int64_t most = height_of(h) + (bordered && !h->part.after ? h->radius : 0);
    int64_t first = par_max64(seam.first - h->radius, least);
    int64_t slabs = par_min64(seam.first + seam.count + h->radius, most) - first;

    par_grid box = par_resized(h->padded, h->axis, slabs);
    par_expr *to = par_slice(f, h->copy, (place_of(f->ranks, h, seam.first) + first - seam.first) * padded_slab(h));
    for (int k = 0; k < h->axis && !bordered; k++) {
        to = par_crop(f, to, &box, k, (par_range){h->window->radius[k], h->part.extent[k]});
        box = par_resized(box, k, h->part.extent[k]);
    }
    int64_t skipped = bordered ? (first + h->radius) * padded_slab(h) : first * f->ranks->slab;
    par_assign(f, to, par_slice(f, h->input, skipped), box.count);
}

static void make_copy(par_frame *f, halo *h) {
    const par_ranks *r = f->ranks;
    h->padded = h->part;
    for (int k = 0; k < h->axis; k++)
        h->padded = par_resized(h->padded, k, h->part.extent[k] + 2 * h->window->radius[k]);
    int64_t seams = has_interior(r, h) ? 2 : 1, depth = seams == 2 ? r->seam : height_of(h);
    h->padded = par_resized(h->padded, h->axis, seams * (depth + 2 * (int64_t)h->radius));
    h->copy = par_lasting_array(f, own_place(f), h->input->type, h->padded.count);
    if (h->window->edge == PAR_EDGE_ZERO) {
        par_expr *bytes = par_retyped(f, h->copy, par_number(PAR_U8));
        bytes->layout.step = 1;
        par_assign(f, bytes, par_integer(f, PAR_U8, 0), h->padded.count * h->copy->type.size);
    }
    copy_own_slabs(f, h, (par_range){0, depth});
    if (seams == 2) copy_own_slabs(f, h, (par_range){height_of(h) - depth, depth});
}

/* Slabs of the whole range from `source` on, which `holder` has, stand for those from `target` on beside a part. */
typedef struct {
    int holder;
    int64_t source, target, slabs;
} delivery;

static void deliver(par_frame *f, const halo *h, par_exchange *x, int to, delivery d) {
    const par_ranks *r = f->ranks;
    int me = r->network.rank;
    if (!d.slabs || (me != to && me != d.holder)) return;
    par_range source = in_copy(h, place_of(r, h, d.source - h->part.before), d.slabs);
    par_range target = in_copy(h, place_of(r, h, d.target - h->part.before), d.slabs);
    if (me != to)
        par_send(x, to, h->copy, source);
    else if (me != d.holder)
        par_receive(x, d.holder, h->copy, target);
    else if (d.source != d.target)
        par_assign(f, par_slice(f, h->copy, target.first), par_slice(f, h->copy, source.first), source.count);
}

/* Lists this rank's share in bringing a rank the slabs of the whole range from `first` on, on one side of its part. */
static void supply(par_frame *f, const halo *h, par_exchange *x, int to, int64_t first) {
    const par_ranks *r = f->ranks;
    int64_t height = r->slabs[r->network.size];
    delivery d = {0};
    for (int64_t target = first; target < first + h->radius; target++) {
        int64_t source = target;
        if (!apply_edge(h->window->edge, height, &source)) continue;
        int holder = par_holder_of(r, par_max64(par_min64(source, height - 1), 0));
        if (holder != d.holder || source != d.source + d.slabs || target != d.target + d.slabs) {
            deliver(f, h, x, to, d);
            d = (delivery){holder, source, target, 0};
        }
        d.slabs++;
    }
    deliver(f, h, x, to, d);
}

/* Applies the edge mode along the axes that are not split. */
static void pad_sides(par_frame *f, const halo *h) {
    for (int k = 0; k < h->axis && h->window->edge != PAR_EDGE_NONE; k++) {
        int64_t radius = h->window->radius[k], length = h->part.extent[k];
        for (int64_t side = 0; side < 2 * radius; side++) {
            int64_t target = side < radius ? side - radius : length + side - radius, source = target;
            if (apply_edge(h->window->edge, length, &source))
                par_assign(f, par_crop(f, h->copy, &h->padded, k, (par_range){target + radius, 1}),
                           par_crop(f, h->copy, &h->padded, k, (par_range){source + radius, 1}),
                           par_resized(h->padded, k, 1).count);
        }
    }
}

static void fetch(par_frame *f, halo *h) {
    const par_ranks *r = f->ranks;
    const par_window *w = h->window;
    par_checkpoint start = par_here(f);
    if (h->part.count) make_copy(f, h);
    par_exchange *x =
        par_begin_exchange(f, PAR_TOPIC("a neighbourhood's radius or edge mode", par_type_term(h->input->type), r->seam,
                                        w->radius[0], w->radius[1], w->radius[2], w->edge));
    for (int to = 0; to < r->network.size && h->part.count; to++) {
        if (r->slabs[to] == r->slabs[to + 1]) continue;
        supply(f, h, x, to, r->slabs[to] - h->radius);
        supply(f, h, x, to, r->slabs[to + 1]);
    }
    par_add_exchange(x);
    if (h->part.count) pad_sides(f, h);
    par_catch_up(f);
    par_release_since(f, start);
}

void par_settle_halos(par_frame *f) {
    for (halo *h = f->ranks->halos; h; h = h->next) {
        /* The backends take no neighbourhood of a value that has neighbourhoods itself. */
        if (par_contains(h->input, PAR_AROUND)) {
            par_place place = par_staged_bytes(f, h->input) ? PAR_HOST : own_place(f);
            par_expr *stored = par_lasting_array(f, place, h->input->type, h->part.count);
            par_assign(f, stored, h->input, h->part.count);
            h->input = stored;
        }
        if (f->ranks->seam) fetch(f, h);
    }
}

/* ---- The pieces ---- */

static const halo *halo_of(const par_ranks *r, const par_expr *around) {
    const halo *h = r->halos;
    while (h && h->window != around->window) h = h->next;
    return h;
}

static par_expr *around_on_piece(par_frame *f, const par_expr *around, par_piece piece) {
    const par_ranks *r = f->ranks;
    const halo *h = halo_of(r, around);
    par_window *window = PAR_NEW(f, (par_window){0});
    *window = *around->window;
    par_expr *e = par_clone(f, around);
    e->window = window, e->child[0] = h->input;
    if (piece.is_seam) {
        window->extent[h->axis] = piece.range.count / r->slab, window->edge = PAR_EDGE_NONE;
        e->child[0] = par_slice(f, h->copy, (place_of(r, h, piece.range.first / r->slab) - h->radius) * padded_slab(h));
    }
    return e;
}

par_expr *par_on_piece(par_frame *f, par_expr *e, par_piece piece) {
    if (!e) return NULL;
    if (e->kind == PAR_AROUND) return around_on_piece(f, e, piece);
    if (!par_contains(e, PAR_AROUND)) return par_origin_of(piece) ? par_slice(f, e, par_origin_of(piece)) : e;
    e = par_clone(f, e);
    for (int k = par_first_walking_child(e); k < e->children; k++) e->child[k] = par_on_piece(f, e->child[k], piece);
    return e;
}

static bool has_halo(const par_ranks *r, const par_expr *e) {
    if (e->kind == PAR_AROUND) return halo_of(r, e);
    for (int k = 0; k < e->children; k++)
        if (has_halo(r, e->child[k])) return true;
    return false;
}

bool par_add_map_by_pieces(par_frame *f, par_stores stores) {
    const par_ranks *r = f->ranks;
    bool any = false;
    for (int k = 0; k < stores.count && r->halos; k++) any |= has_halo(r, stores.store[k].value);
    if (!any) return false;

    par_backend_of(f);
    par_piece pieces[PAR_MOST_PIECES];
    for (int p = 0, count = par_pieces_of(r, r->network.rank, pieces); p < count; p++) {
        par_piece piece = pieces[p];
        par_stores own = par_new_stores(f, stores.count, stores.store);
        for (par_store *s = own.store; s < own.store + own.count; s++)
            *s = (par_store){par_on_piece(f, s->out, piece), par_on_piece(f, s->value, piece)};
        par_add_map(f, (par_range){piece.range.first - par_origin_of(piece), piece.range.count}, own);
    }
    return true;
}
