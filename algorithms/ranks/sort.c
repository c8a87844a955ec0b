/* Sorts. Each rank sorts a copy of its part, sends every other rank its share of that, and merges the runs that it
 * gets. Only the last copy writes the caller's memory. */
#include "algorithms/sort.h"

#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "core/tuning.h"
#include "dispatch/ranks/transfer.h"

/* Two temporaries. `values` may be NULL. */
typedef struct {
    par_expr *keys, *values;
} items;

static par_expr *array_in(par_frame *f, const par_expr *block, size_t offset, par_type type) {
    par_expr *array = par_retyped(f, block, type);
    array->layout = par_dense_layout(block->layout.base + offset, type);
    return array;
}

/* Room for n items in one block, as a sort's scratch is, so that each can take over the other's memory. */
static items room_for(par_frame *f, items like, int64_t n) {
    if (!like.values) return (items){par_temporary(f, like.keys->type, n), NULL};
    size_t key_bytes = par_round_up((size_t)n * like.keys->type.size, PAR_VALUES_ALIGNMENT);
    par_expr *block = par_temporary(f, par_number(PAR_U8), (int64_t)key_bytes + n * like.values->type.size);
    return (items){array_in(f, block, 0, like.keys->type), array_in(f, block, key_bytes, like.values->type)};
}

static items items_from(par_frame *f, items all, int64_t first) {
    return (items){par_slice(f, all.keys, first), all.values ? par_slice(f, all.values, first) : NULL};
}

static void copy_items(par_frame *f, items to, items from, int64_t n) {
    if (to.keys) par_assign(f, to.keys, from.keys, n);
    if (to.values) par_assign(f, to.values, from.values, n);
}

static par_range between(const int64_t *starts, int k) { return (par_range){starts[k], starts[k + 1] - starts[k]}; }

/* Tells each rank how many items it gets from this one. Returns where the run from each will start here. */
static int64_t *announce(par_frame *f, const int64_t *cuts) {
    const par_network *net = &f->ranks->network;
    int64_t *words = par_new(f, (2 * (size_t)net->size + 1) * sizeof *words, alignof(int64_t));
    int64_t *starts = words + net->size;
    const par_expr *counts = par_local_result(f, words);
    par_exchange *x = par_begin_exchange(f, PAR_TOPIC("the arguments", 7));
    for (int k = 0; k < net->size; k++) {
        words[k] = starts[k + 1] = between(cuts, k).count;
        if (k == net->rank) continue;
        par_receive(x, k, counts, (par_range){net->size + k + 1, 1});
        par_send(x, k, counts, (par_range){k, 1});
    }
    par_add_exchange(x);
    par_catch_up(f);
    starts[0] = 0;
    for (int k = 0; k < net->size; k++) starts[k + 1] += starts[k];
    return starts;
}

/* Each rank starts with its next neighbour, so that no rank is everyone's first. */
static void deal(par_frame *f, items from, const int64_t *cuts, items to, const int64_t *starts) {
    const int me = f->ranks->network.rank, size = f->ranks->network.size;
    par_exchange *x = par_begin_exchange(
        f, PAR_TOPIC("the types", par_type_term(from.keys->type), from.values ? par_type_term(from.values->type) : 0));
    for (int step = 1; step < size; step++) {
        int source = (me + size - step) % size, target = (me + step) % size;
        par_receive(x, source, to.keys, between(starts, source));
        par_send(x, target, from.keys, between(cuts, target));
        if (!from.values) continue;
        par_receive(x, source, to.values, between(starts, source));
        par_send(x, target, from.values, between(cuts, target));
    }
    par_add_exchange(x);
    copy_items(f, items_from(f, to, starts[me]), items_from(f, from, cuts[me]), between(cuts, me).count);
    par_catch_up(f);
}

/* Keeps the starts of the runs that are not empty, and the end. Returns how many runs those are. */
static int drop_empty_runs(int64_t *starts, int size) {
    int runs = 0;
    for (int k = 1; k <= size; k++)
        if (starts[k] > starts[runs]) starts[++runs] = starts[k];
    return runs;
}

static bool merging_pays(par_frame *f, const par_sort_job *job, items got, int runs) {
    bool fits_the_primitive = par_identical_types(got.keys->type, par_operand_type(job->order)) &&
                              (!got.values || (par_as_words(f, got.values) && got.values->type.id != PAR_STRUCT));
    return fits_the_primitive && (job->order->kind == PAR_CALL || runs <= PAR_MOST_MERGED_RUNS);
}

/* Merges each pair of neighbouring runs. Returns how many runs are left. */
static int merge_pairs(par_frame *f, par_expr *order, items from, items to, int64_t *starts, int runs) {
    for (int k = 0; k < runs; k += 2) {
        par_merge_job job = {{between(starts, k).count, k + 1 < runs ? between(starts, k + 1).count : 0},
                             .key_type = from.keys->type,
                             .order = order};
        for (int side = 0; side < 2; side++) {
            job.keys[side] = par_address_of(&from.keys->layout, starts[k + side]);
            if (from.values) job.values[side] = par_address_of(&from.values->layout, starts[k + side]);
        }
        items merged = items_from(f, to, starts[k]);
        par_add_merge(f, job, merged.keys, merged.values);
        starts[k / 2] = starts[k];
    }
    starts[(runs + 1) / 2] = starts[runs];
    return (runs + 1) / 2;
}

void par_sort_on_ranks(par_frame *f, par_sort_job job, par_expr *keys, par_expr *sorted_keys, par_expr *values) {
    const int64_t n = job.count;
    const items out = {sorted_keys, values};
    items own = room_for(f, (items){keys, values}, n);
    copy_items(f, own, (items){keys, values}, n);
    par_sort_array(f, job, own.keys, own.values);

    const int64_t *cuts = par_split_sorted(f, own.keys, job.order);
    int64_t *starts = announce(f, cuts);
    par_checkpoint before_exchange = par_here(f);
    items got = room_for(f, own, n);
    deal(f, own, cuts, got, starts);

    int runs = drop_empty_runs(starts, f->ranks->network.size);
    if (runs > 1 && !merging_pays(f, &job, got, runs)) {
        copy_items(f, own, got, n);
        par_release_since(f, before_exchange);
        par_sort_array(f, job, own.keys, own.values);
        copy_items(f, out, own, n);
        return;
    }
    while (runs > 1) {
        runs = merge_pairs(f, job.order, got, own, starts, runs);
        items merged = own;
        own = got, got = merged;
    }
    copy_items(f, out, got, n);
}
