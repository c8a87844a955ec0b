/* Sorting bytes by counting them: each line in a block of its own, or one range on the whole GPU. */
#include "backend_cuda/kernels/lines.h"
#include "backend_cuda/runtime/launch.h"
#include "backend_cuda/sort.h"

typedef struct {
    par_step step;
    const par_sort_job *job;
    par_kernel count, write;
    unsigned long long *counts;
} counting_step;

bool par_suits_counting(const par_sort_job *job) {
    if (job->order->kind != PAR_COMPARE || job->key_type.size != 1 || job->values || job->offsets) return false;
    if (!job->line) return job->count >= PAR_COUNTED_RANGE;
    return job->line >= PAR_COUNTED_LINE &&
           job->line <= par_min64(job->count / job->line * PAR_COUNTED_ASPECT, INT32_MAX / 2);
}

/* What turns a byte into its rank. */
static int flip_of(const par_sort_job *job) {
    return (par_is_signed(job->key_type) ? 0x80 : 0) ^ (job->order->relations == PAR_DESCENDING ? 0xff : 0);
}

static par_status run_lines(par_call *call, par_step *step) {
    const counting_step *s = (counting_step *)step;
    const par_sort_job *job = s->job;
    const par_gpu_count_job gpu = {job->keys, (int)job->line, flip_of(job)};
    return par_launch(call, &s->count, job->count / job->line, PAR_BYTE_VALUES, &gpu, sizeof gpu);
}

static par_status launch_over_range(par_call *call, const counting_step *s, const par_kernel *kernel) {
    const par_gpu_bytes_job gpu = {s->job->keys, s->job->count, s->counts, flip_of(s->job)};
    int64_t blocks =
        par_min64(par_ceil_div(gpu.count, PAR_COUNTED_SHARE), par_resident_blocks(kernel, PAR_BYTE_VALUES));
    return par_launch(call, kernel, blocks, PAR_BYTE_VALUES, &gpu, sizeof gpu);
}

static par_status run_range(par_call *call, par_step *step) {
    const counting_step *s = (counting_step *)step;
    PAR_OR_RETURN(par_clear(call, s->counts, PAR_BYTE_VALUES * sizeof *s->counts));
    PAR_OR_RETURN(launch_over_range(call, s, &s->count));
    return launch_over_range(call, s, &s->write);
}

static par_status load(par_call *call, par_kernel *kernel, const char *name, const char *header) {
    par_name_kernel(kernel, call, "%s<%d", name, PAR_BYTE_VALUES);
    return par_load_kernel(call, kernel, header);
}

par_status par_prepare_counting_sort(par_call *call, const par_sort_job *job, par_step **step) {
    counting_step *s = par_new_step(call, sizeof *s, job->line ? run_lines : run_range, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    if (job->line) return load(call, &s->count, "count_lines", "count_lines.cuh");
    PAR_OR_RETURN(load(call, &s->count, "count_bytes", "count_bytes.cuh"));
    PAR_OR_RETURN(load(call, &s->write, "write_bytes", "count_bytes.cuh"));
    s->counts = par_scratch(call, PAR_DEVICE, PAR_BYTE_VALUES * sizeof *s->counts);
    return s->counts ? PAR_OK : PAR_ERROR_MEMORY;
}
