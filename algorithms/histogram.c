/* histogram_p: works out each element's bin, and scatters a 1 there. */
#include "algorithms/algorithm.h"
#include "algorithms/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

__extension__ typedef __int128 wide_integer;

/* Every value that is dropped becomes `high`, so that no sum on it can overflow. This is a function of its own because
 * GCC does not vectorise a choice that float arithmetic follows. */
PAR_FUNCTION(double, within_bounds, (double x, double low, double high), { return ((x >= low) & (x < high)) ? x : high; });

/* For whole numbers, when (high - low) * bins is small enough to be exact. */
PAR_FUNCTION(uint32_t, bin_of_whole, (double x, double low, double high, double bins), { return (uint32_t)(int32_t)((x - low) * bins / (high - low));
});

// clang-format off
PAR_CODE(
    /* A number to about twice a double's precision: a multiple of some unit, and the rest. */
    typedef struct { double coarse, fine; } split;

    /* Edge k lies at (start + (k - anchor) * width) * unscale. See bins_of_reals. */
    typedef struct {
        double low, high, scale, unscale, bins_per_unit, anchor;
        split start, width;
        int64_t bins;
    } ruler;

    /* Measures in floats, to within 0.5 - sure of a bin. */
    typedef struct { float low, bins_per_unit, middle, sure; } rough_ruler;
);
// clang-format on

/* Estimates which edge is nearest to x, and then compares x with that edge itself. */
// NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): it follows the scan loop, which is never used
PAR_FUNCTION(uint32_t, bin_of_real, (double x, const ruler *r), {
    int32_t nearest = (int32_t)((x * r->scale - r->low * r->scale) * r->bins_per_unit + 0.5);
    double steps = nearest - r->anchor;
    double edge = (r->start.coarse + steps * r->width.coarse) + (r->start.fine + steps * r->width.fine);
    int32_t bin = nearest - (x < edge * r->unscale), dropped = x >= r->high;
    int32_t least = dropped * (int32_t)r->bins, most = (int32_t)r->bins - 1 + dropped;
    bin = bin > least ? bin : least;
    return (uint32_t)(bin < most ? bin : most);
});
// NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)

/* Doubles are slow on a GPU, so it uses them only for a float that is near an edge. So are conversions: adding 1.5 *
 * 2^23 leaves the nearest whole number in the low bits. */
PAR_FUNCTION(uint32_t, bin_of_float, (float x, rough_ruler rough, const ruler *r), {
    float place = (x - rough.low) * rough.bins_per_unit, rounded = (place - 0.5F) + 0x1.8p23F;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    if ((fabsf(place - 0.5F - (rounded - 0x1.8p23F)) < rough.sure) & (fabsf(place - rough.middle) < rough.middle)) return bits & 0x3fffff;
    return bin_of_real(within_bounds(x, r->low, r->high), r);
});

static par_expr *real(par_frame *f, double value) { return par_constant(f, par_number(PAR_F64), PAR_NEW(f, value)); }

static par_expr *bounded(par_frame *f, par_expr *x, double low, double high) {
    return PAR_APPLY_OWN(f, within_bounds, x, real(f, low), real(f, high));
}

static split split_at(double unit, double x) {
    double coarse = trunc(x / unit) * unit;
    return (split){coarse, x - coarse};
}

/* (low * (bins - k) + high * k) / bins, for the edge k that is nearest to zero, where the two products may cancel.
 * Each fma recovers what a product lost in rounding. */
static split edge_near_zero(double unit, double low, double high, double bins, double k) {
    double left = low * (bins - k), right = high * k, sum = left + right;
    double lost = fma(low, bins - k, -left) + fma(high, k, -right);
    double edge = (sum + lost) / bins;
    split parts = split_at(unit, edge);
    parts.fine += (fma(-edge, bins, sum) + lost) / bins;
    return parts;
}

static split bin_width(double unit, double low, double high, double bins) {
    split from = split_at(unit, low), to = split_at(unit, high);
    double span = to.coarse - from.coarse, coarse = split_at(unit, span / bins).coarse;
    return (split){coarse, (span - coarse * bins + (to.fine - from.fine)) / bins};
}

/* NULL if floats would too often be in doubt. The error allows for four roundings, each of twice the usual size. */
static par_expr *roughly(par_frame *f, const ruler *r) {
    double error = 0x1p-21 * ((double)r->bins + fabs(r->low) * r->bins_per_unit);
    if (r->scale != 1 || abs(ilogb(r->bins_per_unit)) > 100 || error > 0x1p-8) return NULL;
    rough_ruler rough = {(float)r->low, (float)r->bins_per_unit, (float)r->bins / 2, (float)(0.5 - error)};
    return par_constant(f, (par_type){PAR_STRUCT, sizeof rough, alignof(rough_ruler), 0}, PAR_NEW(f, rough));
}

/* Each edge is the double nearest to its true place, so an edge that a double can hold is exact. To get there, edges
 * are counted from the one nearest to zero, which needs the most digits, and in two parts, of which the coarse one
 * never rounds. `scale` is a power of two that keeps extreme bounds from overflowing or underflowing on the way. */
static par_expr *bins_of_reals(par_frame *f, par_expr *x, double low, double high, int64_t bins) {
    int magnitude = ilogb(fmax(fabs(low), fabs(high)));
    double scale = magnitude > 512 ? 0x1p-512 : magnitude < -512 ? 0x1p512 : 1, unit = ldexp(scale, magnitude - 50);
    double from = low * scale, to = high * scale, count = (double)bins;
    ruler *r = par_new(f, sizeof *r, alignof(ruler));
    *r = (ruler){low, high, scale, 1 / scale, count / (to - from), .bins = bins};
    r->anchor = fmin(fmax(round(-from * r->bins_per_unit), 0), count);
    r->start = edge_near_zero(unit, from, to, count, r->anchor);
    r->width = bin_width(unit, from, to, count);
    const par_type type = {PAR_STRUCT, sizeof *r, alignof(ruler), 0};
    par_expr *exact = par_constant(f, type, r), *rough = x->type.id == PAR_F32 && par_on_gpu(f) ? roughly(f, r) : NULL;
    return rough ? PAR_APPLY_OWN(f, bin_of_float, x, rough, exact)
                 : PAR_APPLY_OWN(f, bin_of_real, bounded(f, x, low, high), exact);
}

/* Searches a table of each bin's first value, for bounds that are too far apart for a double. */
static par_expr *bins_by_search(par_frame *f, par_expr *x, wide_integer low, wide_integer span, int64_t bins) {
    par_type type = par_number(x->type.id == PAR_U64 ? PAR_U64 : PAR_I64);
    wide_integer least = type.id == PAR_U64 ? 0 : INT64_MIN, most = least + UINT64_MAX;
    uint64_t *edges = par_new(f, (size_t)(bins + 1) * sizeof *edges, alignof(uint64_t));
    int64_t length = 0;
    for (; length <= bins; length++) {
        wide_integer edge = low + (length * span + bins - 1) / bins;
        if (edge > most) break;
        edges[length] = (uint64_t)(edge < least ? least : edge);
    }
    if (!length) return par_integer(f, PAR_U32, bins);
    par_expr *table = par_ready(f, par_array(f, type, par_dense_layout(edges, type), PAR_HOST), length);
    par_expr *passed =
        PAR_NODE(f, PAR_SEARCH, par_number(PAR_I64), table, par_cast(f, x, type.id),
                 par_comparison(f, PAR_BELOW | PAR_EQUAL, par_operand(f, type, 0), par_operand(f, type, 1)));
    passed->length = length;
    return par_cast(f, par_arithmetic(f, PAR_OP_MINUS_, passed, par_integer(f, PAR_I64, 1)), PAR_U32);
}

static par_expr *bins_of_integers(par_frame *f, par_expr *x, wide_integer low, wide_integer high, int64_t bins) {
    const wide_integer exact = INT64_C(1) << 52, least = x->type.id == PAR_U32 ? 0 : INT32_MIN;
    wide_integer span = high - low;
    if (span == bins && x->type.size <= 4 && low >= least && high <= least + UINT32_MAX + 1) {
        if (!low && !par_is_signed(x->type) && x->type.id != PAR_BOOL) return x;
        return par_arithmetic(f, PAR_OP_MINUS_, par_cast(f, x, PAR_U32), par_integer(f, PAR_U32, (int64_t)low));
    }
    if (span * bins < exact && low > -exact && high < exact)
        return PAR_APPLY_OWN(f, bin_of_whole, bounded(f, x, (double)low, (double)high), real(f, (double)low),
                             real(f, (double)high), real(f, (double)bins));
    return bins_by_search(f, x, low, span, bins);
}

static bool is_whole(par_wide x) { return x.id != PAR_F64 || (x.d == trunc(x.d) && fabs(x.d) < 0x1p90); }

static wide_integer whole(par_wide x) {
    return x.id == PAR_F64 ? (wide_integer)x.d : x.id == PAR_U64 ? (wide_integer)x.u : (wide_integer)x.i;
}

/* Whether the elements x of `arg` were declared as char, with neither signed nor unsigned. */
static bool is_plain_char(const par_arg *arg, const par_expr *x) {
    if (x->type.id != PAR_I8) return false;
    if (x->kind == PAR_CALL) return x->function->result & PAR_PLAIN_CHAR_;
    arg = par_unwrap(arg);
    /* Of the built-in operators, only par_identity gives a byte. A gather's source comes first too. */
    if (par_is_a(arg, PAR_CLASS_MAP_))
        return is_plain_char(&((const par_arg_list *)arg->value)->args[1], x->kind == PAR_AT ? x->child[0] : x);
    return (par_view_in(arg) ? par_view_in(arg)->type_ : arg->type) & PAR_PLAIN_CHAR_;
}

PAR_ALGORITHM(histogram) {
    const par_grid *grid = par_read_grid(f, a.first, a.last);
    int64_t n = par_whole_count(grid), bins = par_read_count(f, a.bins, "the number of bins");
    if (!bins || bins > INT32_MAX)
        par_throw(f, PAR_ERROR_ARGUMENT, "there are %" PRId64 " bins; ask for 1 to %d", bins, INT32_MAX);
    par_expr *x = par_read_input(f, a.first, grid, "the input");
    par_expr *counts = par_read_output(f, a.counts, par_line(f, bins), "the counts");
    x = par_widen_half(f, x);
    if (x->type.id == PAR_STRUCT) par_throw(f, PAR_ERROR_TYPE, "structs have no bins; pick a member with par_field");
    if (counts) par_require_index_type(f, counts, n, "the counts");

    par_wide low = par_read_number(f, a.low, "`low`"), high = par_read_number(f, a.high, "`high`");
    double from = par_as_double(low), to = par_as_double(high);
    bool exact = par_is_integer(x->type) && is_whole(low) && is_whole(high);
    if (exact ? whole(low) >= whole(high) : !(from < to && isfinite(from) && isfinite(to)))
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the bins' range is empty or endless; pass finite bounds, with `low` below `high`");
    if (!counts) return;
    if (!n) {
        par_assign(f, counts, par_integer(f, PAR_I32, 0), bins);
        return;
    }

    if (from == 0 && to == 256 && is_plain_char(a.first, x)) x = par_cast(f, x, PAR_U8);
    par_expr *bin = exact ? bins_of_integers(f, x, whole(low), whole(high), bins) : bins_of_reals(f, x, from, to, bins);
    bool direct = !f->ranks && counts->type.size >= 4 && par_is_ready(f, counts);
    par_expr *totals = direct ? par_as_words(f, counts) : par_temporary(f, par_index_type(n), bins);
    par_type type = totals->type;
    par_scatter_column ones = {totals, par_integer(f, type.id, 1), par_combiner(f, &PAR_ARG_(par_plus), type),
                               par_integer(f, type.id, 0)};
    par_scatter_job job = {{0, grid->count}, bin, bins, .columns = 1, &ones};
    job.resets = grid->count && par_on_gpu(f) && par_fits_one_launch(&job) && !par_staged_bytes(f, bin);
    if (!job.resets) par_assign(f, totals, ones.identity, bins);
    if (grid->count) par_add_scatter(f, job, false);
    if (f->ranks) par_join_totals(f, totals, bins, ones.op);
    if (!direct) par_assign(f, counts, totals, bins);
}
