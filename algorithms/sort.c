/* The backends sort dense keys of modest size, with one word beside each. Anything else moves once, by index. */
#include "algorithms/sort.h"

#include "algorithms/algorithm.h"
#include "algorithms/external_sort.h"
#include "algorithms/ranks/ranks.h"
#include "core/tuning.h"
#include "dispatch/packed_key.h"
#include "dispatch/staging/portions.h"

static par_expr *as_compared(par_frame *f, const par_sort_job *job, par_expr *keys) {
    return par_convert(f, keys, par_operand_type(job->order), "the comparator");
}

static bool keys_can_move(const par_sort_job *job) { return par_operand_type(job->order).size <= PAR_MAX_SORT_KEY; }

static bool has_long_key(const par_frame *f, const par_sort_job *job) {
    return par_kind_of(f, par_operand_type(job->order)) == PAR_PACKED_KEY && job->order->kind == PAR_CALL;
}

/* A stable radix sort by each word of a long key in turn, the least significant first. */
static void sort_word_by_word(par_frame *f, par_sort_job job, par_expr *keys, par_expr *indices) {
    par_type word = par_number(PAR_U64);
    par_expr *packed = par_stored(f, as_compared(f, &job, keys), job.count), *words = par_temporary(f, word, job.count);
    par_range ranked = par_ranked_words(f, packed->type);
    job.order = par_order(f, NULL, word);
    job.stable = true;
    par_number_from(f, indices, par_integer(f, PAR_I64, 0), job.count);
    for (int64_t k = ranked.first; k < ranked.first + ranked.count; k++) {
        par_expr *column = par_retyped(f, packed, word);
        column->layout.base += k * word.size;
        par_assign(f, words, k == ranked.first ? column : par_at(f, column, job.count, indices), job.count);
        par_add_sort(f, job, words, indices);
    }
}

static void sort_with_indices(par_frame *f, par_sort_job job, par_expr *keys, par_expr *indices) {
    bool move = keys_can_move(&job);
    keys = (move ? par_stored : par_ready)(f, as_compared(f, &job, keys), job.count);
    if (!move) job.records = keys;
    par_number_from(f, indices, par_integer(f, PAR_I64, 0), job.count);
    par_add_sort(f, job, move ? keys : indices, move ? indices : NULL);
}

void par_sort_indices(par_frame *f, par_sort_job job, par_expr *keys, par_expr *indices) {
    par_checkpoint start = par_here(f);
    (has_long_key(f, &job) ? sort_word_by_word : sort_with_indices)(f, job, keys, indices);
    par_release_since(f, start);
}

static void write_back(par_frame *f, par_expr *array, par_expr *copy, int64_t n) {
    if (copy != array) par_assign(f, array, copy, n);
}

/* Sorts by `keys`, which are not written, and rearranges `first` and, unless it is NULL, `second`. */
static void sort_by_index(par_frame *f, par_sort_job job, par_expr *keys, par_expr *first, par_expr *second) {
    int64_t n = job.count;
    par_expr *indices = par_temporary(f, par_index_type(n), n);
    par_sort_indices(f, job, keys, indices);
    par_expr *old_first = par_stored(f, first, n), *old_second = second ? par_stored(f, second, n) : NULL;
    par_assign(f, first, par_at(f, old_first, n, indices), n);
    if (second) par_assign(f, second, par_at(f, old_second, n, indices), n);
}

/* Sorts an array of keys that can move, and `values`. */
static void sort_directly(par_frame *f, par_sort_job job, par_expr *keys, par_expr *values) {
    int64_t n = job.count;
    par_expr *dense_keys = par_ready(f, keys, n);
    if (dense_keys == keys && !values) {
        par_add_sort(f, job, keys, NULL);
        return;
    }
    par_expr *words = values ? par_as_words(f, values) : NULL, *riders = NULL, *sorted_values = NULL;
    if (words) {
        values = words;
        riders = sorted_values = par_ready(f, words, n);
    } else if (values) {
        riders = par_temporary(f, par_index_type(n), n);
        par_number_from(f, riders, par_integer(f, PAR_I64, 0), n);
        sorted_values = par_at(f, par_stored(f, values, n), n, riders);
    }
    par_add_sort(f, job, dense_keys, riders);
    write_back(f, keys, dense_keys, n);
    write_back(f, values, sorted_values, n);
}

static bool sorts_as_it_is(const par_frame *f, const par_sort_job *job, const par_expr *keys) {
    par_type compared = par_operand_type(job->order);
    return par_kind_of(f, compared) != PAR_PACKED_KEY && keys_can_move(job) && par_same_type(keys->type, compared);
}

void par_sort_array(par_frame *f, par_sort_job job, par_expr *keys, par_expr *values) {
    if (job.count < 2) return;
    par_checkpoint start = par_here(f);
    if (sorts_as_it_is(f, &job, keys)) {
        sort_directly(f, job, keys, values);
    } else if (par_key_unpacks(f, par_operand_type(job.order)) && !has_long_key(f, &job)) {
        par_expr *packed = par_stored(f, as_compared(f, &job, keys), job.count);
        sort_directly(f, job, packed, values);
        par_assign(f, keys, packed, job.count);
    } else {
        sort_by_index(f, job, keys, keys, values);
    }
    par_release_since(f, start);
}

void par_sort_records(par_frame *f, par_sort_job job, par_expr *keys, par_expr *records) {
    if (job.count < 2) return;
    if (keys_can_move(&job) && !has_long_key(f, &job) && par_as_words(f, records))
        sort_directly(f, job, par_stored(f, as_compared(f, &job, keys), job.count), records);
    else
        sort_by_index(f, job, keys, records, NULL);
}

int64_t par_scratch_to_sort(par_frame *f, par_expr *order, const par_expr *keys, const par_expr *values) {
    int64_t row = keys->type.size + (values ? values->type.size : 0);
    bool is_direct = sorts_as_it_is(f, &(par_sort_job){.order = order}, keys) &&
                     (!values || values->type.size == sizeof(uint32_t) || values->type.size == sizeof(uint64_t));
    return is_direct ? row : row + 4 * (par_operand_type(order).size + (int64_t)sizeof(uint64_t));
}

bool par_sort_is_external(par_frame *f, const par_expr *first, const par_expr *second, int64_t n) {
    return n > 1 && par_on_gpu(f) &&
           par_needs_portions(f, par_bytes_to_bring(f, first, n) + par_bytes_to_bring(f, second, n));
}

static void sort_any_size(par_frame *f, par_sort_job job, par_expr *keys, par_expr *values) {
    if (f->ranks)
        par_sort_on_ranks(f, job, keys, keys, values);
    else if (par_sort_is_external(f, keys, values, job.count))
        par_sort_externally(f, par_sorting_in_place(job.order, keys, values, job.count));
    else
        par_sort_array(f, job, keys, values);
}

static par_sort_job read_order(par_frame *f, par_sequence keys, const par_arg *less, bool stable) {
    par_sort_job job = {keys.n, .order = par_order(f, less, keys.x->type), .stable = stable};
    f->facts.gpu_pays = keys.n >= PAR_GPU_SORT_PAYS && job.order->kind == PAR_COMPARE;
    return job;
}

PAR_ALGORITHM(sort) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    sort_any_size(f, read_order(f, r, a.less, false), r.x, NULL);
}

PAR_ALGORITHM(stable_sort) {
    par_sequence r = par_read_mutable(f, a.first, a.last, "the range");
    sort_any_size(f, read_order(f, r, a.less, true), r.x, NULL);
}

PAR_ALGORITHM(sort_by_key) {
    par_sequence keys = par_read_mutable(f, a.keys, a.keys_last, "the keys");
    par_expr *values = par_read_output(f, a.values, keys.grid, "the values");
    sort_any_size(f, read_order(f, keys, a.less, true), keys.x, values);
}

static void sort_records_externally(par_frame *f, par_sort_job job, par_expr *keys, par_expr *records) {
    par_external_job external = par_sorting_in_place(job.order, records, NULL, job.count);
    external.key = par_key_of_records(f, keys, records);
    if (!external.key)
        external = (par_external_job){job.count, job.count, job.order, {keys, records}, .to[1] = records};
    par_sort_externally(f, external);
}

PAR_ALGORITHM(sort_on) {
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    par_sequence keys = {grid, grid->count, par_read_input(f, a.key_view, grid, "the key")};
    f->facts.accesses = NULL; /* the keys are read before any record moves */
    par_expr *records = par_read_in_place(f, a.first, grid, "the records");
    par_sort_job job = read_order(f, keys, a.less, true);
    if (f->ranks)
        par_sort_on_ranks(f, job, keys.x, NULL, records);
    else if (par_sort_is_external(f, keys.x, records, keys.n))
        sort_records_externally(f, job, keys.x, records);
    else
        par_sort_records(f, job, keys.x, records);
}

PAR_ALGORITHM(argsort) {
    par_sequence keys = par_read_sequence(f, a.first, a.last, "the input");
    par_expr *out = par_read_output(f, a.indices, keys.grid, "the indices");
    par_sort_job job = read_order(f, keys, a.less, true);
    int64_t n = keys.n;
    if (!out || !n) return;
    par_require_index_type(f, out, n - 1, "the indices");
    if (par_sort_is_external(f, keys.x, out, n)) {
        par_sort_externally(f, par_ranking(f, job.order, keys.x, n, NULL, out, n));
        return;
    }
    par_expr *words = par_as_words(f, out);
    par_expr *indices =
        words && par_is_ready(f, words) ? words : par_temporary(f, words ? words->type : par_index_type(n), n);
    par_sort_indices(f, job, keys.x, indices);
    write_back(f, words ? words : out, indices, n);
}
