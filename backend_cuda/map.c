#include "backend_cuda/grids/grids.h"
#include "backend_cuda/primitives.h"

/* The shapes of kernels/map.cuh. */
typedef struct {
    const char *name;
    int bytes;    /* per thread */
    bool vectors; /* whether a thread holds neighbouring elements */
} map_shape;

static const map_shape dense = {"dense", PAR_MAP_BYTES, true}, rows = {"rows", PAR_ROWS_MAP_BYTES, true},
                       segment = {"segment", PAR_SEGMENT_MAP_BYTES, true},
                       striped = {"striped", PAR_STRIPED_MAP_BYTES, false};

typedef struct {
    par_step step;
    const par_map_job *job;
    par_kernel kernel;
    const map_shape *shape;
    int size; /* that shapes the tile */
} map_step;

/* How many elements before `first` the output's last aligned vector starts. */
static int64_t lead_of(const par_expr *out, int64_t first, int vector) {
    if (!out || !par_is_dense(out)) return 0;
    const uintptr_t bytes = (uintptr_t)vector * out->type.size, align = bytes & -bytes;
    for (int lead = 0; lead < vector; lead++)
        if ((uintptr_t)par_address_of(&out->layout, first - lead) % align == 0) return lead;
    return 0;
}

static par_status run_map(par_call *call, par_step *step) {
    const map_step *s = (map_step *)step;
    const par_range range = s->job->range;
    par_gpu_map_job gpu = {range.first, range.first + range.count, range.first, PAR_MAP_THREADS};
    /* A range too short to fill the GPU keeps a thread for each element, in case the function is costly. */
    if (range.count > par_resident_blocks(&s->kernel, PAR_MAP_THREADS) * PAR_MAP_THREADS) {
        gpu.tile = par_tile_elements(PAR_MAP_THREADS, s->shape->bytes, s->size);
        if (s->shape->vectors) gpu.origin -= lead_of(s->job->stores.store->out, gpu.first, PAR_VECTOR(s->size));
    }
    for (; gpu.origin < gpu.end; gpu.origin += INT32_MAX * gpu.tile) {
        int64_t blocks = par_min64(par_ceil_div(gpu.end - gpu.origin, gpu.tile), INT32_MAX);
        PAR_OR_RETURN(par_launch(call, &s->kernel, blocks, PAR_MAP_THREADS, &gpu, sizeof gpu));
    }
    return PAR_OK;
}

static const map_shape *shape_for(const par_survey *survey) {
    if (!survey->has_contiguous || survey->has_gaps || survey->writes_unaligned) return &striped;
    if (survey->has_segments) return &segment;
    bool has_short_vectors = PAR_VECTOR(survey->size) * survey->size < PAR_MAP_BYTES;
    /* With one vector a thread, a fill would wait for its blocks to start. */
    bool is_fill = survey->stores.count == 1 && survey->stores.store->value->kind == PAR_CONSTANT;
    return survey->width || has_short_vectors || is_fill ? &rows : &dense;
}

/* The caller spells the stores, and loads the kernel. */
static map_step *start_flat_map(par_call *call, const par_map_job *job, const par_survey *survey, par_step **step) {
    map_step *s = par_new_step(call, sizeof *s, run_map, step);
    if (!s) return NULL;
    s->job = job;
    s->size = survey->size;
    s->shape = shape_for(survey);
    par_name_kernel(&s->kernel, call, "map<%s_map<%d>", s->shape->name, s->size);
    s->kernel.awaits = true;
    return s;
}

par_status par_cuda_map(par_call *call, const par_map_job *job, par_step **step) {
    const par_survey survey = par_survey_stores(job->stores);
    par_lattice lattice;
    if (survey.window && !par_windows_fit_a_thread(&survey, 1, 1)) return par_map_tiles(call, job, &survey, step);
    if (par_should_use_patches(call, &survey, job->range)) return par_map_patches(call, job, &survey, step);
    if (par_should_turn(&survey, job->range, &lattice)) return par_map_turned(call, job, &survey, &lattice, true, step);

    map_step *s = start_flat_map(call, job, &survey, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_spell_map_stores(&s->kernel, job->stores);
    return par_load_kernel(call, &s->kernel, "map.cuh");
}

par_status par_cuda_map_words(par_call *call, const par_map_job *job, par_step **step) {
    const par_survey survey = par_survey_stores(job->stores);
    par_lattice lattice;
    if (par_should_turn(&survey, job->range, &lattice))
        return par_map_turned(call, job, &survey, &lattice, false, step);
    *step = NULL;
    if (survey.has_gaps) return PAR_OK;

    map_step *s = start_flat_map(call, job, &survey, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_spell_move(&s->kernel, *job->stores.store);
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, NULL));
    if (!s->kernel.loaded) *step = NULL;
    return PAR_OK;
}
