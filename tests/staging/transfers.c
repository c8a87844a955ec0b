/* Stands in for the GPU's memory and streams, so that dispatch's staging runs on any machine. "Device" and pinned
 * blocks are heap memory. A copy happens only once something waits for it, so a missing wait gives a wrong answer.
 * It serves one thread. */
#include "core/pool.h"
#include "core/settings.h"
#include "dispatch/recordings/recording.h"
#include "staging/device.h"
#include "staging/require.h"

#include <stdalign.h>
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
    stream streams[PAR_STREAMS];
};

static block *blocks;
static struct par_lane lane;
static _Thread_local bool is_open;

bool stand_in_is_open(void) { return is_open; }
static bool in_a_graph;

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
static bool free_block(void *memory);
static void give_up(par_pool *pool, void *memory) { (void)pool, free_block(memory); }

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

static bool free_block(void *memory) {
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
static par_status copy(par_call *call, par_stream_id id, void *to, const void *from, size_t bytes) {
    stream *s = &lane.streams[id];
    /* The pipeline's own streams would stall on pageable memory. */
    REQUIRE(id == PAR_COMPUTE || (lies_in_one_block(to, bytes) && lies_in_one_block(from, bytes)));
    REQUIRE(s->issued - s->done < MOST_PENDING);
    size_t k = s->issued++ % MOST_PENDING;
    s->copies[k].to = to, s->copies[k].from = from, s->copies[k].bytes = bytes;
    return id == PAR_COMPUTE ? run_until(s, s->issued) : PAR_OK;
}

static par_status set_mark(par_call *call, par_stream_id id, int slot) {
    lane.streams[id].marks[slot] = lane.streams[id].issued;
    return PAR_OK;
}

static par_status await(par_call *call, par_stream_id id, int slot) {
    return run_until(&lane.streams[id], lane.streams[id].marks[slot]);
}

static par_status follow(par_call *call, par_stream_id id, int slot) { return await(call, id, slot); }

typedef struct {
    par_step step;
    const par_move_job *job;
    int64_t most;
} move;

static par_status run_move(par_call *call, par_step *step) {
    const par_move_job *job = ((move *)step)->job;
    REQUIRE(job->count <= ((move *)step)->most);
    if (par_is_contiguous(&job->to, job->type) && par_is_contiguous(&job->from, job->type)) {
        memcpy(job->to.base, job->from.base, (size_t)job->count * job->type.size);
        return PAR_OK;
    }
    REQUIRE(place_of(par_address_of(&job->to, 0)) != PAR_HOST && place_of(par_address_of(&job->from, 0)) != PAR_HOST);
    for (int64_t i = 0; i < job->count; i++)
        memcpy(par_address_of(&job->to, i), par_address_of(&job->from, i), job->type.size);
    return PAR_OK;
}

static par_status prepare_move(par_call *call, const par_move_job *job, par_step **step) {
    move *m = par_call_memory(call, sizeof *m, alignof(move));
    if (!m) return PAR_ERROR_MEMORY;
    *m = (move){{run_move}, job, job->count};
    *step = &m->step;
    return PAR_OK;
}

static par_status prepare_streams(par_call *call) { return PAR_OK; }

static par_status open_lane(par_call *call, par_device_queue *queue, par_home home) {
    device_pool.limit = par_get_settings()->device_memory;
    call->lane = &lane;
    is_open = true;
    return PAR_OK;
}

/* Primitives and moves have finished already. */
static par_status wait_for_call(par_call *call) {
    REQUIRE(!in_a_graph);
    return PAR_OK;
}

static par_status close_lane(par_call *call, bool detach) {
    for (stream *s = lane.streams; s < lane.streams + PAR_STREAMS; s++) run_until(s, s->issued);
    call->lane = NULL;
    is_open = false;
    return PAR_OK;
}

static par_place locate(const void *pointer, par_home *home) {
    par_place place = place_of(pointer);
    if (place == PAR_DEVICE) home->device = 0;
    return place;
}

static par_pool *pool_of(par_call *call, par_place place) { return place == PAR_DEVICE ? &device_pool : &pinned_pool; }

static par_status allocate(par_call *call, par_place place, size_t bytes, void **memory) {
    *memory = obtain(pool_of(call, place), bytes ? bytes : 1);
    return PAR_OK;
}

static void trim(void) { par_pool_trim(&device_pool, 0), par_pool_trim(&pinned_pool, 0); }
static size_t capacity(const par_call *call) { return device_pool.limit < INT32_MAX ? device_pool.limit : INT32_MAX; }
static int ordinal(const par_call *call) { return 0; }
static int count(void) { return 1; }
static bool memory_exists(void) { return true; }
static bool in_use(void) { return false; }

static par_status create_queue(par_call *call, par_device_queue **queue, par_home home, void *users_stream) {
    *queue = (par_device_queue *)&lane;
    return PAR_OK;
}

static par_status wait_for_queue(par_call *call, par_device_queue *queue) { return PAR_OK; }
static void destroy_queue(par_device_queue *queue) {}
static bool wait_for_all_queues(void) { return false; }

/* A graph is the step that was captured, which is then run as it stands. */
struct par_device_graph {
    par_playback playback;
};

static par_device_graph *open_one;

static par_status open_graph(par_call *call, par_device_queue *queue, par_device_graph **graph) {
    if (!*graph) *graph = calloc(1, sizeof **graph);
    REQUIRE(*graph);
    open_one = *graph;
    return open_lane(call, queue, (par_home){NULL, 0});
}

static par_status capture(par_call *call, par_step *step, par_capture_aim aim) {
    if (aim == PAR_AS_OWN_GRAPH) open_one->playback = *(par_playback *)step;
    return PAR_OK;
}

static par_status launch(par_call *call, const par_device_graph *graph) {
    par_playback playback = graph->playback;
    in_a_graph = true;
    par_status status = playback.step.run(call, &playback.step);
    in_a_graph = false;
    return status;
}

static void destroy_graph(par_device_graph *graph) { free(graph); }

static bool can_compile(void) { return true; }
static const char *hazard(par_definition *function) {
    return strstr(function->source.text, "printf") ? "it prints" : NULL;
}

static par_status compile_check(par_call *call, par_definition *function) {
    return par_fail(call, PAR_ERROR_UNAVAILABLE, "the stand-in for the GPU has no compiler; use the real library");
}
// NOLINTEND(misc-unused-parameters)

const par_device_table stand_in_device = {
    .free = free_block,
    .copy = copy,
    .mark = set_mark,
    .await = await,
    .follow = follow,
    .open = open_lane,
    .wait = wait_for_call,
    .close = close_lane,
    .place = locate,
    .pool = pool_of,
    .alloc = allocate,
    .trim = trim,
    .capacity = capacity,
    .ordinal = ordinal,
    .count = count,
    .memory_exists = memory_exists,
    .in_use = in_use,
    .create_queue = create_queue,
    .wait_for_queue = wait_for_queue,
    .destroy_queue = destroy_queue,
    .wait_for_all_queues = wait_for_all_queues,
    .open_graph = open_graph,
    .capture = capture,
    .launch = launch,
    .destroy_graph = destroy_graph,
    .compile_check = compile_check,
    .can_compile = can_compile,
    .hazard = hazard,
    .prepare_move = prepare_move,
    .prepare_streams = prepare_streams,
};
