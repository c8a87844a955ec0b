/* Streaming a job's arrays through a few slots, a chunk at a time.
 *
 * For the GPU, while the host packs chunk c into pinned memory, c - 1 goes up and is computed and c - 2 comes down.
 * For the CPU, there is one slot of pinned memory, which the GPU fills and empties. */
#include "core/tuning.h"
#include "dispatch/choice.h"
#include "dispatch/staging/stage.h"

enum { ALIGNMENT = 256 };

#define EACH_STREAM(leaf, s)                                    \
    for (par_leaf *leaf = (s)->leaves; leaf; leaf = leaf->next) \
        if (!leaf->settled)

static int slot_of(const par_staging *s, int64_t chunk) { return s->on_gpu ? (int)(chunk % PAR_SLOTS) : 0; }

/* Where a chunk's first element lies in `slots`. */
static char *place_in(const par_staging *s, char *slots, const par_leaf *leaf, int64_t chunk) {
    return slots + (size_t)slot_of(s, chunk) * s->slot_bytes + leaf->offset;
}

static int64_t padded(const par_reach *r, int64_t i) { return r->padded_row ? i / r->row * r->padded_row : i; }

static bool needs_packing(const par_leaf *leaf) {
    return !par_reaches(true, leaf->home.place) &&
           (leaf->home.place != PAR_PINNED || !par_is_contiguous(&leaf->home.layout, leaf->home.type));
}

static void copy_on_host(par_staging *s, par_layout to, par_layout from, par_type type, int64_t count, bool for_user) {
    par_frame *f = s->f;
    par_checkpoint start = par_here(f);
    par_map_job job = {{0, count},
                       {{par_array(f, type, to, PAR_HOST), par_array(f, type, from, PAR_HOST)}},
                       for_user && s->chunks > 1};
    par_try(f, (f->call.backend->id == USING_CUDA ? par_host_backend() : f->call.backend)->map(&f->call, &job));
    par_go_back(f, start);
}

static int64_t choose_chunk_size(const par_staging *s) {
    int64_t element = 0;
    EACH_STREAM(leaf, s) element += leaf->home.type.size;
    int64_t bytes = par_min64(s->range.count, INT32_MAX) * element / PAR_CHUNKS;
    bytes = par_min64(par_max64(bytes, PAR_LEAST_CHUNK_BYTES), PAR_MOST_CHUNK_BYTES);
    /* The slots leave three quarters of the device's scratch to the rest of the call. */
    if (s->on_gpu) bytes = par_min64(bytes, (int64_t)(par_gpu_capacity(&s->f->call) / 4 / PAR_SLOTS));
    int64_t most = par_max64(bytes / par_max64(element, 1), 1);
    return s->unit ? par_max64(most / s->unit, 1) * s->unit : INT64_C(1) << (63 - __builtin_clzll((uint64_t)most));
}

void par_plan_streams(par_staging *s) {
    s->chunk_size = par_min64(choose_chunk_size(s), s->range.count);
    s->chunks = par_ceil_div(s->range.count, s->chunk_size);
    bool packs = false;
    EACH_STREAM(leaf, s) {
        par_reach *r = &leaf->reach;
        size_t size = leaf->home.type.size;
        r->wraps &= s->chunks > 1;
        leaf->offset = s->slot_bytes + par_round_up((size_t)r->before * size, ALIGNMENT);
        s->slot_bytes = leaf->offset + par_round_up((size_t)(padded(r, s->chunk_size) + r->after) * size, ALIGNMENT);
        leaf->node->place = s->on_gpu ? PAR_DEVICE : PAR_PINNED;
        packs |= needs_packing(leaf);
    }
    int64_t slots = s->on_gpu ? par_min64(s->chunks, PAR_SLOTS) : 1;
    s->slots = par_take(s->f, s->on_gpu ? PAR_DEVICE : PAR_PINNED, slots, s->slot_bytes);
    if (s->on_gpu && packs) s->pinned_slots = par_take(s->f, PAR_PINNED, slots, s->slot_bytes);
    /* The other two streams must come after whatever last used the slots and the arrays. */
    par_wait(s->f);
}

/* Brings some of an array's elements to a slot, `lead` bytes before the chunk's first element. */
static void fetch(par_staging *s, const par_leaf *leaf, par_range elements, ptrdiff_t lead) {
    if (!elements.count || !leaf->read || s->f->call.rehearsal) return;
    par_call *call = &s->f->call;
    par_type type = leaf->home.type;
    par_layout from = par_advance(leaf->home.layout, elements.first);
    par_layout to = par_dense_layout(place_in(s, s->slots, leaf, s->issued) - lead, type);
    if (!s->on_gpu) {
        par_try(s->f, par_gpu_move(call, &to, &from, type, elements.count));
        return;
    }
    if (needs_packing(leaf)) {
        par_layout pinned = par_dense_layout(place_in(s, s->pinned_slots, leaf, s->issued) - lead, type);
        copy_on_host(s, pinned, from, type, elements.count, false);
        from = pinned;
    }
    par_try(s->f, par_gpu_copy(call, PAR_UP, to.base, from.base, (size_t)elements.count * type.size));
}

/* Points a leaf's node at the next chunk's slot, so that the job's own indices find their elements, and fills it. */
static void load(par_staging *s, par_leaf *leaf) {
    const par_reach *r = &leaf->reach;
    par_range chunk = par_chunk(s, s->issued);
    int64_t size = leaf->home.type.size, first = padded(r, chunk.first);
    int64_t low = first - r->before, high = padded(r, chunk.first + chunk.count) + r->after;
    par_layout dense = par_dense_layout(place_in(s, s->slots, leaf, s->issued), leaf->home.type);
    if (!r->wraps) {
        low = par_max64(low, 0);
        leaf->node->layout = par_advance(dense, leaf->writing >= PAR_KEPT ? 0 : -first);
        fetch(s, leaf, (par_range){low, par_min64(high, r->length) - low}, (first - low) * size);
        return;
    }
    /* One row of pitch 0 is a ring. */
    int64_t start = (low % r->length + r->length) % r->length, count = par_min64(high - low, r->length);
    int64_t to_end = par_min64(count, r->length - start);
    leaf->node->layout =
        (par_layout){dense.base - r->before * size, size, r->length, 0, (r->length - start) % r->length};
    fetch(s, leaf, (par_range){start, to_end}, r->before * size);
    fetch(s, leaf, (par_range){0, count - to_end}, (r->before - to_end) * size);
}

static par_range destination(par_leaf *leaf, par_range chunk, int64_t tally) {
    if (leaf->writing == PAR_IN_STEP) return chunk;
    par_range range = {leaf->filled, leaf->writing == PAR_KEPT ? tally : chunk.count - tally};
    leaf->filled += range.count;
    return range;
}

/* Once the oldest chunk in flight has been computed, sends its results towards their arrays. */
static void send_home(par_staging *s) {
    par_frame *f = s->f;
    int64_t chunk = s->computed++;
    int slot = slot_of(s, chunk);
    if (s->on_gpu) par_try(f, par_gpu_await(&f->call, PAR_COMPUTE, slot));
    int64_t tally = s->tallies[chunk % PAR_SLOTS];
    s->total += tally;
    EACH_STREAM(leaf, s) {
        if (!leaf->writing) continue;
        par_type type = leaf->home.type;
        par_range range = leaf->destination[slot] = destination(leaf, par_chunk(s, chunk), tally);
        if (!range.count) continue;
        par_layout to = par_advance(leaf->home.layout, range.first);
        par_layout from = par_dense_layout(place_in(s, s->slots, leaf, chunk), type);
        if (!s->on_gpu && par_reaches(false, leaf->home.place))
            copy_on_host(s, to, from, type, range.count, true);
        else if (par_reaches(true, leaf->home.place))
            par_try(f, par_gpu_move(&f->call, &to, &from, type, range.count));
        else
            par_try(f, par_gpu_copy(&f->call, PAR_DOWN,
                                    needs_packing(leaf) ? place_in(s, s->pinned_slots, leaf, chunk) : to.base,
                                    from.base, (size_t)range.count * type.size));
    }
    if (s->on_gpu) par_try(f, par_gpu_mark(&f->call, PAR_DOWN, slot));
}

static void unpack(par_staging *s) {
    int64_t chunk = s->delivered++;
    int slot = slot_of(s, chunk);
    par_try(s->f, par_gpu_await(&s->f->call, PAR_DOWN, slot));
    EACH_STREAM(leaf, s) {
        par_range range = leaf->destination[slot];
        if (!range.count || !needs_packing(leaf)) continue;
        copy_on_host(s, par_advance(leaf->home.layout, range.first),
                     par_dense_layout(place_in(s, s->pinned_slots, leaf, chunk), leaf->home.type), leaf->home.type,
                     range.count, true);
    }
}

bool par_advance_streams(par_staging *s) {
    par_frame *f = s->f;
    bool more = s->issued < s->chunks;
    int64_t in_flight = more && s->on_gpu;
    if (s->on_gpu && s->issued) par_try(f, par_gpu_mark(&f->call, PAR_COMPUTE, slot_of(s, s->issued - 1)));
    while (s->computed < s->issued - in_flight) send_home(s);
    while (s->on_gpu && s->delivered < s->computed - in_flight) unpack(s);
    if (!more) return false;

    EACH_STREAM(leaf, s) load(s, leaf);
    if (!s->on_gpu) {
        par_wait(f);
    } else if (!f->call.rehearsal) {
        par_try(f, par_gpu_mark(&f->call, PAR_UP, slot_of(s, s->issued)));
        par_try(f, par_gpu_follow(&f->call, PAR_UP, slot_of(s, s->issued)));
    }
    return true;
}
