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

par_status par_sort_scratch(par_call *call, const par_sorter *sorter, size_t count, par_items *spare) {
    size_t key_bytes = par_round_up(count * sorter->sizes.key, 64);
    char *bytes = par_scratch(call, PAR_HOST, key_bytes + count * sorter->sizes.value);
    if (!bytes) return PAR_ERROR_MEMORY;
    *spare = (par_items){bytes, bytes + key_bytes};
    return PAR_OK;
}

static bool needs_spare(const par_sorter *sorter, size_t count) {
    if (par_is_always_quick(sorter)) return false;
    return count * sorter->sizes.key > STACK_BYTES || count * sorter->sizes.value > STACK_BYTES;
}

static size_t longest_segment(const int64_t *offsets, size_t segments) {
    int64_t longest = 0;
    for (size_t s = 0; s < segments; s++) longest = par_max64(longest, offsets[s + 1] - offsets[s]);
    return (size_t)longest;
}

static void sort_segment(const par_sorter *sorter, par_items home, par_items spare, size_t count) {
    if (sorter->kernels)
        par_radix_sort(sorter, home, spare, count, false);
    else
        par_merge_sort(&sorter->comparer, home, spare, count, false);
}

/* Not inlined, so that the deep recursion of a long sort does not start below these arrays. */
__attribute__((noinline)) static void sort_on_stack(const par_sorter *sorter, par_items home, size_t count) {
    _Alignas(64) char keys[STACK_BYTES], values[STACK_BYTES];
    sort_segment(sorter, home, (par_items){keys, values}, count);
}

void par_sort_segments(const par_sorter *sorter, const int64_t *offsets, size_t segments, size_t longest,
                       par_items spare) {
    for (size_t s = 0; s < segments; s++) {
        size_t count = (size_t)(offsets[s + 1] - offsets[s]);
        if (count < 2 || count > longest) continue;
        par_items home = par_items_at(sorter->sizes, sorter->items, (size_t)offsets[s]);
        if (needs_spare(sorter, count))
            sort_segment(sorter, home, spare, count);
        else
            sort_on_stack(sorter, home, count);
    }
}

par_status par_serial_sort(par_call *call, const par_sort_job *job) {
    par_sorter sorter;
    par_sorter_init(&sorter, job);
    const int64_t whole[2] = {0, job->count}, *offsets = job->offsets ? job->offsets : whole;
    size_t segments = job->offsets ? (size_t)job->segments : 1;
    /* At a rehearsal the offsets may not have been written yet. */
    size_t longest = call->rehearsal ? (size_t)job->count : longest_segment(offsets, segments);
    par_items spare = {NULL, NULL};
    if (needs_spare(&sorter, longest)) {
        par_status status = par_sort_scratch(call, &sorter, longest, &spare);
        if (status != PAR_OK) return status;
    }
    if (!call->rehearsal) par_sort_segments(&sorter, offsets, segments, longest, spare);
    return PAR_OK;
}
