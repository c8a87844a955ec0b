/* CUB's radix sort, over only the digits in which the keys differ.
 *
 * A long sort that may wait looks at a sample of its keys first. If that promises to save a pass, it looks at them all.
 * Integers of 8 bytes that lie within 2^32 of each other are then sorted as 4 bytes, in the spare array. */
#include "backend_cuda/radix.h"
#include "backend_cuda/runtime/launch.h"
#include "backend_cuda/sort.h"

/* Too many for CUB's path that sorts in one block. */
enum { KEYS_OF_SEVERAL_TILES = 1 << 16 };
enum { DIGIT_BITS = 8, NARROW_BITS = 32 };

typedef struct {
    par_step step;
    par_sort_buffers buffers;
    par_radix_task task;
    par_key_span *spans; /* in pinned memory, if the step looks at its keys */
} radix_step;

static par_status enqueue(par_call *call, par_radix_task *task) {
    task->stream = par_enqueue_on(call, PAR_COMPUTE);
    return par_runtime_check(call, par_cub_sort(task), "sorting");
}

static bool has_wide_integers(const par_radix_task *task) {
    return !task->is_float && task->key_size == sizeof(uint64_t);
}
static bool can_narrow(const par_radix_task *task) { return has_wide_integers(task) && task->end_bit <= NARROW_BITS; }

static par_radix_task narrowed(par_radix_task task) {
    task.keys[0] = task.keys[1];
    task.keys[1] = (uint32_t *)task.keys[0] + task.count;
    task.key_size = sizeof(uint32_t);
    task.end_bit = (int)par_min64(task.end_bit, NARROW_BITS);
    task.is_signed = task.descending = false;
    return task;
}

/* Fits the task's bits to the keys that `survey` takes. */
static par_status fit_bits(par_call *call, par_radix_task *task, par_key_survey survey) {
    task->stream = par_enqueue_on(call, PAR_COMPUTE);
    task->least = 0;
    PAR_OR_RETURN(par_runtime_check(call, par_survey_keys(task, &survey), "sorting"));
    PAR_OR_RETURN(par_gpu_wait(call));
    par_key_span all = survey.spans[0];
    for (int block = 1; block < survey.blocks; block++) all = par_join_spans(all, survey.spans[block]);
    const uint64_t differing = all.any ^ all.every;
    task->least = task->is_float ? 0 : all.least;
    task->first_bit = differing ? __builtin_ctzll(differing) : 0;
    task->end_bit = par_bit_width(task->is_float ? differing : all.most - all.least);
    return PAR_OK;
}

static par_status choose_bits(par_call *call, const radix_step *s, par_radix_task *task, bool *narrow) {
    par_radix_task guess = *task;
    PAR_OR_RETURN(fit_bits(call, &guess, (par_key_survey){s->spans, 1, task->count / PAR_RADIX_SAMPLES, NULL}));
    if (guess.end_bit - guess.first_bit > task->end_bit - DIGIT_BITS) return PAR_OK;
    uint32_t *low_words = can_narrow(&guess) ? task->keys[1] : NULL;
    PAR_OR_RETURN(fit_bits(call, task, (par_key_survey){s->spans, PAR_RADIX_SURVEY_BLOCKS, 1, low_words}));
    *narrow = low_words && can_narrow(task);
    return PAR_OK;
}

static par_status run_radix(par_call *call, par_step *step) {
    const radix_step *s = (radix_step *)step;
    const par_sort_buffers *b = &s->buffers;
    par_radix_task task = s->task;
    bool narrow = false;
    if (s->spans) PAR_OR_RETURN(choose_bits(call, s, &task, &narrow));
    if (!task.end_bit) return PAR_OK;

    par_radix_task done = narrow ? narrowed(task) : task;
    PAR_OR_RETURN(enqueue(call, &done));
    if (done.in_spare && b->value_bytes)
        PAR_OR_RETURN(par_gpu_copy(call, PAR_COMPUTE, b->values[0], b->values[1], b->value_bytes));
    if (narrow) return par_runtime_check(call, par_widen_keys(&task, done.keys[done.in_spare]), "sorting");
    return done.in_spare ? par_gpu_copy(call, PAR_COMPUTE, b->keys[0], b->keys[1], b->key_bytes) : PAR_OK;
}

/* A number below 64 for the set of CUB's kernels that a task uses. One block needs no workspace. */
static unsigned kind_of(const par_radix_task *task) {
    unsigned keys = (unsigned)__builtin_ctz(task->key_size) + 4 * task->is_float, values = task->value_size / 4;
    if (values == 1 && task->has_short_count) values = 3;
    return (keys * 4 + values) * 2 + (task->workspace_size > 1);
}

/* CUB loads its kernels only by launching them, so the first sort of a kind in a context is tried on some zeros in the
 * spare arrays. Equal keys stay where they are, so both of its buffers can be the same memory. */
static par_status load_kernels(par_call *call, par_radix_task task) {
    _Atomic uint64_t *loaded = &call->lane->context->loaded_sorts;
    uint64_t bit = UINT64_C(1) << kind_of(&task);
    if (*loaded & bit) return PAR_OK;
    task.count = par_min64(task.count, KEYS_OF_SEVERAL_TILES);
    task.keys[0] = task.keys[1];
    task.values[0] = task.values[1];
    PAR_OR_RETURN(par_clear(call, task.keys[0], (size_t)task.count * task.key_size));
    PAR_OR_RETURN(enqueue(call, &task));
    PAR_OR_RETURN(par_runtime_check(call, par_load_surveys(&task), "loading a sort"));
    *loaded |= bit;
    return PAR_OK;
}

static par_status size_workspace(par_call *call, par_radix_task *task) {
    return par_runtime_check(call, par_cub_sort(task), "planning a sort");
}

/* A sort's time grows with the number of its passes, and with the bytes that each moves. */
static bool is_worth_a_look(const par_sort_job *job) {
    const int64_t size = job->key_type.size;
    return job->may_wait && size > 1 && job->count * size * (size + par_value_size(job)) >= PAR_RADIX_LOOK_BYTES;
}

par_status par_prepare_radix_sort(par_call *call, const par_sort_job *job, par_step **step) {
    radix_step *s = par_new_step(call, sizeof *s, run_radix, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_sort_buffers *b = &s->buffers;
    par_radix_task *task = &s->task;
    *b = par_buffers_of(job);
    PAR_OR_RETURN(par_take_spares(call, b));
    *task = (par_radix_task){.count = job->count,
                             .keys = {b->keys[0], b->keys[1]},
                             .values = {b->values[0], b->values[1]},
                             .key_size = job->key_type.size,
                             .value_size = par_value_size(job),
                             .is_signed = par_is_signed(job->key_type),
                             .is_float = par_is_float(job->key_type),
                             .descending = job->order->relations == PAR_DESCENDING,
                             .has_short_count = job->count <= INT32_MAX,
                             .end_bit = job->key_type.size * 8};
    PAR_OR_RETURN(size_workspace(call, task));
    if (is_worth_a_look(job)) {
        s->spans = par_scratch(call, PAR_PINNED, PAR_RADIX_SURVEY_BLOCKS * sizeof *s->spans);
        if (!s->spans) return PAR_ERROR_MEMORY;
    }

    const bool may_narrow = s->spans && has_wide_integers(task);
    par_radix_task narrow = may_narrow ? narrowed(*task) : *task;
    if (may_narrow) PAR_OR_RETURN(size_workspace(call, &narrow));
    if (narrow.workspace_size > task->workspace_size) task->workspace_size = narrow.workspace_size;
    task->workspace = narrow.workspace = par_scratch(call, PAR_DEVICE, task->workspace_size);
    if (!task->workspace) return PAR_ERROR_MEMORY;
    PAR_OR_RETURN(load_kernels(call, narrow));
    return load_kernels(call, *task);
}
