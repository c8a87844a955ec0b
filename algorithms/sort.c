/* The backends sort dense keys of modest size, with one word beside each. Anything else moves once, by index. */
#include "algorithms/sort.h"

#include "core/tuning.h"
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/primitive.h"
#include "dispatch/temporary.h"

static void run(par_frame *f, par_sort_job job, const par_expr *keys, const par_expr *values) {
    job.keys = keys->layout.base;
    job.key_type = keys->type;
    if (values) job.values = values->layout.base, job.value_size = values->type.size;
    par_run_sort(f, job);
}

static par_expr *as_compared(par_frame *f, const par_sort_job *job, par_expr *keys) {
    return par_convert(f, keys, par_operand_type(job->order), "the comparator");
}

static bool keys_can_move(const par_sort_job *job) { return par_operand_type(job->order).size <= PAR_MAX_SORT_KEY; }

/* Fills the ready words `indices` with the order of `keys`, which stay as they are. */
static void sort_indices(par_frame *f, par_sort_job job, par_expr *keys, par_expr *indices) {
    par_checkpoint start = par_here(f);
    bool move = keys_can_move(&job);
    keys = (move ? par_stored : par_ready)(f, as_compared(f, &job, keys), job.count);
    if (!move) job.records = keys;
    PAR_ALL_OR_NOTHING(f) {
        par_number_from(f, indices, par_integer(f, PAR_I64, 0), job.count);
        run(f, job, move ? keys : indices, move ? indices : NULL);
    }
    par_go_back(f, start);
}

static void write_back(par_frame *f, par_expr *array, par_expr *copy, int64_t n) {
    if (copy != array) par_assign(f, array, copy, n);
}

/* Sorts by `keys`, which are not written, and rearranges `first` and, unless it is NULL, `second`. */
static void sort_by_index(par_frame *f, par_sort_job job, par_expr *keys, par_expr *first, par_expr *second) {
    int64_t n = job.count;
    par_expr *indices = par_temporary(f, par_index_type(n), n);
    sort_indices(f, job, keys, indices);
    par_expr *old_first = par_stored(f, first, n), *old_second = second ? par_stored(f, second, n) : NULL;
    PAR_ALL_OR_NOTHING(f) {
        par_assign(f, first, par_at(f, old_first, n, indices), n);
        if (second) par_assign(f, second, par_at(f, old_second, n, indices), n);
    }
}

/* Sorts an array of keys that can move, and `values`. */
static void sort_directly(par_frame *f, par_sort_job job, par_expr *keys, par_expr *values) {
    int64_t n = job.count;
    par_expr *dense_keys = par_ready(f, keys, n);
    if (dense_keys == keys && !values) {
        run(f, job, keys, NULL);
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
    PAR_ALL_OR_NOTHING(f) {
        run(f, job, dense_keys, riders);
        write_back(f, keys, dense_keys, n);
        write_back(f, values, sorted_values, n);
    }
}

void par_sort_array(par_frame *f, par_sort_job job, par_expr *keys, par_expr *values) {
    if (job.count < 2) return;
    par_checkpoint start = par_here(f);
    if (keys_can_move(&job) && par_same_type(keys->type, par_operand_type(job.order)))
        sort_directly(f, job, keys, values);
    else
        sort_by_index(f, job, keys, keys, values);
    par_go_back(f, start);
}

static par_sort_job read_order(par_frame *f, int64_t n, const par_expr *keys, const par_arg *less, bool stable) {
    par_sort_job job = {n, .order = par_order(f, less, keys->type), .stable = stable};
    f->facts.gpu_pays = n >= PAR_GPU_SORT_PAYS && job.order->kind == PAR_COMPARE;
    return job;
}

static void sort_range(par_frame *f, bool stable) {
    int64_t n = par_length(f, f->args);
    par_expr *x = par_in_place(f, &f->args[0], n, "the range");
    par_sort_array(f, read_order(f, n, x, par_optional(f, 2, 3), stable), x, NULL);
}

PAR_ALGORITHM(sort) { sort_range(f, false); }
PAR_ALGORITHM(stable_sort) { sort_range(f, true); }

PAR_ALGORITHM(sort_by_key) {
    int64_t n = par_length(f, f->args);
    par_expr *keys = par_in_place(f, &f->args[0], n, "the keys"), *values = par_output(f, &f->args[2], n, "the values");
    par_sort_array(f, read_order(f, n, keys, par_optional(f, 3, 4), true), keys, values);
}

PAR_ALGORITHM(sort_on) {
    int64_t n = par_length(f, f->args);
    par_expr *keys = par_input(f, &f->args[2], n, "the key");
    f->facts.accesses = NULL; /* the keys are read before any record moves */
    par_expr *records = par_in_place(f, &f->args[0], n, "the records");
    par_sort_job job = read_order(f, n, keys, par_optional(f, 3, 4), true);
    if (n < 2) return;
    if (keys_can_move(&job) && par_as_words(f, records))
        sort_directly(f, job, par_stored(f, as_compared(f, &job, keys), n), records);
    else
        sort_by_index(f, job, keys, records, NULL);
}

PAR_ALGORITHM(argsort) {
    int64_t n = par_length(f, f->args);
    par_expr *keys = par_input(f, &f->args[0], n, "the input"), *out = par_output(f, &f->args[2], n, "the indices");
    par_sort_job job = read_order(f, n, keys, par_optional(f, 3, 4), true);
    if (!out || !n) return;
    par_require_index_type(f, out, n - 1, "the indices");
    par_expr *words = par_as_words(f, out);
    par_expr *indices =
        words && par_is_ready(f, words) ? words : par_temporary(f, words ? words->type : par_index_type(n), n);
    sort_indices(f, job, keys, indices);
    write_back(f, words ? words : out, indices, n);
}
