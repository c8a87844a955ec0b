/* Evaluating expressions, a dense block of elements at a time.
 *
 * A primitive adds its expressions to a plan, which turns each node into a term with its loop chosen, and says what
 * other memory it needs. Threads share the plan, and each runs it in the memory of a worker of its own. */
#ifndef PAR_PLAN_H
#define PAR_PLAN_H

#include "backend_serial/kernels/kernels.h"
#include "backend_serial/plan/loops.h"
#include "backend_serial/tuning.h"
#include "core/backend.h"

#include <stdalign.h>
#include <string.h>

/* The ways to run a call: see calls.h. */
enum { PAR_BY_BATCH, PAR_AS_NEST, PAR_AROUND_ROWS };

typedef struct par_term {
    const par_expr *expr;
    const void *const *base; /* if set, element i is always at *base + i * stride, and there is nothing to compute */
    size_t stride;
    size_t size;      /* of an element */
    size_t strip;     /* holds the term's values: see par_strip */
    size_t spare;     /* a strip of indices, the room for a call's arguments, or a PAR_AROUND's window */
    int isa;          /* the best that a call may use */
    uint8_t way;      /* of a call */
    bool exclusive;   /* of a call whose output must be none of its inputs */
    bool streaming;   /* of an output array that is written past the caches */
    bool writes_back; /* of a call that may get a writable copy */
    union {
        par_apply_kernel *kernel;
        par_compare_kernel *compare;
        const par_vector_loops *loops; /* NULL if none suits the call */
        struct par_term *next;         /* constant, or PAR_AROUND */
        size_t word;                   /* of a PAR_ZIP that is woven from words of this size; else 0 */
    };
    uint64_t walks;
    union {
        const struct par_nest *nest;
        const struct par_around_call *around;
    };
    struct par_term *child[];
} par_term;

enum { PAR_PLAN_FUNCTIONS = 4, PAR_PLAN_INPUTS = 4 };

typedef struct {
    par_call *call;
    const par_move_kernels *move;
    int isa;
    bool failed;
    bool may_vary;               /* while terms are added: see par_add_final_term */
    const par_range *range;      /* the job's, which may change between runs */
    struct par_windows *windows; /* NULL without a PAR_AROUND */

    size_t strips;      /* bytes in a worker, for each element of a block */
    size_t idle_strips; /* those of them that are seldom full, and so need not fit the cache */
    size_t room, state;
    size_t align; /* of all three */
    size_t block; /* the most elements in one; a power of two */
    par_term *constants;
    const par_layout *rows; /* the first array whose rows are dense, and long enough for a vector loop */
    bool stops_at_rows;     /* blocks end with those rows */

    bool reads_far; /* its inputs are too large for the caches */
    int input_count;
    const par_layout *inputs[PAR_PLAN_INPUTS]; /* the first few that are read in runs */

    int64_t cost;  /* of an element, in 1/PAR_COST_SCALE cycles: a guess that leaves out the functions' bodies */
    bool may_loop; /* one of those bodies, so that it may cost anything, and not the same as last time */
    int function_count;
    par_definition *functions[PAR_PLAN_FUNCTIONS]; /* the first few */
} par_cpu_plan;

typedef struct {
    const par_move_kernels *move;
    size_t block;
    char *strips, *room, *state;
} par_worker;

/* Rows of `width` elements, each `pitch` elements after the one before. */
typedef struct {
    int64_t width, height, pitch;
} par_patch;

/* The elements of one block: `count` in a row from `first` on, or a patch that starts there, or those that `index`
 * lists. Only an indexed term takes the last two kinds. */
typedef struct {
    int64_t first;
    size_t count;
    const void *operand[2];
    const int64_t *index;
    const par_patch *patch;
} par_batch;

static inline par_batch par_batch_of(int64_t first, const par_patch *patch) {
    bool has_gaps = patch->height > 1 && patch->pitch != patch->width;
    return (par_batch){
        .first = first, .count = (size_t)(patch->width * patch->height), .patch = has_gaps ? patch : NULL};
}

void par_cpu_plan_init(par_cpu_plan *plan, par_call *call, const par_range *range);

/* Memory that lasts as long as the plan, or NULL, which sets plan->failed. */
static inline void *par_plan_memory(par_cpu_plan *plan, size_t bytes, size_t align) {
    void *memory = par_call_memory(plan->call, bytes, align);
    if (!memory) plan->failed = true;
    return memory;
}

/* NULL for NULL, and if there is no memory, which sets plan->failed. */
const par_term *par_add_term(par_cpu_plan *plan, const par_expr *e);
/* The same for a value that is computed once, and then only stored or summed. Unless it is an integer, which might
 * count or select, it may use vector math, whose last bits depend on where an element lies in its batch. */
const par_term *par_add_final_term(par_cpu_plan *plan, const par_expr *e);
par_term *par_add_indexed_term(par_cpu_plan *plan, const par_expr *e);

/* The same for an output tree. With `streaming`, its dense runs are written past the caches. */
const par_term *par_add_output(par_cpu_plan *plan, const par_expr *out, bool streaming);

static inline size_t par_reserve(par_cpu_plan *plan, size_t *used, size_t bytes, size_t align) {
    size_t offset = (*used + align - 1) & -align;
    *used = offset + bytes;
    if (align > plan->align) plan->align = align;
    return offset;
}

/* A strip holds one block of values. Room is uninitialised memory in each worker, and state starts as zeros. */
static inline size_t par_reserve_strip(par_cpu_plan *plan, par_type type) {
    return par_reserve(plan, &plan->strips, type.size, type.align ? type.align : 1);
}
static inline size_t par_reserve_room(par_cpu_plan *plan, size_t bytes, size_t align) {
    return par_reserve(plan, &plan->room, bytes, align);
}
static inline size_t par_reserve_state(par_cpu_plan *plan, size_t bytes, size_t align) {
    return par_reserve(plan, &plan->state, bytes, align);
}
static inline void *par_strip(const par_worker *w, size_t strip) { return w->strips + strip * w->block; }

/* Settles plan->block for a job of `count` elements. Call it after the last term and strip. */
void par_choose_block(par_cpu_plan *plan, int64_t count);
/* The same for a job that prefetches each next block. If it reads far, blocks are so short that the next can be under
 * way, whole, while one is computed. */
void par_choose_prefetched_block(par_cpu_plan *plan, int64_t count);
/* The same for a job that goes by patches, which are larger. */
void par_choose_patch_block(par_cpu_plan *plan, int64_t count);

/* Starts a worker in that many bytes, at any address. */
size_t par_worker_bytes(const par_cpu_plan *plan);
void par_worker_init(par_worker *w, const par_cpu_plan *plan, char *memory);

/* How many of `count` elements lie in the row of the first. */
static inline size_t par_count_in_row(const par_layout *l, int64_t first, size_t count) {
    return l->width ? (size_t)par_min64((int64_t)count, l->width - (first + l->skip) % l->width) : count;
}

/* How many of the elements from `first` to `end` the next block should have. */
static inline size_t par_block_length(const par_cpu_plan *plan, int64_t first, int64_t end) {
    size_t count = (size_t)par_min64(end - first, (int64_t)plan->block);
    return plan->stops_at_rows ? par_count_in_row(plan->rows, first, count) : count;
}

/* Hardware prefetchers stop at the end of a page, so this starts them on the pages of the block from `first` on. A plan
 * that reads far gets all of that block. */
void par_prefetch_pages(const par_cpu_plan *plan, int64_t first);

/* The same for the block after a batch, if that is whole before `end`. */
static inline void par_prefetch_next(const par_cpu_plan *plan, const par_batch *batch, int64_t end) {
    int64_t next = batch->first + (int64_t)batch->count;
    if (end - next >= (int64_t)plan->block) par_prefetch_pages(plan, next);
}

/* Evaluates a block and returns where its values are: in place, in the worker, or at `out`. That is only an offer, may
 * be NULL, and may share bytes with an input element for element. Values in the worker last until the term runs again.
 */
const void *par_compute_term(const par_term *term, const par_worker *w, const par_batch *batch, void *out);

static inline const void *par_evaluate(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    if (term->base) return (const void *)((uintptr_t)*term->base + (uintptr_t)batch->first * term->stride);
    return par_compute_term(term, w, batch, out);
}

static inline void par_evaluate_to(const par_term *term, const par_worker *w, const par_batch *batch, void *out) {
    const void *values = par_evaluate(term, w, batch, out);
    if (values != out) memcpy(out, values, batch->count * term->size);
}

/* An operator or an order, on `count` pairs of operands. */
static inline const void *par_evaluate_pairs(const par_term *op, const par_worker *w, size_t count, const void *left,
                                             const void *right, void *out) {
    return par_compute_term(op, w, &(par_batch){.count = count, .operand = {left, right}}, out);
}

/* *result = op(*left, *right), where `result` may be either. */
void par_join(const par_term *op, const par_worker *w, void *result, const void *left, const void *right);

/* The arguments for the `once` or `scan` of such an operator or order, if it is a call. The first two are unset. */
void **par_bound_arguments(const par_term *op, const par_worker *w);

const par_number_kernels *par_kernels_of(const par_cpu_plan *plan, par_type type);
par_apply_kernel *par_conversion_of(const par_cpu_plan *plan, par_type from, par_type to);

/* Where `count` elements of an array lie, if they are dense and aligned there; else NULL. */
static inline void *par_dense_at(const par_expr *array, int64_t first, size_t count) {
    const par_layout *l = &array->layout;
    if ((l->step != array->type.size && count > 1) || par_count_in_row(l, first, count) < count) return NULL;
    char *start = par_address_of(l, first);
    return (uintptr_t)start & (array->type.align - 1U) ? NULL : start;
}

/* The same for an output tree, or NULL. */
static inline void *par_dense_output_at(const par_term *out, int64_t first, size_t count) {
    return out && out->expr->kind == PAR_ARRAY ? par_dense_at(out->expr, first, count) : NULL;
}

/* Where a patch of an array lies, if its rows are dense, aligned and evenly spaced. */
bool par_find_dense_rows(const par_expr *array, int64_t first, par_patch patch, par_box *box);

/* Evaluates a block of consecutive rows into `out`, row by row, so that arrays with such rows need no copy. It takes
 * only some terms, and returns false, with nothing done, if a copy is needed after all. */
bool par_can_compute_rows(const par_term *term);
bool par_compute_rows(const par_term *term, const par_worker *w, int64_t first, par_patch patch, par_box out);

/* Copies elements of an array to dense memory. */
void par_read_array(const par_worker *w, const par_expr *array, const par_batch *batch, void *out);

/* The addresses of a layout's elements, as numbers. */
void par_read_addresses(const par_worker *w, const par_layout *layout, const par_batch *batch, int64_t *out);

/* Stores dense values to an output tree, or drops them if that is NULL. Unless the tree has a PAR_AT, the batch may be
 * longer than a block. */
void par_store_batch(const par_term *out, const par_worker *w, const par_batch *batch, const void *values);

static inline void par_store_range(const par_term *out, const par_worker *w, int64_t first, size_t count,
                                   const void *values) {
    par_store_batch(out, w, &(par_batch){.first = first, .count = count}, values);
}

/* Whether `count` elements of this output are better written past the caches. `source` is what they are made from. */
bool par_streaming_pays(const par_expr *array, int64_t count, const par_expr *source);

/* The result may lie outside any object, so the sum is taken as an integer. */
static inline char *par_moved(const void *address, int64_t bytes) {
    return (char *)((uintptr_t)address + (uintptr_t)bytes);
}

static inline int64_t par_end_of(par_range range) { return range.first + range.count; }

#endif
