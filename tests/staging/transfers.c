/* Stands in for the GPU's memory and streams, so that dispatch's staging runs on any machine. "Device" and pinned
 * blocks are heap memory. A copy happens only once something waits for it, so a missing wait gives a wrong answer.
 * It serves one thread. */
#include "core/device.h"
#include "core/pool.h"
#include "core/settings.h"
#include "staging/require.h"

#include <string.h>

enum { MOST_PENDING = 256, GARBAGE = 0xcd };

typedef struct block {
    struct block *next;
    char *memory;
    size_t bytes;
    par_place place;
} block;

typedef struct {
    struct {
        void *to;
        const void *from;
        size_t bytes;
    } copies[MOST_PENDING];
    size_t issued, done, marks[PAR_SLOTS];
} stream;

struct par_lane {
    stream streams[PAR_STAGES];
};

static block *blocks;
static struct par_lane lane;

static block **link_to(const void *pointer) {
    block **link = &blocks;
    while (*link && (uintptr_t)pointer - (uintptr_t)(*link)->memory >= (*link)->bytes) link = &(*link)->next;
    return link;
}

static par_place place_of(const void *pointer) {
    const block *b = *link_to(pointer);
    return b ? b->place : PAR_HOST;
}

static void *obtain(par_pool *pool, size_t bytes);
static void give_up(par_pool *pool, void *memory) { (void)pool, par_gpu_free(memory); }

static par_pool device_pool = {obtain, give_up, .idle_limit = SIZE_MAX};
static par_pool pinned_pool = {obtain, give_up, .limit = SIZE_MAX, .idle_limit = SIZE_MAX};

static void *obtain(par_pool *pool, size_t bytes) {
    block *b = malloc(sizeof *b);
    REQUIRE(b);
    *b = (block){blocks, par_host_alloc(bytes), bytes, pool == &device_pool ? PAR_DEVICE : PAR_PINNED};
    REQUIRE(b->memory);
    blocks = b;
    return memset(b->memory, GARBAGE, bytes);
}

bool par_gpu_free(void *memory) {
    block **link = link_to(memory), *b = *link;
    if (!b) return false;
    *link = b->next;
    free(b->memory);
    free(b);
    return true;
}

static par_status run_until(stream *s, size_t mark) {
    for (; s->done < mark; s->done++) {
        size_t k = s->done % MOST_PENDING;
        memcpy(s->copies[k].to, s->copies[k].from, s->copies[k].bytes);
    }
    return PAR_OK;
}

static bool lies_in_one_block(const char *start, size_t bytes) {
    return *link_to(start) && *link_to(start) == *link_to(start + bytes - 1);
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)
par_status par_gpu_copy(par_call *call, par_stage stage, void *to, const void *from, size_t bytes) {
    stream *s = &lane.streams[stage];
    /* The pipeline's own streams would stall on pageable memory. */
    REQUIRE(stage == PAR_COMPUTE || (lies_in_one_block(to, bytes) && lies_in_one_block(from, bytes)));
    REQUIRE(s->issued - s->done < MOST_PENDING);
    size_t k = s->issued++ % MOST_PENDING;
    s->copies[k].to = to, s->copies[k].from = from, s->copies[k].bytes = bytes;
    return stage == PAR_COMPUTE ? run_until(s, s->issued) : PAR_OK;
}

par_status par_gpu_mark(par_call *call, par_stage stage, int slot) {
    lane.streams[stage].marks[slot] = lane.streams[stage].issued;
    return PAR_OK;
}

par_status par_gpu_await(par_call *call, par_stage stage, int slot) {
    return run_until(&lane.streams[stage], lane.streams[stage].marks[slot]);
}

par_status par_gpu_follow(par_call *call, par_stage stage, int slot) { return par_gpu_await(call, stage, slot); }

par_status par_gpu_move(par_call *call, const par_layout *to, const par_layout *from, par_type type, int64_t count) {
    if (call->rehearsal) return PAR_OK;
    if (!to->width && !from->width && to->step == type.size && from->step == type.size) {
        memcpy(to->base, from->base, (size_t)count * type.size);
        return PAR_OK;
    }
    REQUIRE(place_of(par_address_of(to, 0)) != PAR_HOST && place_of(par_address_of(from, 0)) != PAR_HOST);
    for (int64_t i = 0; i < count; i++) memcpy(par_address_of(to, i), par_address_of(from, i), type.size);
    return PAR_OK;
}

par_status par_gpu_open(par_call *call, par_gpu_queue *queue, par_home home) {
    device_pool.limit = par_get_settings()->device_memory;
    call->lane = &lane;
    return PAR_OK;
}

/* Primitives and moves have finished already. */
par_status par_gpu_wait(par_call *call) { return PAR_OK; }

par_status par_gpu_close(par_call *call, bool detach) {
    for (stream *s = lane.streams; s < lane.streams + PAR_STAGES; s++) run_until(s, s->issued);
    call->lane = NULL;
    return PAR_OK;
}

par_place par_gpu_place(const void *pointer, par_home *home) {
    par_place place = place_of(pointer);
    if (place == PAR_DEVICE) home->device = 0;
    return place;
}

par_pool *par_gpu_pool(par_call *call, par_place place) { return place == PAR_DEVICE ? &device_pool : &pinned_pool; }

par_status par_gpu_alloc(par_call *call, par_place place, size_t bytes, void **memory) {
    *memory = obtain(par_gpu_pool(call, place), bytes ? bytes : 1);
    return PAR_OK;
}

void par_gpu_trim(void) { par_pool_trim(&device_pool, 0), par_pool_trim(&pinned_pool, 0); }
size_t par_gpu_capacity(const par_call *call) { return device_pool.limit < INT32_MAX ? device_pool.limit : INT32_MAX; }
int par_gpu_device(const par_call *call) { return 0; }
bool par_gpu_memory_exists(void) { return true; }
bool par_gpu_in_use(void) { return false; }

par_status par_gpu_queue_create(par_call *call, par_gpu_queue **queue, par_home home, void *users_stream) {
    *queue = (par_gpu_queue *)&lane;
    return PAR_OK;
}

par_status par_gpu_queue_wait(par_call *call, par_gpu_queue *queue) { return PAR_OK; }
void par_gpu_queue_destroy(par_gpu_queue *queue) {}
bool par_gpu_wait_for_queues(void) { return false; }

par_status par_gpu_compile_check(par_call *call, par_definition *function) {
    return par_fail(call, PAR_ERROR_UNAVAILABLE, "the stand-in for the GPU has no compiler; use the real library");
}
// NOLINTEND(misc-unused-parameters)
