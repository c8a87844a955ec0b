/* histogram_p: the backends count, and this file works out each element's bin. */
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/primitive.h"
#include "dispatch/temporary.h"

#include <inttypes.h>
#include <math.h>

__extension__ typedef __int128 wide_integer;

/* `scale` is a power of two that keeps the product finite. */
PAR_FUNCTION(uint32_t, bin_of, (double x, double low, double high, double bins, double scale), {
    double bin = (x * scale - low * scale) * bins / (high * scale - low * scale);
    bool inside = (x >= low) & (x < high);
    bin = bin < bins - 1 ? bin : bins - 1;
    return (uint32_t)(int32_t)(inside ? bin : bins);
});

static par_expr *real(par_frame *f, double value) {
    double *copy = par_new(f, sizeof *copy, alignof(double));
    *copy = value;
    return par_constant(f, par_number(PAR_F64), copy);
}

static par_expr *bins_by_formula(par_frame *f, par_expr *x, double low, double high, int64_t bins) {
    double scale = isfinite((high - low) * (double)bins) ? 1 : 0x1p-40;
    return PAR_APPLY_OWN(f, bin_of, x, real(f, low), real(f, high), real(f, (double)bins), real(f, scale));
}

/* Searches a table of each bin's first value, for bounds that are too far apart for a double. */
static par_expr *bins_by_search(par_frame *f, par_expr *x, wide_integer low, wide_integer span, int64_t bins) {
    par_type type = par_number(x->type.id == PAR_U64 ? PAR_U64 : PAR_I64);
    wide_integer least = type.id == PAR_U64 ? 0 : INT64_MIN, most = least + UINT64_MAX;
    uint64_t *edges = par_take(f, PAR_HOST, bins + 1, sizeof *edges);
    int64_t length = 0;
    for (; length <= bins; length++) {
        wide_integer edge = low + (length * span + bins - 1) / bins;
        if (edge > most) break;
        edges[length] = (uint64_t)(edge < least ? least : edge);
    }
    if (!length) return par_integer(f, PAR_U32, bins);
    par_expr *passed =
        PAR_NODE(f, PAR_SEARCH, par_number(PAR_I64), par_array(f, type, par_dense_layout(edges, type), PAR_HOST),
                 par_cast(f, x, type.id),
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
        return bins_by_formula(f, x, (double)low, (double)high, bins);
    return bins_by_search(f, x, low, span, bins);
}

static bool is_whole(par_wide x) { return x.id != PAR_F64 || (x.d == trunc(x.d) && fabs(x.d) < 0x1p90); }

static wide_integer whole(par_wide x) {
    return x.id == PAR_F64 ? (wide_integer)x.d : x.id == PAR_U64 ? (wide_integer)x.u : (wide_integer)x.i;
}

PAR_ALGORITHM(histogram) {
    int64_t n = par_length(f, f->args), bins = par_count(f, &f->args[5], "the number of bins");
    if (!bins || bins > INT32_MAX)
        par_throw(f, PAR_ERROR_ARGUMENT, "there are %" PRId64 " bins; ask for 1 to %d", bins, INT32_MAX);
    par_expr *x = par_input(f, &f->args[0], n, "the input"), *counts = par_output(f, &f->args[4], bins, "the counts");
    if (x->type.id == PAR_STRUCT) par_throw(f, PAR_ERROR_TYPE, "structs have no bins; pick a member with par_field");
    if (counts) par_require_index_type(f, counts, n, "the counts");

    par_wide low = par_number_value(f, &f->args[2], "`low`"), high = par_number_value(f, &f->args[3], "`high`");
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

    par_expr *bin =
        exact ? bins_of_integers(f, x, whole(low), whole(high), bins) : bins_by_formula(f, x, from, to, bins);
    bool direct = counts->type.size == 8 && par_is_ready(f, counts);
    par_expr *totals = direct ? counts : par_temporary(f, par_number(PAR_U64), bins);
    par_run_histogram(f, (par_histogram_job){{0, n}, bin, bins, .counts = (uint64_t *)totals->layout.base});
    if (!direct) par_assign(f, counts, totals, bins);
}
