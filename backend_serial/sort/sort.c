/* Chooses how to sort a job, and runs that over its segments. */
#include "backend_serial/sort/sort.h"

enum { STACK_BYTES = 4096 }; /* of keys, and of values, that are sorted without scratch */

static const par_key_kernels *kernels_for(size_t key_size) {
    switch (key_size) {
    case 1: return PAR_ISA_BEST(par_keys8);
    case 2: return PAR_ISA_BEST(par_keys16);
    case 4: return PAR_ISA_BEST(par_keys32);
    default: return PAR_ISA_BEST(par_keys64);
    }
}

void par_sorter_init(par_sorter *sorter, const par_sort_job *job) {
    par_type type = job->key_type;
    size_t value_size = job->values ? job->value_size : 0;
    sorter->counts = NULL;
    sorter->items = job->records ? (par_items){NULL, job->keys} : (par_items){job->keys, job->values};
    if (job->order->kind == PAR_CALL) {
        par_comparer_init(&sorter->comparer, job->order, type, value_size, job->records);
        sorter->sizes = sorter->comparer.sizes;
        sorter->kernels = NULL;
        return;
    }
    sorter->sizes = (par_item_sizes){type.size, value_size};
    sorter->kernels = kernels_for(type.size);
    sorter->value_kernels = value_size ? kernels_for(value_size) : NULL;
    sorter->tag_kernels = kernels_for(sizeof(uint32_t));
    sorter->order = (par_key_order){par_is_float(type), par_is_signed(type), job->order->relations == PAR_DESCENDING};
    sorter->stable = job->stable;
}

par_status par_sort_scratch(par_call *call, par_sorter *sorter, size_t count, par_items *spare) {
    size_t key_bytes = par_round_up(count * sorter->sizes.key, PAR_VALUES_ALIGNMENT),
           bytes_of_items = key_bytes + count * sorter->sizes.value;
    size_t chunks = !sorter->kernels && sorter->comparer.descend ? count / PAR_SAMPLE_CHUNK : 0;
    char *bytes = par_scratch(call, PAR_HOST, bytes_of_items + chunks * sizeof(par_chunk_counts));
    if (!bytes) return PAR_ERROR_MEMORY;
    sorter->spare_keys = bytes;
    sorter->counts = chunks ? (par_chunk_counts *)(bytes + bytes_of_items) : NULL;
    *spare = (par_items){bytes, bytes + key_bytes};
    return PAR_OK;
}

static bool needs_spare(const par_sorter *sorter, size_t count) {
    if (par_is_always_quick(sorter)) return false;
    return count * sorter->sizes.key > STACK_BYTES || count * sorter->sizes.value > STACK_BYTES;
}

static void sort_segment(const par_sorter *sorter, par_items home, par_items spare, size_t count) {
    if (sorter->kernels)
        par_radix_sort(sorter, home, spare, count, false);
    else
        par_sample_sort(&sorter->comparer, par_whole_sample_range(sorter, home, spare, count));
}

/* Not inlined, so that the deep recursion of a long sort does not start below these arrays. */
__attribute__((noinline)) static void sort_on_stack(const par_sorter *sorter, par_items home, size_t count) {
    _Alignas(64) char keys[STACK_BYTES], values[STACK_BYTES];
    sort_segment(sorter, home, (par_items){keys, values}, count);
}

static void sort_each(const par_sorter *sorter, const par_sort_job *job, size_t first, size_t end, size_t longest,
                      par_items spare) {
    for (size_t s = first; s < end; s++) {
        size_t start = par_segment_start(job, s), count = par_segment_start(job, s + 1) - start;
        if (count < 2 || count > longest) continue;
        par_items home = par_items_at(sorter->sizes, sorter->items, start);
        if (needs_spare(sorter, count))
            sort_segment(sorter, home, spare, count);
        else
            sort_on_stack(sorter, home, count);
    }
}

/* Floats without twins need no care for ties. One look at many short segments is cheaper than a look at each. */
static void sort_floats_in_groups(const par_sorter *sorter, const par_sort_job *job, size_t first, size_t end,
                                  par_items spare) {
    par_sorter careless = *sorter;
    careless.stable = false;
    for (size_t next, group = (size_t)(PAR_RADIX_LEAF / job->line); first < end; first = next) {
        next = end - first > group ? first + group : end;
        size_t start = par_segment_start(job, first), count = par_segment_start(job, next) - start;
        par_items items = par_items_at(sorter->sizes, sorter->items, start);
        bool twins = sorter->kernels->survey(sorter->order, items.keys, count).twins;
        sort_each(twins ? sorter : &careless, job, first, next, SIZE_MAX, spare);
    }
}

void par_sort_segments(const par_sorter *sorter, const par_sort_job *job, size_t first, size_t end, size_t longest,
                       par_items spare) {
    bool stable_floats = sorter->kernels && sorter->order.is_float && sorter->stable && !sorter->sizes.value;
    if (stable_floats && job->line && job->line <= PAR_SORT_UNSURVEYED)
        sort_floats_in_groups(sorter, job, first, end, spare);
    else
        sort_each(sorter, job, first, end, longest, spare);
}

typedef struct {
    par_step step;
    const par_sort_job *job;
    par_items spare;
    par_sorter sorter;
} sort_step;

static par_status run_sort(par_call *call, par_step *step) {
    (void)call;
    const sort_step *s = (sort_step *)step;
    const par_sort_job *job = s->job;
    par_sort_segments(&s->sorter, job, 0, par_segment_count(job), (size_t)job->count, s->spare);
    return PAR_OK;
}

/* The offsets may not have been written yet, so the spare is enough for one segment that holds everything. */
par_status par_serial_sort(par_call *call, const par_sort_job *job, par_step **step) {
    sort_step *s = par_call_memory(call, sizeof *s, alignof(sort_step));
    if (!s) return PAR_ERROR_MEMORY;
    s->step.run = run_sort;
    s->job = job;
    s->spare = (par_items){NULL, NULL};
    par_sorter_init(&s->sorter, job);
    *step = &s->step;
    size_t count = (size_t)(job->line ? job->line : job->count);
    return needs_spare(&s->sorter, count) ? par_sort_scratch(call, &s->sorter, count, &s->spare) : PAR_OK;
}
