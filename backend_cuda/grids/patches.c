/* Maps with small windows, or with coordinates and tables, in which a thread takes a patch of the grid. */
#include "backend_cuda/grids/grids.h"

/* Below this, a warp's rows of patches would leave gaps within the cache's lines. */
enum { NARROW_ROW_BYTES = 64 };

typedef struct {
    par_step step;
    const par_map_job *job;
    par_kernel kernel;
    par_grid_plan plan;
    int groups;
} patches_step;

/* Shares a block's threads among the axes: first as preferred, and what a short axis leaves goes to the others. */
static void arrange_threads(par_gpu_grid_job *gpu, int64_t tile[3]) {
    static const int in_volumes[] = {PAR_VOLUME_THREAD_SHIFTS}, in_planes[] = {PAR_PLANE_THREAD_SHIFTS};
    const int *preferred = gpu->high[2] - gpu->low[2] > 1 ? in_volumes : in_planes;
    const int patch[] = {gpu->patch[0], gpu->patch[1], 1};
    int shift[3], useful[3], left = PAR_GRID_THREADS_SHIFT;
    for (int k = 0; k < 3; k++) {
        useful[k] = par_log2_above(par_ceil_div(gpu->high[k] - gpu->low[k], patch[k]));
        left -= shift[k] = (int)par_min64(useful[k], preferred[k]);
    }
    for (int k = 0; k < 3; k++) {
        int more = k == 2 ? left : (int)par_min64(useful[k] - shift[k], left);
        shift[k] += more, left -= more;
        tile[k] = (int64_t)patch[k] << shift[k];
    }
    gpu->shift[0] = shift[0], gpu->shift[1] = shift[1];
}

static par_status run_patches(par_call *call, par_step *step) {
    const patches_step *s = (patches_step *)step;
    par_gpu_grid_job gpu = par_box_of(&s->plan.lattice, s->job->range);
    /* A range too short to fill the GPU keeps a thread for each element, in case the function is costly. */
    bool thin = s->job->range.count <= par_resident_blocks(&s->kernel, PAR_GRID_THREADS) * PAR_GRID_THREADS;
    gpu.patch[0] = thin ? 1 : s->plan.vector;
    gpu.patch[1] = thin ? 1 : s->groups;
    gpu.whole = !thin && par_vectors_are_aligned(&s->kernel);
    gpu.low[0] -= gpu.low[0] % gpu.patch[0];
    int64_t tile[3];
    arrange_threads(&gpu, tile);
    par_cover_box(&gpu, tile);
    PAR_CHECK(par_check_blocks(call, gpu.tiles));
    return par_launch(call, &s->kernel, gpu.tiles, PAR_GRID_THREADS, &gpu, sizeof gpu);
}

static int groups_for(const par_survey *survey, const par_grid_plan *plan) {
    const int64_t *extent = plan->lattice.extent;
    if (survey->size > PAR_LARGEST_ON_LATTICE || extent[0] * survey->size < NARROW_ROW_BYTES) return 1;
    int groups = plan->vector > 1 ? PAR_PATCH_GROUPS : PAR_COLUMN_GROUPS;
    while (groups > 1 && (groups > extent[1] || !par_windows_fit_a_thread(survey, plan->vector, groups))) groups /= 2;
    return groups;
}

par_status par_map_patches(par_call *call, const par_map_job *job, const par_survey *survey, par_step **step) {
    patches_step *s = par_new_step(call, sizeof *s, run_patches, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    s->plan = (par_grid_plan){.lattice = par_lattice_of(survey), .count = job->range.count};
    memcpy(s->plan.reach, survey->reach, sizeof survey->reach);
    s->plan.vector = par_patch_vector(survey, &s->plan.lattice);
    s->groups = groups_for(survey, &s->plan);
    par_name_kernel(&s->kernel, call, "map_patches<%d,%d", s->plan.vector, s->groups);
    par_spell_stores_on(&s->kernel, job->stores, &s->plan);
    return par_load_kernel(call, &s->kernel, "map_patches.cuh");
}
