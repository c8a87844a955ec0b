/* The primitives, cut into what is planned once and what is done for a range of elements.
 *
 * A task is the CPU's kind of step. The serial backend does its whole range at once, and the multi-core backend hands
 * out pieces of it. */
#ifndef PAR_TASKS_H
#define PAR_TASKS_H

#include "backend_serial/plan/plan.h"

typedef struct par_task par_task;

/* The parts of one run. Those that are optional run on the calling thread. */
typedef struct {
    void (*begin)(par_task *task);
    /* Does a piece of the range, which follows the last one unless the task says otherwise. False stops the task. */
    bool (*work)(par_task *task, const par_worker *w, par_range piece);
    void (*end)(par_task *task);
} par_task_parts;

/* A team takes the tiles of a scan or a selection through three phases. Only the short second one runs in order. */
typedef struct {
    par_range range;
    int64_t open;   /* elements before the first start of a run */
    int64_t marked; /* runs that start here, or elements that are kept */
    int64_t place;  /* how many were marked before */
} par_chained_tile;

typedef struct {
    void (*load)(par_task *task, const par_worker *w, par_chained_tile *tile);
    void (*link)(par_task *task, const par_worker *w, par_chained_tile *tile);
    void (*store)(par_task *task, const par_worker *w, const par_chained_tile *tile);
} par_tile_phases;

/* Every task starts with this. */
struct par_task {
    par_step step;
    const par_task_parts *parts;
    const par_tile_phases *phases; /* NULL unless a team must take the pieces through them */
    par_step *next;                /* a task that belongs to the same step, and runs after this one; or NULL */
    par_range range;               /* of this run */
    int64_t unit;                  /* if set, pieces must be multiples of this power of two */
    par_worker worker;             /* the calling thread's */
    char *worker_memory;
    const char
        *plan_end; /* in the arena, where the job and its trees lie just before the task, and its terms after it */
    par_cpu_plan plan;
};

/* A task of `bytes` bytes with an empty plan, whose step runs it on the calling thread; NULL if there is no memory. */
void *par_new_task(par_call *call, size_t bytes, size_t align, const par_task_parts *parts, const par_range *aim);
#define PAR_NEW_TASK(T, call, parts, aim) ((T *)par_new_task(call, sizeof(T), alignof(T), parts, aim))

/* Once the plan is complete: takes the memory of the calling thread's worker, and gives the task as a step. */
par_status par_task_to_step(par_task *task, par_step **step);

void par_task_begin(par_task *task);

/* For `begin`, in a task whose work is so many units of about so many elements, in an order of its own. Its range then
 * counts those elements, each unit rounded to a power of two. */
static inline void par_work_in_units(par_task *task, int64_t units, int64_t elements) {
    task->unit = par_floor_power(elements);
    task->range = (par_range){0, units * task->unit};
}

#define PAR_EACH_UNIT(number, task, piece) \
    for (int64_t number = (piece).first / (task)->unit; number * (task)->unit < par_end_of(piece); number++)

static inline void par_task_end(par_task *task) {
    if (task->parts->end) task->parts->end(task);
}

/* Map: pieces may run in any order, side by side. */

/* A store, planned. */
typedef struct {
    const par_term *out, *value;
    size_t copy; /* a strip, if the value must be set aside */
} par_outlet;

void par_outlet_init(par_outlet *outlet, par_cpu_plan *plan, par_store store, bool streaming);

par_status par_prepare_map_task(par_call *call, const par_map_job *job, par_step **step);

/* Reduce: every operator joins along the tree of a floating-point sum, so the pieces do not show in the result. */

/* The totals of the complete subtrees among `count` consecutive elements, the largest first. */
typedef struct {
    int64_t count;
    size_t depth;
    char *totals;
} par_subtrees;

typedef struct {
    par_task task;
    const par_reduce_job *job;
    const par_term *value, *op;
    par_fold_kernel *fold;
    const par_vector_loops *fours; /* of a user's operator */
    size_t size, halves, pairs, totals, own_totals;
    par_subtrees so_far;
} par_reduce_task;

par_status par_prepare_reduce_task(par_call *call, const par_reduce_job *job, par_step **step);

/* On any thread: the total of a piece that is one subtree. */
void par_reduce_subtree(const par_reduce_task *t, const par_worker *w, par_range piece, void *total);

/* Takes such a total as the next piece, of `width` elements unless the range ends first. */
void par_reduce_append(par_reduce_task *t, const void *total, int64_t width);

/* Extreme: pieces may run in any order, side by side. Each worker keeps its own best. */

typedef struct {
    const par_extreme_job *job;
    const par_term *value, *order;
    const par_number_kernels *kernels; /* NULL for a user's order */
    size_t place[2], best[2];          /* of the worker, and of its current piece */
    size_t rivals, repeated;           /* a strip of copies of a best element, and that one's place */
} par_extreme_search;

typedef struct {
    par_task task;
    int searches;
    par_extreme_search search[2];
} par_extreme_task;

par_status par_prepare_extreme_task(par_call *call, const par_extreme_job *job, par_step **step);

/* Passes another worker's best on to the calling thread's. */
void par_extreme_collect(par_extreme_task *t, const par_worker *other);

/* Find: pieces may run side by side. Those that start after one that stopped need not run. */

par_status par_prepare_find_task(par_call *call, const par_find_job *job, par_step **step);

/* Segmented reduction: pieces may run in any order, side by side. */

par_status par_prepare_segmented_reduce_task(par_call *call, const par_segmented_reduce_job *job, par_step **step);

/* Sift: pieces may run in any order, side by side. */

par_status par_prepare_sift_task(par_call *call, const par_sift_job *job, par_step **step);

/* Scan and select: pieces run in order, or through their phases. */

typedef struct {
    par_task task;
    const par_scan_job *job;
    const par_term *value, *op, *heads, *out;
    par_outlet *keys;
    par_scan_loop *scan;
    int64_t tile;  /* the most elements in one; a power of two */
    bool by_tiles; /* the grouping shows in the result, so even one thread must work by whole tiles */
    bool keyed, streaming;
    size_t size, totals, flags, running, repeated, packed, carry_place;
    const void *zero;
    void *carry;
    alignas(PAR_LINE) int64_t runs; /* every link writes it, so it is apart from what all threads read */
} par_scan_task;

par_status par_prepare_scan_task(par_call *call, const par_scan_job *job, bool for_team, par_step **step);

/* An output of a selection, with the room in which a tile's elements are packed for it. */
typedef struct {
    const par_term *out, *value;
    bool passes; /* what the test says of the elements that it gets */
    size_t packed;
} par_select_output;

typedef struct {
    par_task task;
    const par_select_job *job;
    const par_term *tested, *test;
    int outputs;
    par_select_output *output;
    size_t flags;
    bool streaming;
    int64_t tile;
    alignas(PAR_LINE) int64_t kept; /* apart, like a scan's `runs` */
} par_select_task;

par_status par_prepare_select_task(par_call *call, const par_select_job *job, bool for_team, par_step **step);

/* Along an axis: units may run in any order, side by side, unless the task has phases. `threads` is how many the units
 * are cut for, and 0 on the serial backend. */

par_status par_prepare_reduce_along_task(par_call *call, const par_reduce_along_job *job, int threads, par_step **step);
par_status par_prepare_extreme_along_task(par_call *call, const par_extreme_along_job *job, int threads,
                                          par_step **step);
par_status par_prepare_scan_along_task(par_call *call, const par_scan_along_job *job, int threads, par_step **step);

#endif
