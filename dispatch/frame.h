/* One call in progress, as dispatch sees it.
 *
 * An algorithm's body reads its arguments into expressions, then runs primitives. Everything that it takes belongs to
 * the frame, so any function here that gets one reports an error by leaving the body (a longjmp), and returns only on
 * success. A body may be run again from the start on another backend, so it writes the user's memory only once
 * nothing but the GPU itself can fail. */
#ifndef PAR_FRAME_H
#define PAR_FRAME_H

#include "core/backend.h"
#include "core/device.h"

#include <setjmp.h>
#include <stdalign.h>

/* What the body has learnt from the arguments. */
typedef struct {
    struct par_access *accesses; /* for the overlap check */
    int arguments;               /* of maps and bindings */
    par_home home;
    bool device_data, host_data, has_struct;
    bool cuda_memory; /* anything that GPU work may still be using */

    /* Set by the body before it reads what they govern. */
    bool element_wise; /* written element i may share bytes with read element i */
    bool may_write;    /* functors may take writable arguments */
    bool gpu_pays;     /* USING_AUTO should take host memory to a running GPU */
} par_facts;

typedef struct {
    par_call call;
    const par_arg *args;
    size_t count; /* without the backend */
    par_facts facts;

    par_backend wanted;
    par_queue *queue;
    bool cuda_failed;  /* in an earlier run of the body */
    bool reclaimed;    /* likewise, the scratch of queued calls */
    bool ask_the_gpu;  /* whether pointers need classifying */
    bool staged;       /* the GPU's work involves host memory, so the call must wait for it */
    par_status status; /* of the throw */
    void *answer;      /* for bodies that are not algorithms */

    jmp_buf exit;
    char *free, *free_end;
    struct par_page *pages, *spare_pages;
    alignas(16) char first_page[8192];
} par_frame;

typedef void par_body(par_frame *f);

/* Runs a body with backend choice, fallback and error reporting. The last of `args` is the backend or queue. */
par_status par_run(par_site site, const char *name, par_body *body, const par_arg *args, size_t count, void *answer);

/* Defines the function behind the macro name_p. */
#define PAR_ALGORITHM(name)                                                 \
    static par_body name##_body;                                            \
    int par_call_##name(par_site site, const par_arg *args, size_t count) { \
        return par_run(site, #name "_p", name##_body, args, count, NULL);   \
    }                                                                       \
    static void name##_body(par_frame *f)

/* Argument k if the call has `count` of them, so that it was not left out; else NULL. */
static inline const par_arg *par_optional(const par_frame *f, size_t k, size_t count) {
    return f->count == count ? &f->args[k] : NULL;
}

/* The k-th argument from the end, the backend aside. */
static inline const par_arg *par_from_end(const par_frame *f, size_t k) { return &f->args[f->count - 1 - k]; }

__attribute__((noreturn, cold, format(printf, 3, 4))) void par_throw(par_frame *f, par_status status,
                                                                     const char *format, ...);
/* For an error that has been recorded already. */
__attribute__((noreturn, cold)) void par_rethrow(par_frame *f, par_status status);

static inline void par_try(par_frame *f, par_status status) {
    if (status != PAR_OK) par_rethrow(f, status);
}

__attribute__((cold)) void par_add_page(par_frame *f, size_t bytes);

/* Small uninitialised host memory that lasts until the body ends. */
static inline void *par_new(par_frame *f, size_t bytes, size_t align) {
    if (bytes + align > (size_t)(f->free_end - f->free)) par_add_page(f, bytes + align);
    char *memory = f->free + (-(uintptr_t)f->free & (align - 1));
    f->free = memory + bytes;
    return memory;
}

/* par_scratch that throws. */
void *par_take(par_frame *f, par_place place, int64_t count, size_t size);

/* A point in the body. Going back to it gives up the scratch and the par_new memory that were taken since. */
typedef struct {
    struct par_block *held;
    struct par_page *pages;
    char *free, *free_end;
} par_checkpoint;

static inline par_checkpoint par_here(const par_frame *f) {
    return (par_checkpoint){f->call.held, f->pages, f->free, f->free_end};
}

void par_go_back(par_frame *f, par_checkpoint point);

/* Runs a block of several writing steps as a rehearsal first, so that none writes unless all can. */
#define PAR_ALL_OR_NOTHING(f) for (int passes_ = par_begin_passes(f); passes_; passes_ = par_next_pass(f, passes_))

/* Runs a block as a rehearsal alone. */
#define PAR_REHEARSAL(f) for (int passes_ = par_begin_passes(f); passes_; par_next_pass(f, passes_), passes_ = 0)

static inline int par_begin_passes(par_frame *f) {
    int passes = f->call.rehearsal ? 1 : 2;
    f->call.rehearsal = true;
    return passes;
}

/* What follows a rehearsal must not fail for want of a page to describe it on. */
static inline int par_next_pass(par_frame *f, int passes) {
    enum { HEADROOM = 4096 };
    if (passes == 2) {
        if (f->free_end - f->free < HEADROOM) par_add_page(f, HEADROOM);
        f->call.rehearsal = false;
    }
    return passes - 1;
}

/* Checks for overlaps and settles the backend, the first time. All arguments must have been read. */
void par_start(par_frame *f);

static inline bool par_on_gpu(par_frame *f) {
    par_start(f);
    return f->call.backend->id == USING_CUDA;
}

/* Gives the call a lane, and waits for whatever it must come after. */
void par_reach_gpu(par_frame *f);

/* Waits for the call's work so far. */
static inline void par_wait(par_frame *f) {
    if (f->call.lane) par_try(f, par_gpu_wait(&f->call));
}

/* Whether the call may return before the GPU has run it. */
bool par_may_detach(const par_frame *f);

#endif
