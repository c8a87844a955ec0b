/* Maps in which a thread takes a patch of the grid. */
#include "backend_cuda/grids/grids.h"

enum {
    NARROW_ROW_BYTES = 64, /* below this, a warp's rows of patches would leave gaps within the cache's lines */
    LONG_ROW_VECTORS = 16, /* from here, a row's ragged ends matter little */
};

typedef struct {
    par_step step;
    const par_map_job *job;
    par_kernel kernel;
    par_grid_plan plan;
    int groups;
    const int *preferred; /* log2 of the block's threads along each axis, in a volume */
} patches_step;

bool par_should_use_patches(const par_call *call, const par_survey *s, par_range range) {
    /* A function of coordinates and tables probably reads neighbours, which a box of elements shares in the cache. */
    if (s->window || (s->has_coordinates && s->has_tables)) return true;
    if (s->has_gaps || !par_fills_the_gpu(call, range)) return false;
    return s->repeats_much || (s->writes_unaligned && s->width >= (int64_t)LONG_ROW_VECTORS * PAR_PATCH_VECTOR);
}

/* Shares a block's threads among the axes: first as preferred, and what a short axis leaves goes to the others. */
static void arrange_threads(const patches_step *s, par_gpu_grid_job *gpu, int64_t tile[3]) {
    static const int in_planes[] = {PAR_PLANE_THREAD_SHIFTS};
    const int *preferred = gpu->high[2] - gpu->low[2] > 1 ? s->preferred : in_planes;
    const int patch[] = {s->plan.vector, s->groups, 1};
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
    gpu.whole = par_vectors_are_aligned(&s->kernel);
    gpu.low[0] += s->plan.lattice.start - gpu.low[0] % s->plan.vector;
    int64_t tile[3];
    arrange_threads(s, &gpu, tile);
    par_cover_box(&gpu, tile);
    PAR_OR_RETURN(par_check_blocks(call, gpu.tiles));
    return par_launch(call, &s->kernel, gpu.tiles, PAR_GRID_THREADS, &gpu, sizeof gpu);
}

/* Warps that share a sector should write it at about the same time, so their columns are short. A written table that
 * is just as long as the range is probably indexed as the range is; of any other, nothing is known. */
static int column_groups(const par_survey *survey, const par_grid_plan *plan) {
    const par_expr *table = survey->written_table;
    if (table && (table->length != plan->count || plan->lattice.extent[0] * table->type.size % PAR_SECTOR_BYTES))
        return PAR_SHORT_COLUMN_GROUPS;
    int size = table ? table->type.size : survey->size;
    return (table || survey->window) && size <= 4 ? PAR_LONG_COLUMN_GROUPS : PAR_COLUMN_GROUPS;
}

static int most_groups(const par_survey *survey, const par_grid_plan *plan) {
    if (plan->vector == 1) return column_groups(survey, plan);
    if (survey->window) return PAR_PATCH_GROUPS;
    return (int)par_min64(PAR_FITTING(PAR_PATCH_BYTES, plan->vector * survey->size), PAR_PATCH_GROUPS);
}

static int groups_for(const par_survey *survey, const par_grid_plan *plan) {
    const int64_t *extent = plan->lattice.extent;
    if (survey->size > PAR_LARGEST_ON_LATTICE || extent[0] * survey->size < NARROW_ROW_BYTES) return 1;
    int groups = most_groups(survey, plan);
    while (groups > 1 && (groups > extent[1] || !par_windows_fit_a_thread(survey, plan->vector, groups))) groups /= 2;
    return groups;
}

/* Where the rows of a written array all start alike, patches start that much earlier, and so write whole sectors. */
static void align_to_output(void *plan, const par_expr *e, const par_lattice *lattice, bool written) {
    par_lattice *own = &((par_grid_plan *)plan)->lattice;
    int64_t stride[3];
    if (!written || own->start || e->kind != PAR_ARRAY || !par_strides_on(lattice, &e->layout, stride)) return;
    int64_t lead = (int64_t)((uintptr_t)e->layout.base % PAR_SECTOR_BYTES);
    if (stride[0] == e->type.size && (stride[1] | stride[2]) % PAR_SECTOR_BYTES == 0 && lead % stride[0] == 0)
        own->start = -(int)(lead / stride[0]);
}

typedef struct {
    par_stores stores;
    const par_expr *table; /* a written one, while the others are compared with it */
    bool may_alias;
} alias_search;

static void compare_with_table(void *search, const par_expr *e, const par_lattice *lattice, bool written) {
    alias_search *a = search;
    (void)lattice, (void)written;
    if (e->kind != PAR_TABLE || e->writable) return;
    uintptr_t own = (uintptr_t)e->layout.base, other = (uintptr_t)a->table->layout.base;
    a->may_alias |= own < other + (uint64_t)a->table->length * a->table->type.size &&
                    other < own + (uint64_t)e->length * e->type.size;
}

/* A written array may move when the job is re-aimed, so any of those counts. */
static void find_aliases(void *search, const par_expr *e, const par_lattice *lattice, bool written) {
    alias_search *a = search;
    (void)lattice;
    a->may_alias |= written;
    if (e->kind != PAR_TABLE || !e->writable) return;
    a->table = e;
    par_visit_stores(a->stores, NULL, compare_with_table, a);
}

static bool seals_tables(par_stores stores) {
    alias_search search = {.stores = stores};
    par_visit_stores(stores, NULL, find_aliases, &search);
    return !search.may_alias;
}

static void shape_patches(patches_step *s, const par_survey *survey) {
    par_grid_plan *plan = &s->plan;
    const int64_t width = plan->lattice.extent[0];
    if (width >= (int64_t)LONG_ROW_VECTORS * PAR_PATCH_VECTOR)
        par_visit_stores(survey->stores, &plan->lattice, align_to_output, plan);
    plan->vector = par_patch_vector(survey, &plan->lattice);
    while (width % plan->vector && width < (int64_t)LONG_ROW_VECTORS * plan->vector) plan->vector /= 2;
    s->groups = groups_for(survey, plan);
}

par_status par_map_patches(par_call *call, const par_map_job *job, const par_survey *survey, par_step **step) {
    static const int for_vectors[] = {PAR_VOLUME_THREAD_SHIFTS}, for_columns[] = {PAR_COLUMN_THREAD_SHIFTS};
    patches_step *s = par_new_step(call, sizeof *s, run_patches, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    s->groups = 1;
    s->plan = (par_grid_plan){.lattice = par_lattice_of(survey), .vector = 1, .count = job->range.count};
    s->plan.seals_tables = survey->written_table && seals_tables(job->stores);
    memcpy(s->plan.reach, survey->reach, sizeof survey->reach);
    const bool full = par_fills_the_gpu(call, job->range);
    s->plan.names_edges = full;
    if (full) shape_patches(s, survey);
    s->preferred = s->plan.vector > 1 ? for_vectors : for_columns;

    par_name_kernel(&s->kernel, call, "map_patches<%d,%d", s->plan.vector, s->groups);
    par_spell_stores_on(&s->kernel, job->stores, &s->plan);
    s->kernel.awaits = !s->kernel.sealed_count; /* the compiler may load from a sealed table at any time */
    for (int t = 0; t < s->kernel.sealed_count; t++) par_text_put(&s->kernel.name, ",void");
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, "map_patches.cuh"));
    /* A function whose offsets the compiler cannot see leaves the windows in local memory, where a tile is quicker. */
    bool spilled =
        full && survey->window && par_local_bytes(&s->kernel) >= s->plan.vector * s->groups * survey->window_bytes;
    return spilled ? par_map_tiles(call, job, survey, step) : PAR_OK;
}
