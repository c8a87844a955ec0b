/* Maps with large windows, which a block copies to shared memory, or to scratch if they do not fit there. */
#include "backend_cuda/grids/grids.h"

enum { SHARED_BYTES = 48 << 10, MOST_SCRATCH_BYTES = 16 << 20, LARGEST_TILE = 4096, WARP = 32 };

typedef struct {
    par_step step;
    const par_map_job *job;
    par_kernel kernel;
    par_grid_plan plan;
    int64_t tile[3], most_blocks;
    void *scratch;
    size_t bytes; /* of a block's copies */
} tiles_step;

static int64_t cells_of(const int64_t tile[3], const int reach[3]) {
    int64_t cells = 1;
    for (int k = 0; k < 3; k++) cells *= tile[k] + (int64_t)2 * reach[k];
    return cells;
}

/* The axis along which a tile twice as long needs the fewest cells, or -1 if it covers the extents. Rows come first,
 * until they fill a warp. */
static int axis_to_double(const tiles_step *s, const int64_t extent[3]) {
    if (s->tile[0] < WARP && s->tile[0] < extent[0]) return 0;
    int best = -1;
    for (int k = 0; k < 3; k++)
        if (s->tile[k] < extent[k] && (best < 0 || s->plan.reach[k] * s->tile[best] > s->plan.reach[best] * s->tile[k]))
            best = k;
    return best;
}

/* Around a single row, a block may have rows of zeros to write, and then keeps them for many tiles. */
static bool is_row_alone(const par_grid_plan *plan) {
    return plan->lattice.extent[1] == 1 && plan->lattice.extent[2] == 1 && (plan->reach[1] || plan->reach[2]);
}

/* A tile has at least an element for each thread, and then grows while it takes up to half of a block's shared memory.
 * One for a short range stops there, and does not depend on the exact extents. */
static void shape_tile(tiles_step *s, int64_t bytes_per_cell, bool full) {
    const int64_t most_bytes = is_row_alone(&s->plan) ? SHARED_BYTES : SHARED_BYTES / 2;
    int64_t extent[3];
    for (int k = 0; k < 3; k++) {
        extent[k] = full || s->plan.lattice.extent[k] == 1 ? s->plan.lattice.extent[k] : PAR_ENDLESS;
        s->tile[k] = 1;
    }
    for (int size = 1, axis; size < (full ? LARGEST_TILE : PAR_GRID_THREADS) && (axis = axis_to_double(s, extent)) >= 0;
         size *= 2) {
        s->tile[axis] *= 2;
        if (size >= PAR_GRID_THREADS && cells_of(s->tile, s->plan.reach) * bytes_per_cell > most_bytes) {
            s->tile[axis] /= 2;
            break;
        }
    }
    s->plan.tile_cells = (size_t)cells_of(s->tile, s->plan.reach);
}

typedef struct {
    size_t cells, bytes, bytes_per_cell, align;
} copies_size;

static void add_copy(void *sum, const par_expr *e, const par_lattice *lattice, bool written) {
    copies_size *c = sum;
    (void)lattice, (void)written;
    if (e->kind != PAR_AROUND) return;
    par_place_copy(&c->bytes, e, c->cells);
    c->bytes_per_cell += e->type.size;
    if (e->type.align > c->align) c->align = e->type.align;
}

static copies_size size_of_copies(const tiles_step *s) {
    copies_size size = {.cells = s->plan.tile_cells, .align = 1};
    par_visit_stores(s->job->stores, NULL, add_copy, &size);
    return size;
}

static par_status run_tiles(par_call *call, par_step *step) {
    const tiles_step *s = (tiles_step *)step;
    par_gpu_grid_job gpu = par_box_of(&s->plan.lattice, s->job->range);
    gpu.scratch = (uintptr_t)s->scratch;
    gpu.scratch_per_block = s->bytes;
    par_cover_box(&gpu, s->tile);
    PAR_OR_RETURN(par_check_blocks(call, gpu.tiles));
    return par_launch(call, &s->kernel, par_min64(gpu.tiles, s->most_blocks), PAR_GRID_THREADS, &gpu, sizeof gpu);
}

static par_status take_scratch(par_call *call, tiles_step *s, size_t align) {
    int64_t room = par_min64(MOST_SCRATCH_BYTES, (int64_t)par_gpu_capacity(call) / 4);
    s->most_blocks = par_min64(par_min64(s->most_blocks, s->job->range.count), par_max64(room / (int64_t)s->bytes, 1));
    s->scratch = par_scratch(call, PAR_DEVICE, (size_t)s->most_blocks * s->bytes + align);
    s->scratch = (void *)par_round_up((uintptr_t)s->scratch, align);
    return s->scratch ? PAR_OK : PAR_ERROR_MEMORY;
}

par_status par_map_tiles(par_call *call, const par_map_job *job, const par_survey *survey, par_step **step) {
    tiles_step *s = par_new_step(call, sizeof *s, run_tiles, step);
    if (!s) return PAR_ERROR_MEMORY;
    s->job = job;
    s->plan = (par_grid_plan){.lattice = par_lattice_of(survey), .vector = 1};
    memcpy(s->plan.reach, survey->reach, sizeof survey->reach);
    shape_tile(s, (int64_t)size_of_copies(s).bytes_per_cell, par_fills_the_gpu(call, job->range));
    const copies_size copies = size_of_copies(s);
    s->bytes = par_round_up(copies.bytes, copies.align);
    bool in_shared = s->bytes <= SHARED_BYTES && copies.align <= PAR_TILE_ALIGNMENT;

    const int *r = survey->reach;
    par_name_kernel(&s->kernel, call, "map_tiles<tile_shape<radii<%d,%d,%d>,%d,%d,%d,%d>", r[0], r[1], r[2],
                    (int)s->tile[0], (int)s->tile[1], (int)s->tile[2], in_shared ? (int)s->bytes : 0);
    par_spell_stores_on(&s->kernel, job->stores, &s->plan);
    par_spell_copies(&s->kernel, job->stores, &s->plan);
    PAR_OR_RETURN(par_load_kernel(call, &s->kernel, "map_tiles.cuh"));

    s->most_blocks = is_row_alone(&s->plan) ? par_resident_blocks(&s->kernel, PAR_GRID_THREADS) : INT32_MAX;
    return in_shared ? PAR_OK : take_scratch(call, s, copies.align);
}
