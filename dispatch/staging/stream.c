/* Streaming a job's arrays through a few slots, a chunk at a time.
 *
 * For the GPU, while the host packs chunk c into pinned memory, c - 1 goes up and is computed and c - 2 comes down.
 * For the CPU, there is one slot of pinned memory, which the GPU fills and empties. */
#include "core/tuning.h"
#include "dispatch/staging/stage.h"

#include <math.h>

enum { ALIGNMENT = 256 };

#define EACH_STREAM(leaf, s)                                    \
    for (par_leaf *leaf = (s)->leaves; leaf; leaf = leaf->next) \
        if (!leaf->settled)

static int slot_of(const par_staging *s, int64_t chunk) { return s->on_gpu ? (int)(chunk % PAR_SLOTS) : 0; }

/* Where a chunk's first element lies in `slots`. */
static char *place_in(const par_staging *s, char *slots, const par_leaf *leaf, int64_t chunk) {
    return slots + (size_t)slot_of(s, chunk) * s->slot_bytes + leaf->offset;
}

par_layout par_slot_layout(const par_staging *s, const par_leaf *leaf, int64_t chunk) {
    return par_dense_layout(place_in(s, s->slots, leaf, chunk), leaf->home->type);
}

static bool is_collected(const par_leaf *leaf) { return leaf->reach.route && leaf->reach.route->pieces > 1; }

/* The elements of a leaf that go with a chunk, its halo aside. */
static par_range own_part(const par_reach *r, par_range chunk) {
    if (!r->slab) return chunk;
    int64_t first = chunk.first / r->slab, end = par_ceil_div(chunk.first + chunk.count, r->slab);
    return (par_range){first * r->own_slab, (end - first) * r->own_slab};
}

/* The most of those that any chunk has. One that is not whole slabs may start anywhere in a slab. */
static int64_t largest_part(const par_staging *s, const par_reach *r) {
    bool ragged = r->slab && (s->whole.first % r->slab || (s->chunks > 1 && s->chunk_size % r->slab));
    return own_part(r, (par_range){ragged ? r->slab - 1 : 0, s->chunk_size}).count;
}

static bool needs_packing(const par_leaf *leaf) {
    return !par_reaches(true, leaf->home->place) &&
           (leaf->home->place != PAR_PINNED || !par_is_contiguous(&leaf->home->layout, leaf->home->type));
}

/* The slots leave three quarters of the device's scratch to the rest of the call. */
static int64_t most_chunk_bytes(par_frame *f, bool on_gpu) {
    if (!on_gpu) return PAR_MOST_CHUNK_BYTES;
    return par_min64(PAR_MOST_CHUNK_BYTES, (int64_t)(f->call.device->capacity(&f->call) / 4 / PAR_SLOTS));
}

int64_t par_largest_chunk(par_frame *f, int64_t bytes) {
    return bytes ? par_max64(most_chunk_bytes(f, par_on_gpu(f)) / bytes, 1) : INT64_MAX;
}

static int64_t choose_chunk_size(const par_staging *s) {
    if (s->one_unit_each) return s->unit;
    double total = 0, count = (double)s->whole.count;
    EACH_STREAM(leaf, s) total += (double)own_part(&leaf->reach, s->whole).count * leaf->home->type.size;
    double bytes = fmin(fmax(total / PAR_CHUNKS, PAR_LEAST_CHUNK_BYTES), (double)most_chunk_bytes(s->f, s->on_gpu));
    if (bytes >= total) return s->whole.count;
    int64_t most = par_max64((int64_t)(bytes / (total / count)), 1);
    return s->unit ? par_max64(most / s->unit, 1) * s->unit : par_floor_power(most);
}

/* The elements that a slot must hold for a chunk. They may start before the array, and end after it. */
static par_range needed(const par_leaf *leaf, par_range chunk) {
    const par_reach *r = &leaf->reach;
    par_range own = own_part(r, chunk);
    return (par_range){own.first - r->before, r->before + own.count + r->after};
}

static int64_t wrapped(int64_t i, int64_t length) { return (i % length + length) % length; }

/* Points a leaf's node at a chunk's slot, in such a way that the job's own indices find their elements there. */
static void aim_at_slot(const par_staging *s, par_leaf *leaf, int64_t number) {
    const par_reach *r = &leaf->reach;
    par_range elements = needed(leaf, par_chunk(s, number));
    par_layout slot = par_advance(par_slot_layout(s, leaf, number), -r->before);
    if (!r->wraps) {
        leaf->node->layout = par_advance(slot, par_is_compacted(leaf->writing) ? 0 : -elements.first);
        return;
    }
    /* Rows as long as the array, with a pitch of 0, take each index modulo that length. */
    slot.width = r->length;
    slot.skip = wrapped(-elements.first, r->length);
    leaf->node->layout = slot;
}

/* The host packs what the GPU cannot copy at full speed. The GPU itself moves what lies in its own memory. */
static void prepare_copiers(par_staging *s, par_leaf *leaf) {
    par_frame *f = s->f;
    const par_expr *home = leaf->home;
    int64_t own = largest_part(s, &leaf->reach), count = leaf->reach.before + own + leaf->reach.after;
    bool by_device = s->on_gpu ? par_reaches(true, home->place) : !par_reaches(false, home->place);
    if (s->on_gpu && !by_device && !needs_packing(leaf)) return;
    par_layout slot =
        par_dense_layout(place_in(s, s->on_gpu && !by_device ? s->pinned_slots : s->slots, leaf, 0), home->type);
    if (is_collected(leaf))
        leaf->collector = par_host_collector(f, home, leaf->reach.route->pieces, count);
    else if (leaf->read)
        leaf->in = by_device ? par_device_copier(f, slot, home->layout, home->type, count)
                             : par_host_copier(f, slot, home->layout, home->type, count, false);
    if (leaf->writing)
        leaf->out = by_device ? par_device_copier(f, home->layout, slot, home->type, own)
                              : par_host_copier(f, home->layout, slot, home->type, own, s->chunks > 1);
}

void par_plan_streams(par_staging *s) {
    s->chunk_size = par_min64(choose_chunk_size(s), s->whole.count);
    s->chunks = par_ceil_div(s->whole.count, s->chunk_size);
    bool packs = false;
    EACH_STREAM(leaf, s) {
        par_reach *r = &leaf->reach;
        size_t size = leaf->home->type.size;
        r->wraps &= s->chunks > 1;
        leaf->offset = s->slot_bytes + par_round_up((size_t)r->before * size, ALIGNMENT);
        s->slot_bytes = leaf->offset + par_round_up((size_t)(largest_part(s, r) + r->after) * size, ALIGNMENT);
        leaf->node->place = s->on_gpu ? PAR_DEVICE : PAR_PINNED;
        packs |= needs_packing(leaf);
    }
    int64_t slots = s->on_gpu ? par_min64(s->chunks, PAR_SLOTS) : 1;
    size_t used = (size_t)slots * s->slot_bytes, bytes = s->block_bytes > used ? s->block_bytes : used;
    s->slots = par_take(s->f, s->on_gpu ? PAR_DEVICE : PAR_PINNED, 1, bytes);
    s->workspace = (par_workspace){s->slots + used, (bytes - used) / ALIGNMENT * ALIGNMENT};
    if (s->on_gpu && packs) s->pinned_slots = par_take(s->f, PAR_PINNED, 1, bytes);
    if (s->on_gpu) par_try(s->f, s->f->call.device->prepare_streams(&s->f->call));
    EACH_STREAM(leaf, s) {
        aim_at_slot(s, leaf, 0);
        prepare_copiers(s, leaf);
    }
}

/* Brings some of an array's elements to the next chunk's slot, `lead` elements before the chunk's first. */
static par_status fetch(par_call *call, const par_staging *s, const par_leaf *leaf, par_range elements, int64_t lead) {
    if (!elements.count) return PAR_OK;
    par_type type = leaf->home->type;
    par_layout from = par_advance(leaf->home->layout, elements.first);
    par_layout to = par_dense_layout(place_in(s, s->slots, leaf, s->issued) - lead * type.size, type);
    if (!s->on_gpu) return par_copy(call, &leaf->in, to, from, elements.count);
    if (needs_packing(leaf)) {
        par_layout pinned = par_dense_layout(place_in(s, s->pinned_slots, leaf, s->issued) - lead * type.size, type);
        PAR_OR_RETURN(par_copy(call, &leaf->in, pinned, from, elements.count));
        from = pinned;
    }
    return call->device->copy(call, PAR_UP, to.base, from.base, (size_t)elements.count * type.size);
}

/* The same for a portion's pieces. */
static par_status fetch_along(par_call *call, const par_staging *s, const par_leaf *leaf, const par_route *route) {
    const par_range *pieces = par_pieces_on(route, s->issued);
    if (!is_collected(leaf)) return fetch(call, s, leaf, *pieces, 0);
    char *pinned = place_in(s, s->pinned_slots, leaf, s->issued);
    size_t bytes = (size_t)par_elements_on(route, s->issued) * leaf->home->type.size;
    if (!bytes) return PAR_OK;
    PAR_OR_RETURN(par_collect(call, &leaf->collector, pinned, pieces, route->pieces));
    return call->device->copy(call, PAR_UP, place_in(s, s->slots, leaf, s->issued), pinned, bytes);
}

static par_status load(par_call *call, const par_staging *s, par_leaf *leaf) {
    const par_reach *r = &leaf->reach;
    par_range elements = needed(leaf, par_chunk(s, s->issued));
    aim_at_slot(s, leaf, s->issued);
    if (!leaf->read) return PAR_OK;
    if (r->route) return fetch_along(call, s, leaf, r->route);
    if (!r->wraps) {
        int64_t low = par_max64(elements.first, 0), high = par_min64(elements.first + elements.count, r->length);
        return fetch(call, s, leaf, (par_range){low, high - low}, r->before - (low - elements.first));
    }
    int64_t start = wrapped(elements.first, r->length), count = par_min64(elements.count, r->length);
    int64_t to_end = par_min64(count, r->length - start);
    PAR_OR_RETURN(fetch(call, s, leaf, (par_range){start, to_end}, r->before));
    return fetch(call, s, leaf, (par_range){0, count - to_end}, r->before - to_end);
}

static par_range destination(par_leaf *leaf, par_range chunk, int64_t tally) {
    const par_route *route = leaf->reach.route;
    if (leaf->writing == PAR_IN_STEP) return route ? *par_pieces_on(route, chunk.first) : own_part(&leaf->reach, chunk);
    par_range range = {leaf->filled, leaf->writing == PAR_KEPT ? tally : chunk.count - tally};
    leaf->filled += range.count;
    return range;
}

/* Once the oldest chunk in flight has been computed, sends its results towards their arrays. */
static par_status send_home(par_call *call, par_staging *s) {
    int64_t chunk = s->computed++;
    int slot = slot_of(s, chunk);
    if (s->on_gpu) PAR_OR_RETURN(call->device->await(call, PAR_COMPUTE, slot));
    int64_t tally = s->tallies[chunk % PAR_SLOTS];
    s->total += tally;
    EACH_STREAM(leaf, s) {
        if (!leaf->writing) continue;
        par_type type = leaf->home->type;
        par_range range = leaf->destination[slot] = destination(leaf, par_chunk(s, chunk), tally);
        if (!range.count) continue;
        par_layout to = par_advance(leaf->home->layout, range.first);
        par_layout from = par_slot_layout(s, leaf, chunk);
        if (!s->on_gpu || par_reaches(true, leaf->home->place))
            PAR_OR_RETURN(par_copy(call, &leaf->out, to, from, range.count));
        else
            PAR_OR_RETURN(call->device->copy(call, PAR_DOWN,
                                             needs_packing(leaf) ? place_in(s, s->pinned_slots, leaf, chunk) : to.base,
                                             from.base, (size_t)range.count * type.size));
    }
    return s->on_gpu ? call->device->mark(call, PAR_DOWN, slot) : PAR_OK;
}

static par_status unpack(par_call *call, par_staging *s) {
    int64_t chunk = s->delivered++;
    int slot = slot_of(s, chunk);
    PAR_OR_RETURN(call->device->await(call, PAR_DOWN, slot));
    EACH_STREAM(leaf, s) {
        par_range range = leaf->destination[slot];
        if (leaf->writing && needs_packing(leaf))
            PAR_OR_RETURN(par_copy(call, &leaf->out, par_advance(leaf->home->layout, range.first),
                                   par_dense_layout(place_in(s, s->pinned_slots, leaf, chunk), leaf->home->type),
                                   range.count));
    }
    return PAR_OK;
}

par_status par_advance_streams(par_call *call, par_staging *s) {
    bool more = s->issued < s->chunks;
    int64_t in_flight = more && s->on_gpu;
    if (s->on_gpu && s->issued) PAR_OR_RETURN(call->device->mark(call, PAR_COMPUTE, slot_of(s, s->issued - 1)));
    while (s->computed < s->issued - in_flight) PAR_OR_RETURN(send_home(call, s));
    while (s->on_gpu && s->delivered < s->computed - in_flight) PAR_OR_RETURN(unpack(call, s));
    if (!more) return PAR_OK;

    EACH_STREAM(leaf, s) PAR_OR_RETURN(load(call, s, leaf));
    if (!s->on_gpu) return par_wait(call);
    PAR_OR_RETURN(call->device->mark(call, PAR_UP, slot_of(s, s->issued)));
    return call->device->follow(call, PAR_UP, slot_of(s, s->issued));
}
