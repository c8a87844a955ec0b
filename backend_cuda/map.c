#include "backend_cuda/primitives.h"
#include "backend_cuda/runtime/launch.h"

static bool has_dense_array(const par_expr *e) {
    if (!e || e->kind == PAR_ARRAY) return e && par_is_dense(e);
    for (int c = e->kind == PAR_AT || e->kind == PAR_SEARCH; c < e->children; c++)
        if (has_dense_array(e->child[c])) return true;
    return false;
}

static bool has_other_array(const par_expr *e) {
    if (!e || e->kind == PAR_ARRAY) return e && !par_is_dense(e) && e->layout.step;
    for (int c = 0; c < e->children; c++)
        if (has_other_array(e->child[c])) return true;
    return false;
}

/* Filling with a number needs one kernel per size. */
static void as_bits(par_expr *e) {
    e->type = par_number(e->type.size == 1   ? PAR_U8
                         : e->type.size == 2 ? PAR_U16
                         : e->type.size == 4 ? PAR_U32
                                             : PAR_U64);
}

/* The elements before range.first at which the output's vectors are aligned. */
static int64_t lead_of(const par_expr *out, int64_t first, int vector) {
    if (!out || !par_is_dense(out)) return 0;
    return (int64_t)((uintptr_t)par_address_of(&out->layout, first) / out->type.size % (unsigned)vector);
}

par_status par_cuda_map(par_call *call, const par_map_job *job) {
    const par_expr *parts[] = {job->store[0].out, job->store[0].value, job->store[1].out, job->store[1].value};
    par_expr out, value;
    if (parts[0] && parts[0]->kind == PAR_ARRAY && parts[1]->kind == PAR_CONSTANT && parts[1]->type.id != PAR_STRUCT) {
        out = *parts[0], value = *parts[1];
        as_bits(&out), as_bits(&value);
        parts[0] = &out, parts[1] = &value;
    }
    int size = 0;
    bool dense = false, other = false;
    for (int p = 0; p < 4; p++) {
        size = par_widest(size, parts[p]);
        dense |= has_dense_array(parts[p]);
        other |= has_other_array(parts[p]);
    }
    if (!size) size = 8;
    bool vectors = dense && !other;

    par_kernel k;
    par_name_kernel(&k, call, vectors ? "map<dense_map<%d>" : "map<striped_map<%d>", size);
    for (int p = 0; p < 4; p++) par_spell(&k, parts[p]);
    PAR_CHECK(par_load_kernel(&k, "map.cuh"));

    /* A range too short to fill the GPU gets a thread for each element, in case the function is costly. */
    bool thin = job->range.count <= par_resident_blocks(&k, PAR_MAP_THREADS) * PAR_MAP_THREADS;
    par_gpu_map_job gpu = {job->range.first, job->range.first + job->range.count, job->range.first,
                           thin ? PAR_MAP_THREADS
                                : par_tile(PAR_MAP_THREADS, vectors ? PAR_MAP_BYTES : PAR_STRIPED_MAP_BYTES, size)};
    if (vectors && !thin) gpu.origin -= lead_of(parts[0], gpu.first, PAR_VECTOR(size));
    for (; gpu.origin < gpu.end; gpu.origin += INT32_MAX * gpu.tile)
        PAR_CHECK(par_launch(&k, par_min64(par_ceil_div(gpu.end - gpu.origin, gpu.tile), INT32_MAX), PAR_MAP_THREADS,
                             &gpu, sizeof gpu));
    return PAR_OK;
}

par_status par_gpu_move(par_call *call, const par_layout *to, const par_layout *from, par_type type, int64_t count) {
    if (par_is_contiguous(to, type) && par_is_contiguous(from, type))
        return to->base == from->base
                   ? PAR_OK
                   : par_gpu_copy(call, PAR_COMPUTE, to->base, from->base, (size_t)count * type.size);
    par_type widest = {PAR_STRUCT, type.size, (uint16_t)((type.size | 16) & -(type.size | 16))};
    int unit = (int)par_min64(par_alignment_of(to, widest), par_alignment_of(from, widest));
    par_gpu_move_job gpu = {par_gpu_layout_of(to), par_gpu_layout_of(from), count * (type.size / unit),
                            type.size / unit};
    par_kernel k;
    par_name_kernel(&k, call, "move<%d", unit);
    PAR_CHECK(par_load_kernel(&k, "move.cuh"));
    int64_t blocks =
        par_min64(par_ceil_div(gpu.units, PAR_MOVE_THREADS), 16 * par_resident_blocks(&k, PAR_MOVE_THREADS));
    return par_launch(&k, blocks, PAR_MOVE_THREADS, &gpu, sizeof gpu);
}
