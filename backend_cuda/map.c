#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

typedef struct {
    par_step step;
    const par_map_job *job;
    par_kernel kernel;
    int size;     /* that shapes the tile */
    bool vectors; /* whether threads hold neighbouring elements */
} map_step;

static bool has_dense_array(const par_expr *e) {
    if (!e || e->kind == PAR_ARRAY) return e && par_is_dense(e);
    for (int c = par_first_walking_child(e); c < e->children; c++)
        if (has_dense_array(e->child[c])) return true;
    return false;
}

static bool has_other_array(const par_expr *e) {
    if (!e || e->kind == PAR_ARRAY) return e && !par_is_dense(e) && e->layout.step;
    for (int c = 0; c < e->children; c++)
        if (has_other_array(e->child[c])) return true;
    return false;
}

static bool any_part(par_stores stores, bool (*test)(const par_expr *)) {
    for (int k = 0; k < stores.count; k++)
        if (test(stores.store[k].out) || test(stores.store[k].value)) return true;
    return false;
}

/* How many elements before `first` the output's last aligned vector starts. */
static int64_t lead_of(const par_expr *out, int64_t first, int vector) {
    if (!out || !par_is_dense(out)) return 0;
    return (int64_t)((uintptr_t)par_address_of(&out->layout, first) / out->type.size % (unsigned)vector);
}

static par_status run_map(par_call *call, par_step *step) {
    const map_step *s = (map_step *)step;
    const par_range range = s->job->range;
    par_gpu_map_job gpu = {range.first, range.first + range.count, range.first, PAR_MAP_THREADS};
    /* A range too short to fill the GPU keeps a thread for each element, in case the function is costly. */
    if (range.count > par_resident_blocks(&s->kernel, PAR_MAP_THREADS) * PAR_MAP_THREADS) {
        gpu.tile = par_tile_elements(PAR_MAP_THREADS, s->vectors ? PAR_MAP_BYTES : PAR_STRIPED_MAP_BYTES, s->size);
        if (s->vectors) gpu.origin -= lead_of(s->job->stores.store->out, gpu.first, PAR_VECTOR(s->size));
    }
    for (; gpu.origin < gpu.end; gpu.origin += INT32_MAX * gpu.tile) {
        int64_t blocks = par_min64(par_ceil_div(gpu.end - gpu.origin, gpu.tile), INT32_MAX);
        PAR_CHECK(par_launch(call, &s->kernel, blocks, PAR_MAP_THREADS, &gpu, sizeof gpu));
    }
    return PAR_OK;
}

par_status par_cuda_map(par_call *call, const par_map_job *job, par_step **step) {
    map_step *s = par_new_step(call, sizeof *s, run_map, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    s->size = par_widest_of_stores(0, job->stores);
    if (!s->size) s->size = sizeof(int64_t);
    s->vectors = any_part(job->stores, has_dense_array) && !any_part(job->stores, has_other_array);
    par_name_kernel(&s->kernel, call, s->vectors ? "map<dense_map<%d>" : "map<striped_map<%d>", s->size);
    par_spell_map_stores(&s->kernel, job->stores);
    return par_load_kernel(call, &s->kernel, "map.cuh");
}
