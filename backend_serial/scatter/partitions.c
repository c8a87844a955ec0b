/* How a team scatters without copies of the totals.
 *
 * The slots are dealt to partitions, each with a lock. A worker queues its elements by partition, and joins a full
 * queue into the totals under that lock, so that one atomic operation serves hundreds of elements.
 *
 * In front of the queues it has a cache. An entry belongs to the first slot that asks for it, which is likely a
 * frequent one, and joins that slot's elements until the cache is emptied. A hot slot thus never crowds its partition.
 * An entry starts as its first element, so no identity is needed. */
#include "backend_serial/scatter/scatter.h"

#include <sched.h>

typedef struct par_partition_lock {
    alignas(PAR_LINE) bool held;
} lock;

enum { SPINS = 4096, SHORTEST_QUEUE = 4, ELEMENTS_PER_PLACE = 16 };

static void acquire(lock *l) {
    while (__atomic_exchange_n(&l->held, true, __ATOMIC_ACQUIRE))
        for (unsigned spins = 1; __atomic_load_n(&l->held, __ATOMIC_RELAXED); spins++)
            if (spins % SPINS == 0) sched_yield();
}

static void release(lock *l) { __atomic_store_n(&l->held, false, __ATOMIC_RELEASE); }

/* One worker's cache and queues. A tag is one more than its entry's slot, or 0. */
typedef struct {
    const par_scatter_task *task;
    const par_worker *worker;
    par_partitions plan;
    uint64_t *tags;
    uint32_t *fills;
    char *queued_slots;
    int columns;
    size_t size[PAR_MAX_COLUMNS];
    char *cached[PAR_MAX_COLUMNS], *queued[PAR_MAX_COLUMNS];
} buffers;

static void find_buffers(buffers *b, const par_scatter_task *t, const par_worker *w) {
    b->task = t, b->worker = w, b->plan = t->partitions, b->columns = t->job->columns;
    b->tags = (uint64_t *)(w->state + b->plan.cache_tags);
    b->fills = (uint32_t *)(w->state + b->plan.queue_fills);
    b->queued_slots = w->room + b->plan.queued_slots;
    for (int k = 0; k < b->columns; k++) {
        b->size[k] = t->column[k].size;
        b->cached[k] = w->room + t->column[k].cells;
        b->queued[k] = w->room + t->column[k].queued;
    }
}

static void empty_queue(const buffers *b, size_t partition) {
    const par_scatter_job *job = b->task->job;
    size_t first = partition * b->plan.queue_length;
    par_slot_list slots = {b->queued_slots + first * b->plan.slot_size, b->plan.slot_size, b->fills[partition]};
    /* The cache misses then overlap, and happen outside the lock. */
    for (int k = 0; k < b->columns; k++) {
        const char *totals = job->column[k].totals->layout.base;
        for (size_t i = 0; i < slots.count; i++)
            __builtin_prefetch(totals + par_slot_at(slots.at, slots.size, i) * b->size[k], 1, 2);
    }
    acquire(&b->plan.locks[partition]);
    for (int k = 0; k < b->columns; k++)
        par_scatter_values(&b->task->column[k], b->worker, slots, b->queued[k] + first * b->size[k],
                           (par_cells){job->column[k].totals->layout.base, (size_t)job->slots, 0});
    release(&b->plan.locks[partition]);
    b->fills[partition] = 0;
}

PAR_INLINE_ void copy_row(const buffers *b, char *const *to, size_t place, const char *const *from, size_t i) {
    for (int k = 0; k < b->columns; k++) {
        size_t size = b->size[k];
        if (size == 4)
            memcpy(to[k] + place * 4, from[k] + i * 4, 4);
        else if (size == 8)
            memcpy(to[k] + place * 8, from[k] + i * 8, 8);
        else
            memcpy(to[k] + place * size, from[k] + i * size, size);
    }
}

PAR_INLINE_ void enqueue(const buffers *b, uint64_t slot, const char *const *values, size_t i) {
    size_t partition = (slot >> b->plan.shift) & (b->plan.count - 1), fill = b->fills[partition]++;
    size_t place = partition * b->plan.queue_length + fill;
    if (b->plan.slot_size == 4)
        ((uint32_t *)b->queued_slots)[place] = (uint32_t)slot;
    else
        ((uint64_t *)b->queued_slots)[place] = slot;
    copy_row(b, b->queued, place, values, i);
    if (fill + 1 == b->plan.queue_length) empty_queue(b, partition);
}

static void empty_cache(const buffers *b) {
    for (size_t entry = 0; entry < b->plan.cache_entries; entry++) {
        if (b->tags[entry]) enqueue(b, b->tags[entry] - 1, (const char *const *)b->cached, entry);
        b->tags[entry] = 0;
    }
}

bool par_scatter_post(const par_scatter_task *t, const par_worker *w, par_slot_list slots, const char *const *values) {
    buffers b;
    find_buffers(&b, t, w);
    const uint64_t limit = (uint64_t)t->job->slots, entries = b.plan.cache_entries;
    const bool caches_all = limit <= entries;
    uint32_t *places = par_strip(w, b.plan.cache_places); /* each element's entry, if it has one to join */
    bool dropped = false, any_hit = false;
    for (size_t i = 0; i < slots.count; i++) {
        uint64_t slot = par_slot_at(slots.at, slots.size, i);
        uint64_t entry = (caches_all ? slot : slot * UINT64_C(0x9e3779b97f4a7c15) >> 40) & (entries - 1);
        places[i] = UINT32_MAX;
        if (slot >= limit) {
            dropped = true;
        } else if (b.tags[entry] == slot + 1) {
            places[i] = (uint32_t)entry, any_hit = true;
        } else if (b.tags[entry]) {
            enqueue(&b, slot, values, i);
        } else {
            b.tags[entry] = slot + 1;
            copy_row(&b, b.cached, entry, values, i);
        }
    }
    for (int k = 0; any_hit && k < b.columns; k++)
        par_scatter_values(&t->column[k], w, (par_slot_list){places, sizeof *places, slots.count}, values[k],
                           (par_cells){b.cached[k], entries, 0});

    size_t *age = (size_t *)(w->state + b.plan.cache_age);
    *age += slots.count;
    if (!caches_all && *age >= PAR_SCATTER_CACHE_LIFE * entries) empty_cache(&b), *age = 0;
    return dropped;
}

/* Workers start at different partitions, since they all finish at about the same time. */
void par_scatter_drain(const par_scatter_task *t, const par_worker *w) {
    buffers b;
    find_buffers(&b, t, w);
    empty_cache(&b);
    size_t start = (size_t)((uintptr_t)w->state * UINT64_C(0x9e3779b97f4a7c15) >> 40);
    for (size_t k = 0; k < b.plan.count; k++) {
        size_t partition = (start + k) & (b.plan.count - 1);
        if (b.fills[partition]) empty_queue(&b, partition);
    }
}

static size_t clamped(int64_t x, int64_t least, int64_t most) { return (size_t)par_max64(par_min64(x, most), least); }

/* A short range gets small buffers, since it has a team only if its functions are slow. */
static void size_buffers(par_partitions *p, const par_scatter_job *job) {
    int64_t places = job->range.count / ELEMENTS_PER_PLACE, every_slot = par_ceil_power(job->slots);
    p->slot_size = job->slots <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
    int64_t row_bytes = (int64_t)p->slot_size;
    for (int k = 0; k < job->columns; k++) row_bytes += job->column[k].value->type.size;
    bool caches_all = every_slot <= par_min64(PAR_SCATTER_CACHE_BYTES / row_bytes, places);
    p->cache_entries = caches_all ? (size_t)every_slot : clamped(par_floor_power(places), 1, PAR_SCATTER_CACHE_ENTRIES);
    if (caches_all) places = job->slots;
    p->count = clamped(par_floor_power(places / SHORTEST_QUEUE), 1, PAR_SCATTER_PARTITIONS);
    p->shift = (size_t)__builtin_ctzll(clamped(every_slot / (int64_t)p->count, 1, PAR_SCATTER_STRIPE));
    /* An odd length keeps the queues' ends in different sets of the cache. */
    p->queue_length = clamped(places / (int64_t)p->count, SHORTEST_QUEUE, PAR_SCATTER_QUEUE_BYTES / row_bytes) | 1;
}

void par_plan_partitions(par_scatter_task *t) {
    par_cpu_plan *plan = &t->task.plan;
    par_partitions *p = &t->partitions;
    size_buffers(p, t->job);
    size_t places = p->count * p->queue_length;
    p->cache_tags = par_reserve_state(plan, p->cache_entries * sizeof(uint64_t), alignof(uint64_t));
    p->cache_age = par_reserve_state(plan, sizeof(size_t), alignof(size_t));
    p->cache_places = par_reserve_strip(plan, par_number(PAR_U32));
    p->queue_fills = par_reserve_state(plan, p->count * sizeof(uint32_t), alignof(uint32_t));
    p->queued_slots = par_reserve_room(plan, places * p->slot_size, p->slot_size);
    for (int k = 0; k < t->job->columns; k++) {
        par_type type = t->job->column[k].value->type;
        t->column[k].cells = par_reserve_room(plan, p->cache_entries * type.size, type.align);
        t->column[k].queued = par_reserve_room(plan, places * type.size, type.align);
    }
    p->locks = par_call_memory(plan->call, p->count * sizeof *p->locks, alignof(lock));
    if (p->locks)
        memset(p->locks, 0, p->count * sizeof *p->locks);
    else
        plan->failed = true;
}
