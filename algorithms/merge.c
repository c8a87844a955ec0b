/* Merges and set operations on two sorted ranges. */
#include "algorithms/algorithm.h"
#include "algorithms/merge_path.h"
#include "dispatch/arguments/builtin.h"
#include "dispatch/arguments/compound.h"
#include "dispatch/packed_key.h"
#include "dispatch/staging/portions.h"

typedef struct {
    const par_grid *grid[2];
    int64_t count[2], total;
    par_expr *keys[2], *order;
    par_type common; /* of the two sides */
    par_type type;   /* in which the keys are compared */
    bool exact;      /* whether that holds them all */
} ranges;

static bool holds(par_frame *f, par_type wide, par_type narrow) {
    const par_tuple *x = par_tuple_of(f, wide), *y = par_tuple_of(f, narrow);
    if (x->kind == PAR_PACKED_KEY) return holds(f, x->part[0], narrow);
    if (x->kind != PAR_ZIPPED || y->kind != PAR_ZIPPED || x->count != y->count) return par_holds_type(wide, narrow);
    for (int k = 0; k < x->count; k++)
        if (!holds(f, x->part[k], y->part[k])) return false;
    return true;
}

static ranges read_ranges(par_frame *f, const par_arg *const first[2], const par_arg *const last[2],
                          const par_arg *less) {
    ranges r;
    for (size_t side = 0; side < 2; side++) {
        r.grid[side] = par_read_grid(f, first[side], last[side]);
        r.count[side] = r.grid[side]->count;
        r.keys[side] = par_read_input(f, first[side], r.grid[side], side ? "the second range" : "the first range");
    }
    r.total = r.count[0] + r.count[1];
    /* An empty range takes the other's type, and so does a value that this type holds. */
    for (size_t side = 0; side < 2; side++) {
        if (!r.count[side] && (r.total || par_is_bare_null(first[side])))
            r.keys[side] = r.keys[!side];
        else if (r.count[!side] && par_constant_fits(r.keys[side], r.keys[!side]->type))
            r.keys[side] = par_cast(f, r.keys[side], r.keys[!side]->type.id);
    }
    par_type a = r.keys[0]->type, b = r.keys[1]->type;
    par_type common = par_common_type(f, a, b);
    if (common.id == PAR_VOID)
        par_throw(f, PAR_ERROR_TYPE, "no type holds both %s and %s; convert one range with par_map",
                  par_type_name(f, a), par_type_name(f, b));
    r.common = common;
    r.order = par_order_for(f, less, common, PAR_KEEPING_ELEMENTS);
    r.type = par_operand_type(r.order);
    r.exact = holds(f, r.type, a) && holds(f, r.type, b);
    for (int side = 0; side < 2; side++) par_convert(f, r.keys[side], r.type, "the comparison with the other range");
    return r;
}

#define READ_RANGES(first, last, first2, last2, less) \
    read_ranges(f, (const par_arg *[]){first, first2}, (const par_arg *[]){last, last2}, less)

/* Both sides as dense arrays of `type`, within the backend's reach. */
static void make_ready(par_frame *f, const ranges *r, par_expr *const sides[2], par_type type, bool words,
                       const void *arrays[2]) {
    for (int side = 0; side < 2; side++) {
        arrays[side] = NULL;
        if (!r->count[side]) continue;
        par_expr *e = par_convert(f, sides[side], type, "the output");
        if (words && e->kind != PAR_ARRAY) e = par_stored(f, e, r->count[side]);
        arrays[side] = par_ready(f, words ? par_as_words(f, e) : e, r->count[side])->layout.base;
    }
}

/* `out` if the backend can write `type` straight to it, else a temporary. */
static par_expr *target(par_frame *f, par_expr *out, par_type type, int64_t n) {
    return out && par_identical_types(out->type, type) && par_is_ready(f, out) ? out : par_temporary(f, type, n);
}

/* Exact keys in their own type again: from a float, a negative integer would saturate where it should wrap. */
static par_expr *restored(par_frame *f, const ranges *r, par_expr *keys) {
    return r->exact && par_is_float(r->type) && par_is_integer(r->common) ? par_cast(f, keys, r->common.id) : keys;
}

/* The elements of both sides at merged `indices`, which unsorted keys may have left unwritten. */
static par_expr *by_index(par_frame *f, const ranges *r, par_expr *const sides[2], par_type type, par_expr *indices) {
    par_expr *both = par_temporary(f, type, r->total);
    par_assign(f, both, sides[0], r->count[0]);
    par_assign(f, par_slice(f, both, r->count[0]), sides[1], r->count[1]);
    return par_at(f, both, r->total, par_checked(f, indices, r->total, par_take(f, both->place, 1, sizeof(int))));
}

static void merge(par_frame *f, const ranges *r, par_expr *keys_out, par_expr *const values[2], par_expr *values_out) {
    int64_t n = r->total;
    par_merge_job job = {{r->count[0], r->count[1]}, .key_type = r->type, .order = r->order};
    make_ready(f, r, r->keys, r->type, false, job.keys);
    par_expr *compared = target(f, r->exact ? keys_out : NULL, r->type, n);
    par_expr *merged_keys = compared, *merged_values = NULL, *riders = NULL;

    par_expr *words = values_out && r->exact ? par_as_words(f, values_out) : NULL;
    if (words) {
        make_ready(f, r, values, values_out->type, true, job.values);
        values_out = words;
        riders = merged_values = target(f, words, words->type, n);
    } else if (values_out || !r->exact) {
        par_expr *indices = par_temporary(f, par_index_type(n), n);
        par_number_from(f, indices, par_integer(f, PAR_I64, 0), n);
        job.values[0] = indices->layout.base;
        job.values[1] = par_address_of(&indices->layout, r->count[0]);
        riders = par_temporary(f, indices->type, n);
        if (values_out) merged_values = by_index(f, r, values, values_out->type, riders);
        if (keys_out && !r->exact) merged_keys = by_index(f, r, r->keys, keys_out->type, riders);
    }

    par_add_merge(f, job, compared, riders);
    if (keys_out && keys_out != merged_keys) par_assign(f, keys_out, restored(f, r, merged_keys), n);
    if (values_out != merged_values) par_assign(f, values_out, merged_values, n);
}

/* ---- Ranges that are larger than the GPU ---- */

static double bytes_to_bring(par_frame *f, const ranges *r, par_expr *const sides[2]) {
    return par_bytes_to_bring(f, sides[0], r->count[0]) + par_bytes_to_bring(f, sides[1], r->count[1]);
}

static int64_t size_of(const par_expr *e) { return e ? e->type.size : 0; }

static int64_t fed_bytes(par_frame *f, par_expr *const sides[2], const par_expr *out) {
    return par_staged_bytes(f, sides[0]) + par_staged_bytes(f, sides[1]) + size_of(out);
}

typedef struct {
    par_portions *portions;
    ranges whole; /* with its order's tables on the GPU */
    par_route *route[2];
    par_feed keys[2];
} cut_ranges;

static cut_ranges cut_up(par_frame *f, const ranges *r, int64_t size, bool keep_pairs) {
    cut_ranges c = {.whole = *r};
    const par_searched sides[] = {{r->keys[0], r->count[0]}, {r->keys[1], r->count[1]}};
    par_cut_merge(f, r->order, sides, size, keep_pairs, c.route);
    c.portions = par_begin_portions(f, c.route[0]->portions);
    c.whole.order = par_feed_tables(c.portions, r->order);
    for (int side = 0; side < 2; side++) c.keys[side] = par_feed_in(c.portions, r->keys[side], c.route[side]);
    return c;
}

static ranges portion_of(const cut_ranges *c, int64_t k) {
    ranges r = c->whole;
    for (int side = 0; side < 2; side++) {
        r.count[side] = c->route[side]->piece[k].count;
        r.keys[side] = par_portion_of(c->portions, c->keys[side]);
    }
    r.total = r.count[0] + r.count[1];
    return r;
}

static void merge_in_portions(par_frame *f, const ranges *r, par_expr *keys_out, par_expr *const values[2],
                              par_expr *values_out) {
    int64_t fed = fed_bytes(f, r->keys, keys_out) + (values_out ? fed_bytes(f, values, values_out) : 0);
    int64_t scratch = 2 * (r->type.size + size_of(values_out) + (int64_t)sizeof(uint32_t)) + size_of(keys_out);
    int64_t size = par_portion_size(f, fed, scratch);
    cut_ranges c = cut_up(f, r, size, false);
    par_portions *p = c.portions;
    const par_route *merged = par_even_route(f, r->total, size, size);
    par_feed in[2];
    for (int side = 0; side < 2; side++) in[side] = par_feed_in(p, values_out ? values[side] : NULL, c.route[side]);
    par_feed out[] = {par_feed_out(p, keys_out, merged, PAR_IN_STEP), par_feed_out(p, values_out, merged, PAR_IN_STEP)};
    PAR_EACH_PORTION(k, p) {
        const ranges part = portion_of(&c, k);
        merge(f, &part, par_portion_of(p, out[0]), (par_expr *[]){par_portion_of(p, in[0]), par_portion_of(p, in[1])},
              par_portion_of(p, out[1]));
    }
}

/* ---- Merges ---- */

static void merge_any_size(par_frame *f, const ranges *r, par_expr *keys_out, par_expr *const values[2],
                           par_expr *values_out) {
    if (!r->total || (!keys_out && !values_out)) return;
    double bytes = 0;
    if (par_on_gpu(f)) {
        bytes = bytes_to_bring(f, r, r->keys) + par_bytes_to_bring(f, keys_out, r->total);
        if (values_out) bytes += bytes_to_bring(f, r, values) + par_bytes_to_bring(f, values_out, r->total);
    }
    (par_needs_portions(f, bytes) ? merge_in_portions : merge)(f, r, keys_out, values, values_out);
}

PAR_ALGORITHM(merge) {
    ranges r = READ_RANGES(a.first, a.last, a.first2, a.last2, a.less);
    merge_any_size(f, &r, par_read_output(f, a.out, par_line(f, r.total), "the output"), NULL, NULL);
}

PAR_ALGORITHM(merge_by_key) {
    ranges r = READ_RANGES(a.keys, a.keys_last, a.keys2, a.keys2_last, a.less);
    const par_grid *merged = par_line(f, r.total);
    par_expr *values[2];
    values[0] = par_read_input(f, a.values, r.grid[0], "the first values");
    values[1] = par_read_input(f, a.values2, r.grid[1], "the second values");
    par_expr *keys_out = par_read_output(f, a.keys_out, merged, "`keys_out`");
    merge_any_size(f, &r, keys_out, values, par_read_output(f, a.values_out, merged, "`values_out`"));
}

/* ---- Set operations ---- */

static int64_t room_for(const ranges *r, int keep) {
    if (keep == PAR_KEEP_PAIRED) return par_min64(r->count[0], r->count[1]);
    return (keep & PAR_KEEP_FIRST_ONLY ? r->count[0] : 0) + (keep & PAR_KEEP_SECOND_ONLY ? r->count[1] : 0);
}

static par_set_job set_job(par_frame *f, const ranges *r, int keep) {
    par_set_job job = {{r->count[0], r->count[1]}, .room = room_for(r, keep), r->type, r->order, keep, NULL};
    make_ready(f, r, r->keys, r->type, false, job.keys);
    return job;
}

/* Runs a job now, and returns how many keys it kept. */
static int64_t combine_now(par_frame *f, par_set_job job, const par_expr *out) {
    int64_t kept;
    par_add_set(f, job, out, par_local_result(f, &kept));
    par_catch_up(f);
    return kept;
}

static bool set_needs_portions(par_frame *f, const ranges *r, const par_expr *out, int64_t room) {
    return par_on_gpu(f) && par_needs_portions(f, bytes_to_bring(f, r, r->keys) + par_bytes_to_bring(f, out, room));
}

/* Returns where the number of kept keys will be. */
static const int64_t *combine_in_portions(par_frame *f, const ranges *r, int keep, par_expr *out) {
    int64_t size = par_portion_size(f, fed_bytes(f, r->keys, out), 2 * (int64_t)r->type.size);
    cut_ranges c = cut_up(f, r, size, true);
    par_portions *p = c.portions;
    par_route *rooms = par_new_route(f, room_for(r, keep), c.route[0]->portions, 1);
    for (int64_t k = 0; k < rooms->portions; k++) rooms->piece[k] = (par_range){0, size};
    par_feed feed = par_feed_out(p, out, rooms, PAR_KEPT);
    PAR_EACH_PORTION(k, p) {
        const ranges part = portion_of(&c, k);
        par_set_job job = set_job(f, &part, keep);
        par_expr *slot = par_portion_of(p, feed), *kept = out ? target(f, slot, r->type, job.room) : NULL;
        par_add_set(f, job, kept, par_portion_tally(p));
        if (kept != slot) par_assign(f, slot, restored(f, r, kept), job.room);
    }
    return par_total_of_tallies(p);
}

/* An output that could grow into another array goes through scratch. */
static void set_operation_in_portions(par_frame *f, const ranges *r, int keep, par_expr *out, const par_expr *result) {
    if (!out || par_growth_of(f, out) == PAR_STAYS_CLEAR) {
        par_deliver(f, result, combine_in_portions(f, r, keep, out));
        return;
    }
    par_expr *aside = par_host_temporary(f, out->type, room_for(r, keep));
    const int64_t *kept = combine_in_portions(f, r, keep, aside);
    par_catch_up(f);
    par_require_room(f, out, *kept);
    par_assign(f, out, aside, *kept);
    par_set_size(f, result, *kept);
}

static void set_operation(par_frame *f, ranges r, int keep, const par_arg *output, const par_arg *count) {
    int64_t room = room_for(&r, keep);
    par_expr *out = par_read_growing_output(f, output, room, "the output"), *result = par_read_size_result(f, count);
    if (!room) {
        par_set_size(f, result, 0);
        return;
    }
    if (out && !r.exact)
        par_throw(f, PAR_ERROR_TYPE,
                  "the ranges are compared as %s, which does not hold their values; give the ranges and the comparator "
                  "one type",
                  par_type_name(f, r.type));
    if (set_needs_portions(f, &r, out, room)) {
        set_operation_in_portions(f, &r, keep, out, result);
        return;
    }
    par_set_job job = set_job(f, &r, keep);
    par_expr *kept = out ? target(f, par_growth_of(f, out) == PAR_STAYS_CLEAR ? out : NULL, r.type, room) : NULL;
    if (kept == out) {
        par_add_set(f, job, out, result);
        return;
    }
    par_expr *converted = par_convert(f, restored(f, &r, kept), out->type, "the output");
    int64_t n = combine_now(f, job, kept);
    par_require_room(f, out, n);
    par_assign(f, out, converted, n);
    par_set_size(f, result, n);
}

#define SET_OPERATION(name, keep)                                                                        \
    PAR_ALGORITHM(name) {                                                                                \
        set_operation(f, READ_RANGES(a.first, a.last, a.first2, a.last2, a.less), keep, a.out, a.count); \
    }

SET_OPERATION(set_union, PAR_KEEP_FIRST_ONLY | PAR_KEEP_SECOND_ONLY | PAR_KEEP_PAIRED)
SET_OPERATION(set_intersection, PAR_KEEP_PAIRED)
SET_OPERATION(set_difference, PAR_KEEP_FIRST_ONLY)
SET_OPERATION(set_symmetric_difference, PAR_KEEP_FIRST_ONLY | PAR_KEEP_SECOND_ONLY)

static int64_t count_missing(par_frame *f, const ranges *r) {
    if (!set_needs_portions(f, r, NULL, 0)) return combine_now(f, set_job(f, r, PAR_KEEP_SECOND_ONLY), NULL);
    const int64_t *missing = combine_in_portions(f, r, PAR_KEEP_SECOND_ONLY, NULL);
    par_catch_up(f);
    return *missing;
}

PAR_ALGORITHM(includes) {
    ranges r = READ_RANGES(a.first, a.last, a.first2, a.last2, a.less);
    const par_expr *result = par_read_bool_result(f, a.yes);
    par_set_answer(f, result, !r.count[1] || !count_missing(f, &r));
}
