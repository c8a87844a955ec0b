/* scatter_reduce_p. An operator that goes part by part is cut into columns of numbers, which the backends know an
 * identity for. Sums that must repeat, and what a GPU's block cannot hold, go through a sort by slot. */
#include "algorithms/scatter_reduce.h"

#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"
#include "algorithms/sort.h"
#include "core/registry.h"
#include "dispatch/arguments/columns.h"
#include "dispatch/queue.h"
#include "dispatch/range_check.h"

#include <math.h>

typedef struct {
    int64_t n, slots;
    par_expr *indices;
    bool repeatable;
    int columns; /* that wait for their step */
    par_scatter_column column[PAR_MAX_COLUMNS];
    par_expr *out[PAR_MAX_COLUMNS];
    /* The elements in the order of their slots, once a sum has needed that. */
    par_expr *sorted_slots, *sources, *ranks;
} scattering;

static par_expr *on_operands(par_frame *f, int op, par_type type) {
    return par_arithmetic(f, op, par_operand(f, type, 0), par_operand(f, type, 1));
}

/* `out` as a dense array of `type` that the backend can reach. */
static par_expr *totals_for(par_frame *f, par_expr *out, par_type type, int64_t slots) {
    return par_ready(f, par_convert(f, out, type, "the output"), slots);
}

static void write_back(par_frame *f, par_expr *out, par_expr *totals, int64_t slots) {
    if (totals != out) par_assign(f, out, totals, slots);
}

/* ---- By the backends' scatter ---- */

/* The indices without a sign, so that a negative one is too large. The largest unsigned number is never a slot. */
static par_expr *unsigned_slots(par_frame *f, par_expr *indices, int64_t slots) {
    par_type type = indices->type;
    bool keeps_size = type.size == 8 || (slots <= INT32_MAX && (type.size == 4 || !par_is_signed(type)));
    par_type word = keeps_size ? par_word_of(type.size) : par_number(slots <= INT32_MAX ? PAR_U32 : PAR_U64);
    return keeps_size && indices->kind == PAR_ARRAY ? par_retyped(f, indices, word) : par_cast(f, indices, word.id);
}

static void scatter_columns(par_frame *f, scattering *s) {
    if (!s->columns) return;
    par_expr *slot = unsigned_slots(f, s->indices, s->slots);
    par_add_scatter(f, (par_scatter_job){{0, s->n}, slot, s->slots, .columns = s->columns, s->column}, true);
    for (int k = 0; k < s->columns; k++) write_back(f, s->out[k], s->column[k].totals, s->slots);
    s->columns = 0;
}

static void add_column(par_frame *f, scattering *s, par_expr *out, par_scatter_column column) {
    if (s->columns == PAR_MAX_COLUMNS) scatter_columns(f, s);
    column.totals = totals_for(f, out, column.value->type, s->slots);
    s->out[s->columns] = out;
    s->column[s->columns++] = column;
}

/* par_min and par_max prefer any number to a NaN. */
static par_expr *identity_of(par_frame *f, int op, par_type type) {
    if (par_is_float(type))
        return par_cast(f, par_constant(f, par_number(PAR_F64), PAR_NEW(f, op == PAR_OP_PLUS_ ? -0.0 : (double)NAN)),
                        type.id);
    int64_t largest = (int64_t)(UINT64_MAX >> (64 - par_types[type.id].digits));
    return par_integer(f, type.id,
                       op == PAR_OP_MIN_       ? largest
                       : op == PAR_OP_MAX_     ? (par_is_signed(type) ? ~largest : 0)
                       : op == PAR_OP_BIT_AND_ ? -1
                                               : 0);
}

/* ---- By a sort ---- */

/* Sorts n elements' slots stably, with -1 for those out of range, and says where each came from. */
static void sort_by_slot(par_frame *f, par_expr *indices, int64_t n, int64_t slots, par_expr **sorted,
                         par_expr **sources) {
    par_type_id type = slots <= INT16_MAX ? PAR_I16 : slots <= INT32_MAX ? PAR_I32 : PAR_I64;
    *sorted = par_stored(f, par_cast(f, par_watched(f, indices, slots), type), n);
    *sources = par_temporary(f, par_index_type(n), n);
    par_number_from(f, *sources, par_integer(f, PAR_I64, 0), n);
    par_sort_array(f, (par_sort_job){n, .order = par_order(f, NULL, (*sorted)->type), .stable = true}, *sorted,
                   *sources);
}

static par_expr *starts_run(par_frame *f, par_expr *sorted) {
    return par_comparison(f, PAR_BELOW | PAR_ABOVE, par_previous(f, sorted), sorted);
}

/* Each run of one slot is reduced, with the slot's total joined to its first element. */
static void scatter_piece_by_sorting(par_frame *f, par_expr *indices, int64_t n, int64_t slots, par_scatter_column c) {
    par_expr *sorted, *sources;
    sort_by_slot(f, indices, n, slots, &sorted, &sources);
    int64_t most_runs = par_min64(n, slots + 1);
    par_expr *run_slots = par_stored(f, par_integer(f, sorted->type.id, -1), most_runs);
    par_expr *run_totals = par_temporary(f, c.value->type, most_runs);
    par_expr *heads = starts_run(f, sorted), *x = par_stored(f, par_at(f, c.value, n, sources), n);
    par_expr *is_first = par_comparison(f, PAR_EQUAL, par_position(f), par_integer(f, PAR_I64, 0));
    par_expr *joined = par_with_operands(f, c.op, par_at(f, c.totals, slots, sorted), x);
    par_expr *value = par_choose(f, par_arithmetic(f, PAR_OP_BIT_OR_, heads, is_first), joined, x);
    par_add_scan(f,
                 (par_scan_job){{0, n},
                                PAR_RUNS,
                                value,
                                c.op,
                                .heads = heads,
                                .out = run_totals,
                                .keys = PAR_STORES(f, {run_slots, sorted})},
                 NULL);
    par_assign(f, par_at(f, c.totals, slots, run_slots), run_totals, most_runs);
}

static void scatter_by_sorting(par_frame *f, const scattering *s, par_expr *out, par_expr *value, par_expr *op) {
    par_expr *totals = totals_for(f, out, value->type, s->slots);
    int64_t piece = par_room_for(f, 3 * (value->type.size + (int64_t)sizeof(int64_t)), 4);
    for (int64_t first = 0; first < s->n; first += piece) {
        par_checkpoint start = par_here(f);
        scatter_piece_by_sorting(f, par_slice(f, s->indices, first), par_min64(piece, s->n - first), s->slots,
                                 (par_scatter_column){totals, par_slice(f, value, first), op, NULL});
        par_release_since(f, start);
    }
    write_back(f, out, totals, s->slots);
}

/* ---- Sums that repeat ---- */

enum { BRANCHES = 64 };

/* Six levels of the tree of a floating-point sum, in every run at once. An element's rank is its place in its run.
 * Those whose rank is a multiple of `span` hold the sums of so many, and every 64th of them gets the sum of 64 such. */
// clang-format off
#define SUM_SUBTREES(name, T) \
    PAR_FUNCTION(void, name, (int64_t i, int64_t rank, int64_t span, int64_t n, const int64_t *ranks, T *x), { \
        if (rank & (64 * span - 1)) return; \
        T subtree[7] = {x[i]}; \
        int depth = 1; \
        for (int64_t k = 1; k < 64 && k * span < n - i && ranks[i + k * span] == rank + k * span; k++) { \
            T sum = x[i + k * span]; \
            for (int64_t carry = k; carry & 1; carry >>= 1) sum = subtree[--depth] + sum; \
            subtree[depth++] = sum; \
        } \
        for (; depth > 1; depth--) subtree[depth - 2] += subtree[depth - 1]; \
        x[i] = subtree[0]; \
    });
SUM_SUBTREES(sum_float_subtrees, float)
SUM_SUBTREES(sum_double_subtrees, double)
// clang-format on

static par_expr *as_table(par_frame *f, const par_expr *array, int64_t length, bool writable) {
    par_expr *table = par_clone(f, array);
    table->kind = PAR_TABLE, table->length = length, table->writable = writable;
    return table;
}

static void rank_within_slots(par_frame *f, scattering *s) {
    par_type type = par_number(PAR_I64);
    sort_by_slot(f, s->indices, s->n, s->slots, &s->sorted_slots, &s->sources);
    s->ranks = par_temporary(f, type, s->n);
    par_add_scan(f,
                 (par_scan_job){{0, s->n},
                                PAR_EXCLUSIVE,
                                par_integer(f, type.id, 1),
                                on_operands(f, PAR_OP_PLUS_, type),
                                par_integer(f, type.id, 0),
                                starts_run(f, s->sorted_slots),
                                .out = s->ranks},
                 NULL);
}

static void sum_repeatably(par_frame *f, scattering *s, par_expr *out, par_expr *value) {
    if (!s->ranks) rank_within_slots(f, s);
    par_checkpoint start = par_here(f);
    int64_t n = s->n;
    par_expr *x = par_stored(f, par_at(f, value, n, s->sources), n);
    for (int64_t span = 1; span < n; span *= BRANCHES) {
        par_expr *sum =
            PAR_NODE(f, PAR_CALL, par_number(PAR_VOID), par_position(f), s->ranks, par_integer(f, PAR_I64, span),
                     par_integer(f, PAR_I64, n), as_table(f, s->ranks, n, false), as_table(f, x, n, true));
        sum->function = par_find_function(x->type.id == PAR_F32 ? (void (*)(void))sum_float_subtrees
                                                                : (void (*)(void))sum_double_subtrees);
        par_assign(f, NULL, sum, n);
    }
    /* All totals are read before any is written. The other elements of a run add a zero, which cannot overflow. */
    par_expr *totals = totals_for(f, out, x->type, s->slots), *zero = par_integer(f, x->type.id, 0);
    par_expr *is_head = par_comparison(f, PAR_EQUAL, s->ranks, par_integer(f, PAR_I64, 0));
    par_expr *slot = par_choose(f, is_head, s->sorted_slots, par_integer(f, s->sorted_slots->type.id, -1));
    par_expr *old = par_choose(f, is_head, par_at(f, totals, s->slots, s->sorted_slots), zero);
    par_assign(f, x, par_arithmetic(f, PAR_OP_PLUS_, old, x), n);
    par_assign(f, par_at(f, totals, s->slots, slot), x, n);
    write_back(f, out, totals, s->slots);
    par_release_since(f, start);
}

/* ---- Cutting a built-in operator into columns ---- */

/* Whether each number of the type is joined by itself, with an identity. */
static bool goes_by_parts(const par_frame *f, int op, par_type type) {
    if (op == PAR_OP_MULTIPLIES_) return false;
    par_tuple_kind kind = par_kind_of(f, type);
    return kind == PAR_PLAIN || kind == PAR_HALF || !par_operators[op].selects;
}

static par_expr *output_part(par_frame *f, par_expr *out, int k) {
    if (out->kind != PAR_ARRAY) return par_part_of(f, out, k);
    const par_tuple *tuple = par_tuple_of(f, out->type);
    par_expr *part = par_retyped(f, out, tuple->part[k]);
    part->layout.base += tuple->offset[k];
    return part;
}

/* `value` has the accumulator's type. Narrow numbers are joined in 32 bits, which gives the same results. */
static void scatter_parts(par_frame *f, scattering *s, int op, par_expr *out, par_expr *value) {
    value = par_widen_half(f, value);
    if (value->type.parts) {
        for (int k = 0; k < par_tuple_of(f, value->type)->count; k++)
            scatter_parts(f, s, op, output_part(f, out, k), par_part_of(f, value, k));
    } else if (s->repeatable && op == PAR_OP_PLUS_ && par_is_float(value->type)) {
        sum_repeatably(f, s, out, value);
    } else {
        if (value->type.id == PAR_BOOL && op == PAR_OP_PLUS_) op = PAR_OP_BIT_OR_;
        if (value->type.size < 4) value = par_cast(f, value, PAR_I32);
        add_column(f, s, out,
                   (par_scatter_column){NULL, value, on_operands(f, op, value->type), identity_of(f, op, value->type)});
    }
}

par_expr *par_identity_of(par_frame *f, int builtin, par_type type) {
    if (!builtin || !goes_by_parts(f, builtin, type)) return NULL;
    if (!type.parts) return identity_of(f, builtin, type);
    if (par_kind_of(f, type) == PAR_HALF) return par_round_to_half(f, identity_of(f, builtin, par_number(PAR_F32)));
    const par_tuple *tuple = par_tuple_of(f, type);
    par_expr *parts[PAR_MAX_PARTS];
    for (int k = 0; k < tuple->count; k++) parts[k] = par_identity_of(f, builtin, tuple->part[k]);
    return par_from_parts(f, type, parts);
}

void par_scatter_reduce(par_frame *f, par_scattering given) {
    scattering s = {given.n, given.slots, given.indices, .repeatable = f->queue && f->queue->options.repeatable};
    par_type type = given.value->type;
    par_watch_length(f, s.slots);
    if (!given.out)
        par_assign(f, NULL, par_watched(f, s.indices, s.slots), s.n);
    else if (given.builtin && goes_by_parts(f, given.builtin, type))
        scatter_parts(f, &s, given.builtin, given.out, given.value);
    else if (!par_on_gpu(f) || par_fits_a_block(s.slots, type))
        add_column(f, &s, given.out, (par_scatter_column){NULL, given.value, given.op, NULL});
    else
        scatter_by_sorting(f, &s, given.out, given.value, given.op);
    scatter_columns(f, &s);
}

PAR_ALGORITHM(scatter_reduce) {
    par_sequence in = par_read_sequence(f, a.first, a.last, "the input");
    par_scattering s = {in.n, .slots = par_read_count(f, a.out_count, "the output's count")};
    s.indices = par_read_indices(f, a.indices, in.grid, 0);
    par_expr *rounding = s.out = par_read_output(f, a.out, par_line(f, s.slots), "the output");
    par_type type = par_accumulator(f, a.op, &rounding, in.x->type);
    s.op = par_combiner(f, a.op, type);
    if (!par_whole_count(in.grid)) return;
    s.value = par_convert(f, in.x, type, "the output");
    par_callee callee;
    par_read_callee(f, a.op, &callee);
    s.builtin = callee.function ? 0 : callee.op;
    if (f->ranks && s.out)
        par_scatter_on_ranks(f, s);
    else if (s.n)
        par_scatter_reduce(f, s);
}
