/* Copies between layouts, for staging. They need no run-time compiler. */
#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

enum { WIDEST_UNIT = 16, WAVES = 16 };

typedef struct {
    par_step step;
    const par_move_job *job;
    par_kernel kernel;
} move_step;

static par_status run_copy(par_call *call, par_step *step) {
    const par_move_job *job = ((move_step *)step)->job;
    if (job->to.base == job->from.base) return PAR_OK;
    return par_gpu_copy(call, PAR_COMPUTE, job->to.base, job->from.base, (size_t)job->count * job->type.size);
}

/* The widest access that divides an element, and to which both sides are aligned. */
static int64_t unit_of(const par_move_job *job) {
    par_type widest = job->type;
    widest.align = (uint16_t)(1 << __builtin_ctz(widest.size | WIDEST_UNIT));
    return par_min64(par_alignment_of(&job->to, widest), par_alignment_of(&job->from, widest));
}

static par_status run_move(par_call *call, par_step *step) {
    const move_step *s = (move_step *)step;
    const par_move_job *job = s->job;
    int64_t unit = unit_of(job), per_element = job->type.size / unit;
    par_gpu_move_job gpu = {par_gpu_layout_of(&job->to), par_gpu_layout_of(&job->from), unit, job->count * per_element,
                            per_element};
    int64_t blocks =
        par_min64(par_ceil_div(gpu.units, PAR_MOVE_THREADS), WAVES * par_resident_blocks(&s->kernel, PAR_MOVE_THREADS));
    return par_launch(call, &s->kernel, blocks, PAR_MOVE_THREADS, &gpu, sizeof gpu);
}

par_status par_cuda_move(par_call *call, const par_move_job *job, par_step **step) {
    bool contiguous = par_is_contiguous(&job->to, job->type) && par_is_contiguous(&job->from, job->type);
    move_step *s = par_new_step(call, sizeof *s, contiguous ? run_copy : run_move, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    if (contiguous) return PAR_OK;
    par_name_kernel(&s->kernel, call, "move<PAR_MOVE_THREADS");
    return par_load_kernel(call, &s->kernel, "move.cuh");
}
