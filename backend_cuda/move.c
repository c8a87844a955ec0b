/* Copies between layouts, for staging. They need no run-time compiler. */
#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

enum { WIDEST_UNIT = 16, WAVES = 16, FEWEST_FOR_A_MAP = 1 << 15 };

typedef struct {
    par_step step;
    const par_move_job *job;
    par_kernel kernel; /* which serves any layouts */
    /* A long copy of words between rows is also a map, whose kernels use vectors and tiles. */
    par_expr to, from;
    par_store store;
    par_map_job map;
    par_step *mapping;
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

static bool suits_a_map(const par_move_job *job) {
    return job->count >= FEWEST_FOR_A_MAP && par_word_of(job->type.size).size && unit_of(job) == job->type.size &&
           (job->to.width || job->from.width) && !job->to.skip && !job->from.skip;
}

static void aim_map(move_step *s) {
    s->to.layout = s->job->to;
    s->from.layout = s->job->from;
    s->map.range.count = s->job->count;
}

static par_status prepare_map(par_call *call, move_step *s) {
    s->to = s->from = (par_expr){.kind = PAR_ARRAY, .type = par_word_of(s->job->type.size), .place = PAR_DEVICE};
    s->store = (par_store){&s->to, &s->from};
    s->map.stores = (par_stores){1, &s->store};
    aim_map(s);
    return par_cuda_map_words(call, &s->map, &s->mapping);
}

static par_status run_move(par_call *call, par_step *step) {
    move_step *s = (move_step *)step;
    const par_move_job *job = s->job;
    if (s->mapping && suits_a_map(job)) {
        aim_map(s);
        return s->mapping->run(call, s->mapping);
    }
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
    if (suits_a_map(job)) PAR_OR_RETURN(prepare_map(call, s));
    par_name_kernel(&s->kernel, call, "move<PAR_MOVE_THREADS");
    return par_load_kernel(call, &s->kernel, "move.cuh");
}
