/* One call in progress, as the backends see it: its errors, its scratch and its options. */
#ifndef PAR_CALL_H
#define PAR_CALL_H

#include "core/expr.h"

typedef struct par_call {
    par_site site;
    const char *algorithm;
    const struct par_backend_table *backend;
    int threads;             /* what the queue asked for, or 0 */
    bool rehearsal;          /* see backend.h */
    bool spread;             /* set by the multi-core backend once it has used more than the calling thread */
    struct par_lane *lane;   /* the stream and its belongings, when the GPU is involved */
    struct par_block *held;  /* scratch in use, newest first */
    struct par_block *spare; /* scratch that this call has finished with, and may take again */
} par_call;

/* Records the cause and the remedy as this thread's error, after the call's file, line and algorithm. Returns status.
 */
__attribute__((format(printf, 3, 4))) par_status par_fail(const par_call *call, par_status status, const char *format,
                                                          ...);

/* Prints a line on stderr if PAR_LOG is set. */
__attribute__((format(printf, 1, 2))) void par_log(const char *format, ...);

/* Uninitialised memory from a pool, aligned to 256 bytes, or NULL after par_fail(PAR_ERROR_MEMORY). Dispatch takes it
 * back when the primitive returns. For the calling thread only. */
void *par_scratch(par_call *call, par_place place, size_t bytes);

static inline int64_t par_min64(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t par_max64(int64_t a, int64_t b) { return a > b ? a : b; }
static inline int64_t par_ceil_div(int64_t a, int64_t b) { return (a + b - 1) / b; }
static inline size_t par_round_up(size_t n, size_t unit) { return (n + unit - 1) / unit * unit; }

#endif
