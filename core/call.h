/* One call in progress, as the backends see it: its errors, its memory and its options. */
#ifndef PAR_CALL_H
#define PAR_CALL_H

#include "core/arena.h"
#include "core/expr.h"

/* Device memory that is handed out piece by piece, and taken back all at once. Both are multiples of 256. */
typedef struct {
    char *next;
    size_t bytes;
} par_workspace;

/* Slow work that owns all it needs, so that any thread may do it at any time. Either function frees it. */
typedef struct par_errand {
    par_status (*run)(struct par_errand *errand);
    void (*drop)(struct par_errand *errand);
} par_errand;

typedef struct par_call {
    par_site site;
    const char *algorithm;
    const struct par_backend_table *backend;
    const struct par_device_table *device; /* set while the call has a lane */
    struct par_lane *lane;                 /* the stream and its belongings, when the GPU is involved */
    uint64_t capture;                      /* the number of the program's graph capture, once the call has met one */
    struct par_kept_team *team;            /* the multi-core backend's, while it keeps one for many steps */
    int threads;                           /* what the queue asked for, or 0 */
    bool spread;                           /* set by the multi-core backend once it has used a second thread */
    unsigned enqueued;                     /* counts the launches and copies that the device may have accepted */
    par_arena arena;                       /* holds the call's expressions, jobs and steps */
    struct par_block *held;                /* scratch in use, newest first */
    struct par_block *spare;               /* scratch that a later step may use too */
    par_workspace workspace;               /* if it has room, device scratch comes from here and not from a pool */
    /* If set, the call does not wait for a compiler. Preparing a step that needs one leaves an errand here, and fails
     * with PAR_ERROR_UNAVAILABLE. Once the errand has run, that step's kernel is there. */
    par_errand **postponed;
} par_call;

/* A job that is ready to run. It is the first member of a struct of the backend's own, in the call's arena. */
typedef struct par_step {
    par_status (*run)(par_call *call, struct par_step *step);
} par_step;

/* Records the cause and the remedy as this thread's error, after the call's place and algorithm. Returns status. */
__attribute__((format(printf, 3, 4))) par_status par_fail(const par_call *call, par_status status, const char *format,
                                                          ...);

/* Returns the status of a call that failed. */
#define PAR_OR_RETURN(...)                     \
    do {                                       \
        par_status status_ = (__VA_ARGS__);    \
        if (status_ != PAR_OK) return status_; \
    } while (0)

/* Prints a line on stderr if PAR_LOG is set. */
__attribute__((format(printf, 1, 2))) void par_log(const char *format, ...);

/* Records that the arena is full, and returns PAR_ERROR_MEMORY. */
__attribute__((cold)) par_status par_arena_is_full(const par_call *call);

/* Small uninitialised host memory that lasts as long as the call, or NULL after par_fail(PAR_ERROR_MEMORY). */
static inline void *par_call_memory(par_call *call, size_t bytes, size_t align) {
    void *memory = par_arena_alloc(&call->arena, bytes, align);
    if (!memory) par_arena_is_full(call);
    return memory;
}

/* Memory from a pool for the step that is being prepared, aligned to 256 bytes, or NULL after
 * par_fail(PAR_ERROR_MEMORY). It is that step's only while the step runs: other steps may use it between runs, so
 * preparing stores nothing in it, and each run finds it uninitialised. */
void *par_scratch(par_call *call, par_place place, size_t bytes);

static inline int64_t par_min64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t par_max64(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t par_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline size_t par_round_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }
static inline int par_bit_width(uint64_t x) { return x ? 64 - __builtin_clzll(x) : 0; }

/* The nearest powers of two, which are 1 for 0. */
static inline int64_t par_floor_power(int64_t x) { return (int64_t)1 << (63 - __builtin_clzll((uint64_t)x | 1)); }
static inline int64_t par_ceil_power(int64_t x) { return x > 1 ? 2 * par_floor_power(x - 1) : 1; }

#endif
