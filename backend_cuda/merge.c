#include "backend_cuda/merge.h"

#include "backend_cuda/primitives.h"

enum { FEWEST_THREADS = 64, ALL_TILES_LEVEL = 32 };

par_merge_plan par_plan_pair(const int64_t count[2], const void *const keys[2], void *keys_out) {
    return (par_merge_plan){.keys = {keys[0], keys[1]},
                            .keys_out = keys_out,
                            .count = count[0] + count[1],
                            .run = {count[0], count[1]},
                            .level = ALL_TILES_LEVEL};
}

void par_shape_tiles(par_merger *m) {
    m->threads = PAR_MERGE_THREADS;
    m->items = PAR_MERGE_LARGE_ITEMS;
    if (!m->records && m->key_type.size <= PAR_LARGEST_HELD_KEY) {
        size_t held = par_round_up(m->key_type.size, PAR_IS_PADDED(m->key_type.size, m->key_type.align) ? 4 : 1);
        int fitting = PAR_MERGE_TILE_BYTES / (int)(held + m->value_size);
        while (m->threads > FEWEST_THREADS && fitting / m->threads < PAR_MERGE_FEWEST_ITEMS) m->threads /= 2;
        m->items = (int)par_min64((fitting / m->threads - 1) | 1, PAR_MERGE_ITEMS);
    }
    const int64_t size = (int64_t)m->threads * m->items, count = m->plan.count, line = m->plan.line;
    m->tiles = line ? count / line * par_ceil_div(line, size) : par_ceil_div(count, size);
}

par_status par_load_merging(par_call *call, const par_merger *m, par_kernel *k, const char *name, int threads,
                            const char *header) {
    par_name_kernel(k, call, "%s<merge_shape<%d, %d, %s", name, threads, m->items, m->plan.offsets ? "true" : "false");
    par_spell_type(k, m->key_type);
    if (m->value_size) par_spell_type(k, par_word_of(m->value_size));
    par_text_put(&k->name, ">");
    par_spell(k, m->order);
    par_spell(k, m->records);
    return par_load_kernel(call, k, header);
}

par_status par_prepare_cuts(par_call *call, par_merger *m) {
    if (m->tiles <= PAR_OWN_CUTS_TILES) return PAR_OK;
    PAR_OR_RETURN(par_check_blocks(call, m->tiles));
    m->cuts = par_scratch(call, PAR_DEVICE, (size_t)m->tiles * sizeof *m->cuts);
    return m->cuts ? par_load_merging(call, m, &m->find_cuts, "find_cuts", m->threads, "merge.cuh") : PAR_ERROR_MEMORY;
}

par_status par_find_cuts(par_call *call, par_merger *m) {
    m->plan.cuts = m->plan.offsets || m->plan.level > PAR_OWN_CUTS_LEVEL ? m->cuts : NULL;
    if (!m->plan.cuts) return PAR_OK;
    int64_t blocks = par_ceil_div(m->tiles, PAR_CUT_THREADS);
    return par_launch(call, &m->find_cuts, blocks, PAR_CUT_THREADS, &m->plan, sizeof m->plan);
}

par_status par_prepare_passes(par_call *call, par_merger *m) {
    PAR_OR_RETURN(par_load_merging(call, m, &m->merge_pass, "merge_pass", m->threads, "merge.cuh"));
    if (m->tiles == 1) return PAR_OK;
    PAR_OR_RETURN(par_prepare_cuts(call, m));
    m->plan.flag = par_scratch(call, PAR_DEVICE, sizeof *m->plan.flag);
    if (!m->plan.flag) return PAR_ERROR_MEMORY;
    par_name_kernel(&m->restore, call, "restore<%u, %u", m->key_type.size, m->value_size);
    return par_load_kernel(call, &m->restore, "merge.cuh");
}

par_status par_run_pass(par_call *call, par_merger *m) {
    PAR_OR_RETURN(par_find_cuts(call, m));
    return par_launch(call, &m->merge_pass, m->tiles, m->threads, &m->plan, sizeof m->plan);
}

par_status par_end_passes(par_call *call, par_merger *m) {
    if (!m->plan.flag) return PAR_OK;
    int64_t blocks = par_min64(m->tiles, call->lane->context->multiprocessors);
    return par_launch(call, &m->restore, blocks, PAR_MERGE_THREADS, &m->plan, sizeof m->plan);
}

typedef struct {
    par_step step;
    par_merger merger;
} merge_step;

static par_status run_merge(par_call *call, par_step *step) {
    par_merger *m = &((merge_step *)step)->merger;
    if (m->plan.flag) PAR_OR_RETURN(par_clear(call, m->plan.flag, sizeof *m->plan.flag));
    PAR_OR_RETURN(par_run_pass(call, m));
    return par_end_passes(call, m);
}

par_status par_cuda_merge(par_call *call, const par_merge_job *job, par_step **step) {
    merge_step *s = par_new_step(call, sizeof *s, run_merge, step);
    if (!s) return PAR_ERROR_MEMORY;
    par_merger *m = &s->merger;
    *m = (par_merger){.key_type = job->key_type,
                      .value_size = job->values_out ? job->value_size : 0,
                      .order = job->order,
                      .plan = par_plan_pair(job->count, job->keys, job->keys_out)};
    m->plan.values[0] = job->values[0];
    m->plan.values[1] = job->values[1];
    m->plan.values_out = job->values_out;
    m->plan.stamp = PAR_RESTORE_SOURCE;
    par_shape_tiles(m);
    return par_prepare_passes(call, m);
}
