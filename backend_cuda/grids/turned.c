/* Maps that transpose: some of their arrays are contiguous along y or z, rather than x. */
#include "backend_cuda/grids/grids.h"

#include <stdlib.h>

/* A tile's side along unaligned output rows. 2^26 floats in rows of 1001 take 235 us on an H100, and 285 in squares. */
enum { LONG_SIDE = 256, LONG_SIDE_BYTES = 1024 };

typedef struct {
    par_step step;
    const par_map_job *job;
    par_kernel kernel;
    par_grid_plan plan;
    int size;
    int long_axis; /* along which tiles are longer, or -1 if they are square */
} turned_step;

static int64_t tile_elements(int size) { return par_tile_elements(PAR_GRID_THREADS, PAR_TURNED_BYTES, size); }

/* Finds the axis along which the first turned array is densest. */
static void find_axis(void *found, const par_expr *e, const par_lattice *lattice, bool written) {
    int *axis = found;
    int64_t stride[3];
    (void)written;
    if (*axis || e->kind != PAR_ARRAY || !par_strides_on(lattice, &e->layout, stride)) return;
    for (int k = 1; k < 3; k++)
        if (stride[k] && llabs(stride[k]) < llabs(stride[*axis])) *axis = k;
}

bool par_should_turn(const par_survey *survey, par_range range, par_lattice *lattice) {
    if (!survey->width || !survey->has_gaps || survey->size > PAR_LARGEST_ON_LATTICE) return false;
    int axis = 0;
    *lattice = par_lattice_of(survey);
    par_visit_stores(survey->stores, lattice, find_axis, &axis);
    lattice->swapped = axis == 2;
    /* A small matrix would leave most of a tile empty, and the cache holds it anyway. */
    par_gpu_grid_job box = par_box_of(lattice, range);
    return axis && (box.high[0] - box.low[0]) * (box.high[1] - box.low[1]) >= tile_elements(survey->size) / 4;
}

/* Writing part of a sector makes the cache read the rest, so a tile is longer along output rows that are not aligned.
 */
static void stretch_along_output(void *step, const par_expr *e, const par_lattice *lattice, bool written) {
    turned_step *s = step;
    int64_t stride[3];
    if (!written || e->kind != PAR_ARRAY || !par_strides_on(lattice, &e->layout, stride)) return;
    bool turned = par_is_turned(stride);
    if (((intptr_t)e->layout.base | stride[!turned]) % PAR_SECTOR_BYTES) s->long_axis = turned;
}

/* A short side of the box makes the tile longer the other way. */
static void shape_tile(const turned_step *s, par_gpu_grid_job *gpu) {
    const int total = par_log2_above(tile_elements(s->size));
    const int longer = s->long_axis == 1;
    gpu->shift[longer] =
        s->long_axis < 0 ? total - total / 2 : par_log2_above(par_min64(LONG_SIDE, LONG_SIDE_BYTES / s->size));
    gpu->shift[!longer] = total - gpu->shift[longer];
    for (int k = 0; k < 2; k++) {
        gpu->low[k] -= gpu->low[k] % s->plan.vector;
        int enough = par_log2_above(par_max64(gpu->high[k] - gpu->low[k], s->plan.vector));
        if (enough < gpu->shift[k]) gpu->shift[k] = enough, gpu->shift[!k] = total - enough;
    }
}

static par_status run_turned(par_call *call, par_step *step) {
    const turned_step *s = (turned_step *)step;
    par_gpu_grid_job gpu = par_box_of(&s->plan.lattice, s->job->range);
    gpu.whole = par_vectors_are_aligned(&s->kernel);
    shape_tile(s, &gpu);
    /* Where rows are not aligned, tiles share the cache's lines with their neighbours along both axes. */
    int64_t rows_of_tiles = par_ceil_div(gpu.high[1] - gpu.low[1], INT64_C(1) << gpu.shift[1]);
    gpu.band = (int)par_min64(par_log2_above(rows_of_tiles), PAR_TURNED_BAND_SHIFT);
    par_cover_box(&gpu, (int64_t[]){INT64_C(1) << gpu.shift[0], INT64_C(1) << gpu.shift[1], 1});
    PAR_OR_RETURN(par_check_blocks(call, gpu.tiles));
    return par_launch(call, &s->kernel, gpu.tiles, PAR_GRID_THREADS, &gpu, sizeof gpu);
}

par_status par_map_turned(par_call *call, const par_map_job *job, const par_survey *survey, const par_lattice *lattice,
                          bool may_compile, par_step **step) {
    turned_step *s = par_new_step(call, sizeof *s, run_turned, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    s->size = survey->size;
    /* Small elements move as words of 4 bytes, or else one by one. */
    int word = PAR_FITTING(4, s->size);
    s->plan =
        (par_grid_plan){*lattice, par_common_vector(survey, lattice, word, true) == word ? word : 1, .turns = true};
    s->long_axis = -1;
    par_visit_stores(job->stores, lattice, stretch_along_output, s);
    par_name_kernel(&s->kernel, call, "map_turned<%d,%d", s->size, s->plan.vector);
    par_spell_stores_on(&s->kernel, job->stores, &s->plan);
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, may_compile ? "map_turned.cuh" : NULL));
    if (!s->kernel.loaded) *step = NULL;
    return PAR_OK;
}
