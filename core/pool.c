#include "core/pool.h"

#include "core/device.h"
#include "core/lock.h"
#include "core/tuning.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { ALIGNMENT = 256, HUGE_PAGE = 2 << 20 };

void *par_host_alloc(size_t bytes) {
    void *memory;
    bool huge = bytes >= (size_t)2 * HUGE_PAGE;
    if (bytes > PTRDIFF_MAX || posix_memalign(&memory, huge ? HUGE_PAGE : ALIGNMENT, bytes ? bytes : 1)) return NULL;
    if (huge) madvise(memory, bytes / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    return memory;
}

static void *obtain_host(par_pool *pool, size_t bytes) { return (void)pool, par_host_alloc(bytes); }
static void give_up_host(par_pool *pool, void *memory) { (void)pool, free(memory); }

par_pool par_host_pool = {obtain_host, give_up_host, .limit = SIZE_MAX, .idle_limit = PAR_IDLE_HOST_BYTES};

/* Few sizes for small blocks, so that the lists stay short; at most 3% extra for large ones. */
static size_t size_class(size_t bytes) {
    if (bytes <= ALIGNMENT) return ALIGNMENT;
    size_t power = (size_t)par_floor_power((int64_t)bytes - 1);
    return par_round_up(bytes, bytes < 64 << 10 ? power : power / 32);
}

/* Unlinks the pool's smallest block of `least` to `most` bytes. */
static par_block *best_fit(par_block **list, const par_pool *pool, size_t least, size_t most) {
    par_block **best = NULL;
    for (; *list; list = &(*list)->next) {
        if ((*list)->pool != pool || (*list)->size < least || (*list)->size > most) continue;
        best = list;
        most = (*list)->size - 1;
    }
    if (!best) return NULL;
    par_block *block = *best;
    *best = block->next;
    block->next = NULL;
    return block;
}

void par_pool_trim(par_pool *pool, size_t keep) {
    for (;;) {
        par_lock();
        par_block *block = NULL;
        if (pool->idle && pool->idle_total > keep) {
            par_block **last = &pool->idle;
            while ((*last)->next) last = &(*last)->next;
            block = *last;
            *last = NULL;
            pool->idle_total -= block->size;
            pool->total -= block->size;
        }
        par_unlock();
        if (!block) return;
        pool->give_up(pool, block->memory);
        free(block);
    }
}

static void *obtain_within_limit(par_pool *pool, size_t size) {
    par_lock();
    bool fits = size <= pool->limit - pool->total;
    if (fits) pool->total += size;
    par_unlock();
    void *memory = fits ? pool->obtain(pool, size) : NULL;
    if (fits && !memory) {
        par_lock();
        pool->total -= size;
        par_unlock();
    }
    return memory;
}

par_block *par_pool_take(par_pool *pool, size_t bytes) {
    if (bytes > SIZE_MAX / 4) return NULL;
    size_t size = size_class(bytes);
    par_lock();
    par_block *block = best_fit(&pool->idle, pool, size, 2 * size);
    if (block) pool->idle_total -= block->size;
    par_unlock();
    if (block) return block;

    block = malloc(sizeof *block);
    if (!block) return NULL;
    *block = (par_block){.pool = pool, .memory = obtain_within_limit(pool, size), .size = size};
    if (!block->memory) {
        par_pool_trim(pool, 0);
        block->memory = obtain_within_limit(pool, size);
    }
    if (block->memory) return block;
    free(block);
    return NULL;
}

void par_pool_return(par_block *blocks) {
    while (blocks) {
        par_block *block = blocks;
        par_pool *pool = block->pool;
        blocks = block->next;
        par_lock();
        block->next = pool->idle;
        pool->idle = block;
        bool too_much = (pool->idle_total += block->size) > pool->idle_limit;
        par_unlock();
        if (too_much) par_pool_trim(pool, pool->idle_limit);
    }
}

void *par_scratch(par_call *call, par_place place, size_t bytes) {
    if (place == PAR_DEVICE && bytes < call->workspace.bytes) {
        par_workspace *w = &call->workspace;
        char *memory = w->next;
        bytes = par_round_up(bytes, ALIGNMENT);
        *w = (par_workspace){memory + bytes, w->bytes - bytes};
        return memory;
    }
    par_pool *pool = place == PAR_HOST ? &par_host_pool : call->device->pool(call, place);
    par_block *block = best_fit(&call->spare, pool, bytes, 2 * bytes + ALIGNMENT);
    if (!block) block = par_pool_take(pool, bytes);
    if (!block) block = best_fit(&call->spare, pool, bytes, SIZE_MAX);
    if (!block) {
        par_fail(call, PAR_ERROR_MEMORY, "there is no room for %zu bytes of scratch in %s", bytes,
                 place != PAR_DEVICE       ? "host memory; free some, or work on a smaller range"
                 : pool->limit != SIZE_MAX ? "device memory; raise PAR_DEVICE_MEMORY, or use USING_MULTI_CORE"
                                           : "device memory; free some, or use USING_MULTI_CORE");
        return NULL;
    }
    block->next = call->held;
    call->held = block;
    return block->memory;
}

void par_release_scratch(par_call *call, par_block *mark) {
    while (call->held != mark) {
        par_block *block = call->held;
        call->held = block->next;
        block->next = call->spare;
        call->spare = block;
    }
}
