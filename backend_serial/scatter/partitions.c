/* How a team scatters without copies of the totals.
 *
 * The slots are dealt to partitions, and each worker queues its elements by partition. At the end of a round, one
 * thread joins all the queues of a partition into its totals, which are few enough to stay in that thread's cache. A
 * queue that is full sooner is joined at once, under the partition's lock.
 *
 * In front of the queues a worker has a cache. An entry belongs to the first slot that asks for it, which is likely a
 * frequent one, and joins that slot's elements for the rest of the round. A hot slot thus never crowds its partition.
 * An entry starts as its first element, so no identity is needed.
 *
 * The work goes in simple passes over a short piece. In one loop, each load would follow a store whose address is not
 * known yet, and the processor may wait for that. */
#include "backend_serial/scatter/scatter.h"

#include <sched.h>

typedef struct par_partition_lock {
    alignas(PAR_LINE) bool held;
} lock;

enum { PIECE = 512, GROUP = 8, SPINS = 4096 };
enum { SHORTEST_QUEUE = 4, SHORTEST_ROUND = 1 << 14, ELEMENTS_PER_PLACE = 8, STRIPES_PER_PARTITION = 8 };

static void acquire(lock *l) {
    while (__atomic_exchange_n(&l->held, true, __ATOMIC_ACQUIRE))
        for (unsigned spins = 1; __atomic_load_n(&l->held, __ATOMIC_RELAXED); spins++)
            if (spins % SPINS == 0) sched_yield();
}

static void release(lock *l) { __atomic_store_n(&l->held, false, __ATOMIC_RELEASE); }

/* Deals consecutive numbers evenly to `count` places, and leaves no pattern that would crowd a set of the cache. */
PAR_INLINE_ size_t dealt(uint64_t number, size_t count) {
    return (size_t)((number * UINT64_C(0x9e3779b97f4a7c15) >> 32) * count >> 32);
}

/* ---- Queues ---- */

static uint32_t *fills_of(const par_scatter_task *t, const par_worker *w) {
    return (uint32_t *)(w->state + t->partitions.queue_fills);
}

void par_scatter_deliver(const par_scatter_task *t, const par_worker *w, const par_worker *from, size_t partition) {
    const par_partitions *p = &t->partitions;
    size_t first = partition * p->queue_pitch;
    par_slot_list slots = {from->room + p->queued_slots + first * p->slot_size, p->slot_size,
                           fills_of(t, from)[partition]};
    for (int k = 0; k < t->job->columns; k++) {
        const par_planned_column *c = &t->column[k];
        par_scatter_values(c, w, slots, from->room + c->queued + first * c->size,
                           (par_cells){t->job->column[k].totals->layout.base, (size_t)t->job->slots, 0});
    }
}

static void deliver_full_queues(const par_scatter_task *t, const par_worker *w) {
    uint32_t *fills = fills_of(t, w);
    for (size_t partition = 0; partition < t->partitions.count; partition++) {
        if (fills[partition] <= t->partitions.queue_length) continue;
        acquire(&t->partitions.locks[partition]);
        par_scatter_deliver(t, w, w, partition);
        release(&t->partitions.locks[partition]);
        fills[partition] = 0;
    }
}

/* A slot out of range goes to one more queue, which nobody delivers. */
PAR_INLINE_ void find_partitions(size_t size, const par_scatter_task *t, par_slot_list slots, uint32_t *partitions,
                                 uint32_t *narrowed) {
    const size_t count = t->partitions.count, shift = t->partitions.shift, limit = (size_t)t->job->slots;
    for (size_t i = 0; i < slots.count; i++) {
        uint64_t slot = par_slot_at(slots.at, size, i);
        partitions[i] = (uint32_t)(slot < limit ? dealt(slot >> shift, count) : count);
        narrowed[i] = (uint32_t)slot;
    }
}

/* Turns `count` partitions into the next places in their queues. Returns the most that one held before. */
PAR_INLINE_ uint32_t take_places(size_t count, uint32_t *places, uint32_t *fills, uint32_t pitch, uint32_t most) {
    uint32_t partition[GROUP];
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++) partition[k] = places[k];
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++) {
        uint32_t fill = fills[partition[k]]++;
        places[k] = partition[k] * pitch + fill;
        most = fill > most ? fill : most;
    }
    return most;
}

/* There are more queues than the processor's own prefetcher can follow. */
PAR_INLINE_ void put_group(size_t size, size_t count, char *queues, const uint32_t *places, const char *from) {
    char *to[GROUP];
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++) to[k] = queues + places[k] * size;
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++) memcpy(to[k], from + k * size, size), __builtin_prefetch(to[k] + PAR_LINE, 1);
}

PAR_INLINE_ void put_sized(size_t size, size_t n, char *queues, const uint32_t *places, const char *from) {
    size_t i = 0;
    for (; i + GROUP <= n; i += GROUP) put_group(size, GROUP, queues, places + i, from + i * size);
    for (; i < n; i++) put_group(size, 1, queues, places + i, from + i * size);
}

static void put(size_t size, size_t n, char *queues, const uint32_t *places, const void *from) {
    if (size == 4)
        put_sized(4, n, queues, places, from);
    else if (size == 8)
        put_sized(8, n, queues, places, from);
    else
        put_sized(size, n, queues, places, from);
}

/* Takes at most a piece, for which every queue has room past its length. Returns whether a slot was out of range. */
static bool queue(const par_scatter_task *t, const par_worker *w, par_slot_list slots, const char *const *values) {
    const par_partitions *p = &t->partitions;
    uint32_t places[PIECE], narrowed[PIECE], *fills = fills_of(t, w), pitch = (uint32_t)p->queue_pitch, most = 0;
    if (slots.size == 4)
        find_partitions(4, t, slots, places, narrowed);
    else
        find_partitions(slots.size, t, slots, places, narrowed);
    size_t i = 0;
    for (; i + GROUP <= slots.count; i += GROUP) most = take_places(GROUP, places + i, fills, pitch, most);
    for (; i < slots.count; i++) most = take_places(1, places + i, fills, pitch, most);

    put(p->slot_size, slots.count, w->room + p->queued_slots, places, p->slot_size == 4 ? narrowed : slots.at);
    for (int k = 0; k < t->job->columns; k++)
        put(t->column[k].size, slots.count, w->room + t->column[k].queued, places, values[k]);
    if (most >= p->queue_length) deliver_full_queues(t, w);
    bool dropped = fills[p->count];
    fills[p->count] = 0;
    return dropped;
}

/* ---- The cache ---- */

/* A tag is one more than its entry's slot, or 0. */
static uint64_t *tags_of(const par_scatter_task *t, const par_worker *w) {
    return (uint64_t *)(w->state + t->partitions.cache_tags);
}

static __attribute__((noinline)) void start_entry(const par_scatter_task *t, const par_worker *w, size_t entry,
                                                  const char *const *values, size_t i) {
    for (int k = 0; k < t->job->columns; k++) {
        const par_planned_column *c = &t->column[k];
        memcpy(w->room + c->cells + entry * c->size, values[k] + i * c->size, c->size);
    }
}

/* An element that starts an entry has neither hit nor missed. */
typedef struct {
    uint32_t entry[PIECE];
    bool hit[PIECE], missed[PIECE];
} lookups;

PAR_INLINE_ void look_up(size_t size, const par_scatter_task *t, const par_worker *w, par_slot_list slots,
                         const char *const *values, lookups *found) {
    const uint64_t limit = (uint64_t)t->job->slots, entries = t->partitions.cache_entries;
    uint64_t *tags = tags_of(t, w);
    for (size_t i = 0; i < slots.count; i++) {
        uint64_t slot = par_slot_at(slots.at, size, i);
        size_t entry = limit <= entries ? slot & (entries - 1) : dealt(slot, entries);
        uint64_t tag = tags[entry];
        found->entry[i] = (uint32_t)entry;
        found->missed[i] = !(found->hit[i] = tag == slot + 1);
        if (__builtin_expect(tag != 0, 1)) continue;
        found->hit[i] = false, found->missed[i] = slot >= limit;
        if (slot < limit) tags[entry] = slot + 1, start_entry(t, w, entry, values, i);
    }
}

/* In a cache with an entry for every slot, most pieces soon find all of theirs started. */
PAR_INLINE_ bool all_hit(size_t size, const par_scatter_task *t, const par_worker *w, par_slot_list slots) {
    const uint64_t limit = (uint64_t)t->job->slots, *tags = tags_of(t, w);
    if (limit > t->partitions.cache_entries) return false;
#pragma GCC unroll 8
    for (size_t i = 0; i < slots.count; i++) {
        uint64_t slot = par_slot_at(slots.at, size, i);
        if (slot >= limit || !tags[slot]) return false;
    }
    return true;
}

static void join_in_cache(const par_scatter_task *t, const par_worker *w, int k, par_slot_list entries,
                          const char *values) {
    const par_planned_column *c = &t->column[k];
    par_scatter_values(c, w, entries, values, (par_cells){w->room + c->cells, t->partitions.cache_entries, 0});
}

/* The `count` of n elements whose flag is set: where they are if that is all of them, and else packed in `room`. */
static const char *those_that(const bool *flags, size_t count, size_t n, size_t size, const void *elements,
                              const par_worker *w, char *room) {
    if (count == n) return elements;
    w->move->compress(n, size, room, elements, flags, true);
    return room;
}

static bool post_piece(const par_scatter_task *t, const par_worker *w, par_slot_list slots, const char *const *values) {
    const par_partitions *p = &t->partitions;
    int *rest = (int *)(w->state + p->cache_rest);
    if (*rest) return --*rest, queue(t, w, slots, values);

    if (slots.size == 4 ? all_hit(4, t, w, slots) : all_hit(slots.size, t, w, slots)) {
        for (int k = 0; k < t->job->columns; k++) join_in_cache(t, w, k, slots, values[k]);
        return false;
    }
    if (!slots.count) return false;
    lookups found;
    if (slots.size == 4)
        look_up(4, t, w, slots, values, &found);
    else
        look_up(slots.size, t, w, slots, values, &found);
    size_t n = slots.count, hits = w->move->count(n, found.hit), misses = w->move->count(n, found.missed);
    if ((n - misses) * PAR_SCATTER_CACHE_HITS < n) *rest = PAR_SCATTER_CACHE_REST;

    char *packed_slots = w->room + p->packed_slots;
    par_slot_list entries = {those_that(found.hit, hits, n, 4, found.entry, w, packed_slots), 4, hits};
    const char *missed[PAR_MAX_COLUMNS] = {0};
    for (int k = 0; k < t->job->columns; k++) {
        const par_planned_column *c = &t->column[k];
        char *packed = w->room + c->packed;
        if (hits) join_in_cache(t, w, k, entries, those_that(found.hit, hits, n, c->size, values[k], w, packed));
        if (misses) missed[k] = those_that(found.missed, misses, n, c->size, values[k], w, packed);
    }
    if (!misses) return false;
    const char *missed_slots = those_that(found.missed, misses, n, slots.size, slots.at, w, packed_slots);
    return queue(t, w, (par_slot_list){missed_slots, slots.size, misses}, missed);
}

typedef bool piece_work(const par_scatter_task *t, const par_worker *w, par_slot_list slots, const char *const *values);

static bool by_pieces(piece_work *work, const par_scatter_task *t, const par_worker *w, par_slot_list slots,
                      const char *const *values) {
    const char *rest[PAR_MAX_COLUMNS] = {0};
    bool dropped = false;
    for (size_t done = 0, piece = t->partitions.piece; done < slots.count; done += piece) {
        for (int k = 0; k < t->job->columns; k++) rest[k] = values[k] + done * t->column[k].size;
        dropped |= work(t, w, par_slots_from(slots, done, piece), rest);
    }
    return dropped;
}

bool par_scatter_post(const par_scatter_task *t, const par_worker *w, par_slot_list slots, const char *const *values) {
    return by_pieces(post_piece, t, w, slots, values);
}

/* The tags become slots, and those of free entries then lie out of range. */
void par_scatter_empty_cache(const par_scatter_task *t, const par_worker *w) {
    uint64_t *tags = tags_of(t, w);
    const char *cached[PAR_MAX_COLUMNS] = {0};
    for (int k = 0; k < t->job->columns; k++) cached[k] = w->room + t->column[k].cells;
    for (size_t entry = 0; entry < t->partitions.cache_entries; entry++) tags[entry]--;
    by_pieces(queue, t, w, (par_slot_list){tags, sizeof *tags, t->partitions.cache_entries}, cached);
}

/* ---- Planning ---- */

static int64_t clamped(int64_t x, int64_t least, int64_t most) { return par_max64(par_min64(x, most), least); }

/* A short range gets small buffers. A cache that has every slot needs no rounds, and queues only for its entries. */
static void size_buffers(par_partitions *p, const par_scatter_job *job) {
    int64_t places = job->range.count / ELEMENTS_PER_PLACE, every_slot = par_ceil_power(job->slots), value_bytes = 0;
    for (int k = 0; k < job->columns; k++) value_bytes += job->column[k].value->type.size;
    p->slot_size = job->slots <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
    int64_t row_bytes = (int64_t)p->slot_size + value_bytes;
    bool caches_all = every_slot <= par_min64(PAR_SCATTER_CACHE_BYTES / row_bytes, places);
    p->cache_entries =
        (size_t)(caches_all ? every_slot : clamped(par_floor_power(places), 1, PAR_SCATTER_CACHE_ENTRIES));

    int64_t bytes = clamped(job->slots / 32 * value_bytes, PAR_SCATTER_LEAST_QUEUED, PAR_SCATTER_MOST_QUEUED);
    places = caches_all ? job->slots : par_min64(places, bytes / row_bytes);
    int64_t count = clamped(par_floor_power(places / (caches_all ? PIECE : SHORTEST_QUEUE)), 1, PAR_SCATTER_PARTITIONS);
    p->count = (size_t)count;
    p->shift =
        (size_t)__builtin_ctzll((uint64_t)clamped(every_slot / count / STRIPES_PER_PARTITION, 1, PAR_SCATTER_STRIPE));
    int64_t length = par_max64(places / count, SHORTEST_QUEUE), line = PAR_LINE / sizeof(uint32_t);
    int64_t piece = caches_all ? PIECE : clamped(length / 2, SHORTEST_QUEUE, PIECE), pitch = length + piece;
    p->queue_length = (size_t)length, p->piece = (size_t)piece;
    /* An odd number of cache lines keeps the queues' ends in different sets. */
    p->queue_pitch = (size_t)(pitch < line ? pitch : (par_ceil_div(pitch, line) | 1) * line);
    p->round = caches_all ? job->range.count : par_max64(count * length * 3 / 4, SHORTEST_ROUND);
}

void par_plan_partitions(par_scatter_task *t) {
    par_cpu_plan *plan = &t->task.plan;
    par_partitions *p = &t->partitions;
    size_buffers(p, t->job);
    size_t places = (p->count + 1) * p->queue_pitch;
    p->cache_tags = par_reserve_state(plan, p->cache_entries * sizeof(uint64_t), alignof(uint64_t));
    p->cache_rest = par_reserve_state(plan, sizeof(int), alignof(int));
    p->queue_fills = par_reserve_state(plan, (p->count + 1) * sizeof(uint32_t), alignof(uint32_t));
    p->queued_slots = par_reserve_room(plan, places * p->slot_size, p->slot_size);
    p->packed_slots = par_reserve_room(plan, p->piece * sizeof(uint64_t) + PAR_LINE, sizeof(uint64_t));
    for (int k = 0; k < t->job->columns; k++) {
        par_type type = t->job->column[k].value->type;
        t->column[k].cells = par_reserve_room(plan, p->cache_entries * type.size, type.align);
        t->column[k].queued = par_reserve_room(plan, places * type.size, type.align);
        t->column[k].packed = par_reserve_room(plan, (p->piece + 1) * type.size + PAR_LINE, type.align);
    }
    p->locks = par_call_memory(plan->call, p->count * sizeof *p->locks, alignof(lock));
    if (p->locks)
        memset(p->locks, 0, p->count * sizeof *p->locks);
    else
        plan->failed = true;
}
