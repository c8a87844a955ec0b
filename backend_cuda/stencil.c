#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

enum { SHARED_BYTES = 48 << 10, MOST_SCRATCH_BYTES = 16 << 20 };

typedef struct {
    int width, height;
} tile;

/* In order of preference. If none fits in shared memory, the last lies in scratch. */
static const tile areas[] = {{128, 32}, {64, 32}, {64, 16}, {32, 16}, {16, 16}, {0, 0}};
static const tile lines[] = {{4096, 1}, {1024, 1}, {256, 1}, {0, 0}};

static size_t bytes_of(const tile *t, int across, int down, par_type type) {
    return (size_t)(t->width + 2 * across) * (size_t)(t->height + 2 * down) * type.size;
}

typedef struct {
    par_step step;
    const par_stencil_job *job;
    par_kernel kernel;
    const tile *tile;
    int64_t most_blocks;
    void *scratch;
} stencil_step;

static par_status run_stencil(par_call *call, par_step *step) {
    const stencil_step *s = (stencil_step *)step;
    const par_stencil_job *job = s->job;
    bool line = job->height == 1;
    int64_t first = job->range.first, end = first + job->range.count;
    par_gpu_stencil_job gpu = {.x_first = line ? first : 0,
                               line ? end : job->width,
                               .y_first = line ? 0 : first / job->width,
                               line ? 1 : end / job->width,
                               job->width,
                               job->height,
                               .scratch = s->scratch,
                               .edge = job->edge};
    gpu.tiles_across = par_ceil_div(gpu.x_end - gpu.x_first, s->tile->width);
    gpu.tiles = gpu.tiles_across * par_ceil_div(gpu.y_end - gpu.y_first, s->tile->height);
    return par_launch(call, &s->kernel, par_min64(gpu.tiles, s->most_blocks), PAR_STENCIL_THREADS, &gpu, sizeof gpu);
}

par_status par_cuda_stencil(par_call *call, const par_stencil_job *job, par_step **step) {
    stencil_step *s = par_new_step(call, sizeof *s, run_stencil, step);
    if (!s) return PAR_ERROR_MEMORY;
    bool line = job->height == 1;
    int across = job->radius, down = line && job->edge != PAR_EDGE_ZERO ? 0 : job->radius;
    const tile *t = line ? lines : areas;
    while (t[1].width && bytes_of(t, across, down, job->in->type) > SHARED_BYTES / 2) t++;
    size_t bytes = bytes_of(t, across, down, job->in->type);
    bool in_shared = bytes <= SHARED_BYTES;
    s->job = job;
    s->tile = t;

    par_kernel *k = &s->kernel;
    par_name_kernel(k, call, "stencil<stencil_shape<%d,%d,%d,%d,%d,%d>", t->width, t->height, across, down, line,
                    in_shared);
    par_spell(k, job->store.out);
    par_spell_stencil(k, job->store.value);
    par_spell(k, job->in);
    PAR_CHECK(par_load_kernel(call, k, "stencil.cuh"));

    /* A block that has rows of zeros to write first keeps them for many tiles. */
    s->most_blocks = line && down ? par_resident_blocks(k, PAR_STENCIL_THREADS) : INT32_MAX;
    if (in_shared) return PAR_OK;
    int64_t room = par_min64(MOST_SCRATCH_BYTES, (int64_t)par_gpu_capacity(call) / 4);
    s->most_blocks = par_min64(par_min64(s->most_blocks, job->range.count), par_max64(room / (int64_t)bytes, 1));
    s->scratch = par_scratch(call, PAR_DEVICE, (size_t)s->most_blocks * bytes);
    return s->scratch ? PAR_OK : PAR_ERROR_MEMORY;
}
