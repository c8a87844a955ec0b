/* One call in progress, as dispatch and the algorithms see it.
 *
 * An algorithm's body reads its arguments into expressions, and adds steps. Adding a step prepares it. The steps run,
 * in order, once the body has returned, so whatever can fail has done so before the caller's memory is written.
 *
 * Everything that a body takes belongs to the frame. Any function that gets a frame therefore reports an error by
 * leaving the body (a longjmp), and returns only on success. A body may then run again, for another backend. */
#ifndef PAR_FRAME_H
#define PAR_FRAME_H

#include "core/backend.h"
#include "core/pool.h"
#include "dispatch/fastest/contest.h"

#include <setjmp.h>
#include <stdalign.h>

/* What the body has learnt from the arguments. */
typedef struct {
    struct par_access *accesses; /* for the overlap check */
    struct par_checks *checks;   /* under PAR_CHECK=1, else NULL */
    int arguments;               /* of maps and bindings */
    par_home home;
    bool device_data, host_data, has_struct;
    bool cuda_memory;    /* anything that GPU work may still be using */
    bool functor_writes; /* through a pointer parameter */
    bool has_around, has_neighbour_step, nests_arounds;
    struct par_tuple_entry *tuples;
    struct par_flag_user *flag_users;       /* see range_check.h */
    struct par_segment_view *segment_views; /* see segments.h */
    int *range_flag;
    int64_t watched_length; /* of the arrays that watched indices lead into; -1 if they differ */

    /* See fastest/fastest.h. */
    uint64_t elements, bytes; /* of the ranges, and of the caller's arrays and tables */
    bool fastest;             /* USING_AUTO is `wanted`, but host data may go to the GPU too */
    bool timed;               /* the frame's `contest` is set */
    bool relays;              /* the call is on the CPU, and may hand work over */

    /* Set by the body before it reads what they govern. */
    bool element_wise;    /* written element i may share bytes with read element i */
    bool indexed_freely;  /* arrays are not walked in order */
    bool may_write;       /* functors may take writable arguments */
    bool may_look_around; /* they may take a par_around */
    bool range_at_once;   /* PAR_ERROR_RANGE is not left to par_queue_wait */
    bool gpu_pays;        /* USING_AUTO should take host memory to a running GPU */
    bool can_shrink;      /* it could do with less of the GPU's memory; see staging/portions.h */
} par_facts;

typedef struct par_pending {
    struct par_pending *next;
    par_step *step;
    bool writes; /* to the caller's memory */
} par_pending;

typedef struct {
    par_call call;
    const par_arg *args;
    size_t count; /* without the backend */
    par_facts facts;
    par_block *apart;                     /* scratch that no checkpoint releases */
    par_pending *pending, **last_pending; /* the steps that have not run yet */

    par_backend wanted;
    par_queue *queue;
    struct par_ranks *ranks;  /* if the range is spread over several; see ranks/meeting.h */
    par_recording *recording; /* that keeps the steps, or NULL if they are to run */
    bool cuda_failed;         /* in an earlier run of the body */
    bool reclaimed;           /* likewise, the scratch of queued calls */
    int shrunk;               /* how often the call has settled for less of the GPU's memory */
    bool ask_the_gpu;         /* whether pointers need classifying */
    bool staged;              /* the GPU's work involves host memory, so the call must wait for it */
    bool wrote;               /* a step may have written the caller's memory */
    par_status status;        /* of the throw */
    void *answer;             /* for bodies that are not algorithms */
    par_contest contest;

    jmp_buf exit;
    alignas(16) char first_page[16 << 10]; /* of the arena, so that a small call allocates nothing */
} par_frame;

typedef void par_body(par_frame *f);

/* Runs a body and its steps, with backend choice, fallback and error reporting. The last of `args` is the backend or
 * queue. */
par_status par_run(par_site site, const char *name, par_body *body, const par_arg *args, size_t count, void *answer);

/* Runs a body and its steps once, on a frame that is set up as par_run's is. An error is recorded, but not reported. */
par_status par_run_once(par_frame *f, par_body *body);

/* The device that the library was built for, or NULL. */
static inline const par_device_table *par_device(void) { return par_cuda_backend.device; }

/* ---- Errors ---- */

__attribute__((noreturn, cold, format(printf, 3, 4))) void par_throw(par_frame *f, par_status status,
                                                                     const char *format, ...);
/* For an error that has been recorded already. */
__attribute__((noreturn, cold)) void par_rethrow(par_frame *f, par_status status);

static inline void par_try(par_frame *f, par_status status) {
    if (status != PAR_OK) par_rethrow(f, status);
}

/* ---- Memory ---- */

/* Small uninitialised host memory that lasts as long as the call. */
static inline void *par_new(par_frame *f, size_t bytes, size_t align) {
    void *memory = par_call_memory(&f->call, bytes, align);
    if (!memory) par_rethrow(f, PAR_ERROR_MEMORY);
    return memory;
}

/* A copy of a value in such memory. */
#define PAR_NEW(f, ...)                                                                     \
    __extension__({                                                                         \
        __typeof__(__VA_ARGS__) *new_ = par_new(f, sizeof *new_, __alignof__(__VA_ARGS__)); \
        *new_ = __VA_ARGS__;                                                                \
        new_;                                                                               \
    })

/* Scratch for the steps that are added from now on. Earlier steps may use the same memory, so only a step fills it. */
void *par_take(par_frame *f, par_place place, int64_t count, size_t size);

/* Scratch that no step shares, and that lasts as long as the call. */
void *par_take_apart(par_frame *f, par_place place, size_t bytes);

/* Releasing the scratch that was taken since a checkpoint lets the steps that are added afterwards use it. */
typedef struct par_block *par_checkpoint;
static inline par_checkpoint par_here(const par_frame *f) { return f->call.held; }
static inline void par_release_since(par_frame *f, par_checkpoint point) {
    if (f->call.held != point) par_release_scratch(&f->call, point);
}

/* ---- Steps ---- */

static inline void par_add_step(par_frame *f, par_step *step, bool writes) {
    par_pending *pending = PAR_NEW(f, (par_pending){NULL, step, writes});
    *f->last_pending = pending;
    f->last_pending = &pending->next;
}

/* Runs the steps so far, for a body that needs a value from them. They should write only scratch. */
void par_catch_up(par_frame *f);

/* ---- The backend ---- */

/* Checks for overlaps and settles the backend. All arguments must have been read. */
void par_settle_backend(par_frame *f);

static inline const par_backend_table *par_backend_of(par_frame *f) {
    if (!f->call.backend) par_settle_backend(f);
    return f->call.backend;
}

static inline bool par_on_gpu(par_frame *f) { return par_backend_of(f)->id == USING_CUDA; }

/* Gives the call a lane, and waits for whatever it must come after. */
void par_reach_gpu(par_frame *f);

/* Waits for what the call has enqueued. */
static inline par_status par_wait(par_call *call) { return call->lane ? call->device->wait(call) : PAR_OK; }

/* Whether the call may return before the GPU has run it. */
bool par_may_detach(const par_frame *f);

#endif
