/* The primitives, cut into what is planned once and what is done for a range of elements.
 *
 * The serial backend does a task's whole range at once, and the multi-core backend hands out pieces of it. */
#ifndef PAR_TASKS_H
#define PAR_TASKS_H

#include "backend_serial/plan/plan.h"

/* Every task starts with this. Each par_*_task_init below prepares one, and writes nothing in a rehearsal. */
typedef struct par_task {
    par_range range;
    /* Does a piece of the range, which follows the last one unless the task says otherwise. False stops the task. */
    bool (*work)(struct par_task *task, const par_worker *w, par_range piece);
    par_worker worker; /* the calling thread's */
    par_cpu_plan plan;
} par_task;

static inline par_cpu_plan *par_task_init(par_task *task, par_call *call, par_range range,
                                          bool (*work)(par_task *, const par_worker *, par_range)) {
    task->range = range;
    task->work = work;
    par_plan_init(&task->plan, call);
    return &task->plan;
}

/* Whether to go on after a task's init. */
static inline bool par_task_ready(const par_call *call, par_status status) {
    return status == PAR_OK && !call->rehearsal;
}

static inline void par_task_run(par_task *task) { task->work(task, &task->worker, task->range); }

/* Map and stencil: pieces may run in any order, side by side. */

typedef struct {
    const par_expr *array; /* or NULL */
    const par_step *value, *index;
    size_t copy; /* a lane */
    bool streaming;
} par_outlet;

void par_outlet_init(par_outlet *outlet, par_cpu_plan *plan, par_store store, int64_t count);

/* Evaluates and stores a batch of any length, using it up. Operand 0, if any, moves on by `operand_size` with each. */
void par_outlet_fill(const par_outlet *outlet, const par_cpu_plan *plan, const par_worker *w, par_batch *batch,
                     size_t operand_size);

typedef struct {
    par_task task;
    par_outlet outlet[2];
} par_map_task;

par_status par_map_task_init(par_map_task *t, par_call *call, const par_map_job *job);

typedef struct {
    par_task task;
    const par_stencil_job *job;
    const par_step *in;
    par_outlet outlet;
    int64_t reach;              /* in rows */
    int64_t border_x, border_y; /* that `in` has around the output */
    bool direct;                /* the interior can be read where it lies... */
    int64_t row;                /* ...with rows this many elements apart */
    int64_t tile_width, tile_height;
    size_t tile;
} par_stencil_task;

par_status par_stencil_task_init(par_stencil_task *t, par_call *call, const par_stencil_job *job);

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
    const par_step *value, *op;
    par_fold_kernel *fold;
    bool counts; /* `value` gives flags, to be counted */
    size_t size, halves, totals;
    par_subtrees so_far;
} par_reduce_task;

par_status par_reduce_task_init(par_reduce_task *t, par_call *call, const par_reduce_job *job);

/* On any thread: the total of a piece that is one subtree. */
void par_reduce_subtree(const par_reduce_task *t, const par_worker *w, par_range piece, void *total);

/* Takes such a total as the next piece, of `width` elements unless the range ends first. */
void par_reduce_append(par_reduce_task *t, const void *total, int64_t width);
void par_reduce_finish(par_reduce_task *t);

/* Extreme: pieces may run in any order, side by side. Each worker keeps its own best. */

typedef struct {
    par_task task;
    const par_extreme_job *job;
    const par_step *value, *order;
    const par_number_kernels *kernels; /* NULL for a user's order */
    size_t rivals, place[2], best[2];  /* of the worker, and of its current piece */
} par_extreme_task;

par_status par_extreme_task_init(par_extreme_task *t, par_call *call, const par_extreme_job *job);

/* Passes another worker's best on to the calling thread's. */
void par_extreme_collect(par_extreme_task *t, const par_worker *other);
void par_extreme_finish(par_extreme_task *t);

/* Find: pieces may run side by side. Those that start after one that stopped need not run. */

typedef struct {
    par_task task;
    const par_step *test;
    _Atomic int64_t found;
} par_find_task;

par_status par_find_task_init(par_find_task *t, par_call *call, const par_find_job *job);

/* Histogram: pieces may run in any order, and side by side once `shared` is set. */

typedef struct {
    par_task task;
    const par_histogram_job *job;
    const par_step *bin;
    size_t copies; /* of the counts that each worker has; with none, it adds to the job's */
    size_t stride, counts;
    bool shared;
} par_histogram_task;

par_status par_histogram_task_init(par_histogram_task *t, par_call *call, const par_histogram_job *job, bool for_team);

/* Adds a worker's counts of some bins to the job's. */
void par_histogram_collect(const par_histogram_task *t, const par_worker *w, par_range bins);

/* Scan and select. A team takes tiles through three phases, of which only the short second one must run in order. */

typedef struct {
    par_range range;
    int64_t open;   /* elements before the first start of a run */
    int64_t marked; /* runs that start here, or elements that are kept */
    int64_t place;  /* how many were marked before */
} par_tile;

typedef struct {
    void (*load)(par_task *task, const par_worker *w, par_tile *tile);
    void (*link)(par_task *task, const par_worker *w, par_tile *tile);
    void (*store)(par_task *task, const par_worker *w, const par_tile *tile);
} par_tile_phases;

typedef struct {
    par_task task;
    const par_scan_job *job;
    const par_step *value, *op, *heads, *keys;
    par_scan_loop *scan;
    int64_t tile;  /* the most elements in one; a power of two */
    bool by_tiles; /* the grouping shows in the result, so even one thread must work by whole tiles */
    bool keyed, streaming;
    size_t size, totals, flags, running, repeated, packed;
    const void *zero;
    void *carry;
    alignas(PAR_LINE) int64_t runs; /* every link writes it, so it is apart from what all threads read */
} par_scan_task;

extern const par_tile_phases par_scan_phases;
par_status par_scan_task_init(par_scan_task *t, par_call *call, const par_scan_job *job, bool for_team);
void par_scan_finish(par_scan_task *t);

enum { PAR_SELECT_OUTPUTS = 3 }; /* the two kept, then the rejected */

typedef struct {
    par_task task;
    const par_select_job *job;
    const par_step *value[2], *test;
    const par_expr *out[PAR_SELECT_OUTPUTS];
    size_t packed[PAR_SELECT_OUTPUTS], flags;
    bool streaming;
    int64_t tile;
    alignas(PAR_LINE) int64_t kept; /* as a scan's runs */
} par_select_task;

extern const par_tile_phases par_select_phases;
par_status par_select_task_init(par_select_task *t, par_call *call, const par_select_job *job, bool for_team);

#endif
