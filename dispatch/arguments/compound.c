#include "dispatch/arguments/compound.h"

#include "dispatch/arguments/builtin.h"
#include "dispatch/arguments/functor.h"

#include <math.h>

// clang-format off
/* NOLINTBEGIN(clang-analyzer-core.CallAndMessage): the loops fill only the arguments that a function has */
PAR_CODE(typedef struct { double re, im; } complex_double;);

/* Dividing through by the divisor's larger part keeps the products from overflowing. */
PAR_FUNCTION(complex_double, complex_quotient, (complex_double x, complex_double y), {
    if (y.im == 0) return (complex_double){x.re / y.re, x.im / y.re};
    bool flat = fabs(y.re) >= fabs(y.im);
    double ratio = flat ? y.im / y.re : y.re / y.im, scale = flat ? y.re + y.im * ratio : y.re * ratio + y.im;
    return flat ? (complex_double){(x.re + x.im * ratio) / scale, (x.im - x.re * ratio) / scale}
                : (complex_double){(x.re * ratio + x.im) / scale, (x.im * ratio - x.re) / scale};
});

PAR_FUNCTION(double, complex_magnitude, (complex_double z), { return hypot(z.re, z.im); });

/* The principal root. Its larger part comes from a sum that cannot cancel, and the smaller from that. */
PAR_FUNCTION(complex_double, complex_root, (complex_double z), {
    if (isinf(z.im) || (z.re == 0 && z.im == 0)) return (complex_double){fabs(z.im), z.im};
    double scale = fabs(z.re) < 1 && fabs(z.im) < 1 ? 0x1p54 : 0.5, re = z.re * scale * scale, im = z.im * scale * scale;
    double larger = sqrt((fabs(re) + hypot(re, im)) / 2) / scale, smaller = fabs(z.im) / (2 * larger);
    return z.re >= 0 ? (complex_double){larger, copysign(smaller, z.im)} : (complex_double){smaller, copysign(larger, z.im)};
});
/* NOLINTEND(clang-analyzer-core.CallAndMessage) */
// clang-format on

static bool is_a(const par_frame *f, const par_expr *e, par_tuple_kind kind) {
    return e && par_kind_of(f, e->type) == kind;
}

static par_type real_type_of(const par_frame *f, par_type type) {
    return par_kind_of(f, type) == PAR_COMPLEX ? par_tuple_of(f, type)->part[0] : type;
}

par_type par_compound_usual_type(par_frame *f, par_type a, par_type b) {
    if (par_kind_of(f, a) == PAR_COMPLEX || par_kind_of(f, b) == PAR_COMPLEX)
        return par_complex_of(par_compound_usual_type(f, real_type_of(f, a), real_type_of(f, b)));
    if (par_kind_of(f, a) == PAR_HALF) return par_is_float(b) ? b : a;
    return par_kind_of(f, b) == PAR_HALF ? par_compound_usual_type(f, b, a) : par_usual_type(a, b);
}

par_type par_common_type(par_frame *f, par_type a, par_type b) {
    const par_tuple *x = par_tuple_of(f, a), *y = par_tuple_of(f, b);
    if ((x->kind == PAR_HALF) != (y->kind == PAR_HALF))
        return x->kind == PAR_HALF ? par_common_type(f, par_number(PAR_F32), b) : par_common_type(f, b, a);
    if (a.id != PAR_STRUCT && b.id != PAR_STRUCT) return par_comparison_type(a, b);
    if (x->kind != PAR_ZIPPED || y->kind != PAR_ZIPPED || x->count != y->count) return y->kind == PAR_ZIPPED ? b : a;
    par_type parts[PAR_MAX_PARTS];
    for (int k = 0; k < x->count; k++)
        if ((parts[k] = par_common_type(f, x->part[k], y->part[k])).id == PAR_VOID) return parts[k];
    return par_zip_type(f, x->count, parts);
}

static par_type part_or_whole(const par_frame *f, par_type type, int k) {
    const par_tuple *tuple = par_tuple_of(f, type);
    return tuple->kind == PAR_ZIPPED && k < tuple->count ? tuple->part[k] : type;
}

par_type par_product_type(par_frame *f, par_type sum, par_type x, par_type y) {
    const par_tuple *zip = par_tuple_of(f, par_kind_of(f, x) == PAR_ZIPPED ? x : y);
    if (zip->kind == PAR_ZIPPED) {
        /* A plain struct as the sum says nothing of its members. */
        if (sum.id == PAR_STRUCT && !sum.parts) sum = par_number(PAR_I32);
        par_type parts[PAR_MAX_PARTS];
        for (int k = 0; k < zip->count; k++)
            parts[k] = par_product_type(f, part_or_whole(f, sum, k), part_or_whole(f, x, k), part_or_whole(f, y, k));
        return par_zip_type(f, zip->count, parts);
    }
    const par_type types[] = {sum, x, y};
    par_type common = par_number(PAR_I32);
    for (int k = 0; k < 3; k++) {
        if (par_kind_of(f, types[k]) == PAR_ZIPPED) continue;
        if (!types[k].parts) par_check_operand(f, PAR_OP_MULTIPLIES_, types[k]);
        common = par_compound_usual_type(f, common, types[k]);
    }
    return common.parts == PAR_HALF_PARTS ? par_number(PAR_F32) : common; /* halves are summed as floats */
}

/* ---- Halves ---- */

/* A float has more than twice a half's digits, so one operation on floats, rounded again, is the half's own. */
static par_expr *half_builtin(par_frame *f, int op, par_expr *a, par_expr *b) {
    par_check_operand(f, op, par_number(PAR_F32));
    par_type type = b ? par_compound_usual_type(f, a->type, b->type) : a->type;
    const char *role = par_operators[op].name;
    a = par_widen_half(f, par_convert(f, a, type, role));
    if (b) b = par_widen_half(f, par_convert(f, b, type, role));
    return par_convert(f, par_builtin(f, op, a, b), type, role);
}

/* ---- Complex numbers ---- */

/* A real number has no imaginary part, rather than one of zero, which would turn infinities into NaNs. */
typedef struct {
    par_expr *re, *im;
} complex_parts;

static complex_parts split(par_frame *f, par_expr *z) {
    return is_a(f, z, PAR_COMPLEX) ? (complex_parts){par_part_of(f, z, 0), par_part_of(f, z, 1)}
                                   : (complex_parts){z, NULL};
}

static par_expr *times(par_frame *f, par_expr *a, par_expr *b) {
    return a && b ? par_arithmetic(f, PAR_OP_MULTIPLIES_, a, b) : NULL;
}

/* a + b or a - b, where either may be absent. */
static par_expr *combined(par_frame *f, int op, par_expr *a, par_expr *b) {
    if (a && b) return par_arithmetic(f, op, a, b);
    return a ? a : op == PAR_OP_MINUS_ ? par_arithmetic(f, PAR_OP_NEGATE_, b, NULL) : b;
}

static complex_parts complex_formula(par_frame *f, int op, complex_parts x, complex_parts y) {
    switch (op) {
    case PAR_OP_NEGATE_: return complex_formula(f, PAR_OP_MINUS_, (complex_parts){NULL, NULL}, x);
    case PAR_OP_SQUARE_: return complex_formula(f, PAR_OP_MULTIPLIES_, x, x);
    case PAR_OP_MULTIPLIES_:
        return (complex_parts){combined(f, PAR_OP_MINUS_, times(f, x.re, y.re), times(f, x.im, y.im)),
                               combined(f, PAR_OP_PLUS_, times(f, x.re, y.im), times(f, x.im, y.re))};
    case PAR_OP_DIVIDES_: /* by a real number */
        return (complex_parts){par_arithmetic(f, op, x.re, y.re), par_arithmetic(f, op, x.im, y.re)};
    default: return (complex_parts){combined(f, op, x.re, y.re), combined(f, op, x.im, y.im)};
    }
}

/* An operand in the precision of a complex type. A real one stays real, and a struct is taken for a complex number. */
static par_expr *in_precision(par_frame *f, par_expr *e, par_type complex, const char *role) {
    bool is_real = e && (e->type.id != PAR_STRUCT || is_a(f, e, PAR_HALF));
    return e ? par_convert(f, e, is_real ? real_type_of(f, complex) : complex, role) : NULL;
}

static par_type complex_type_for(par_frame *f, const par_expr *a, const par_expr *b) {
    if (!b || (b->type.id == PAR_STRUCT && !b->type.parts)) return a->type;
    return a->type.id == PAR_STRUCT && !a->type.parts ? b->type : par_compound_usual_type(f, a->type, b->type);
}

static void refuse_order(par_frame *f, int op) {
    par_throw(f, PAR_ERROR_TYPE,
              "%s needs an order, and complex numbers have none; compare a par_map(par_abs, z), or pass a PAR_FUNCTION",
              par_operators[op].name);
}

static par_expr *complex_builtin(par_frame *f, int op, par_expr *a, par_expr *b) {
    if (par_operators[op].selects) refuse_order(f, op);
    const char *role = par_operators[op].name;
    par_type type = complex_type_for(f, a, b), wide = par_complex_of(par_number(PAR_F64));
    par_check_operand(f, op, real_type_of(f, type));
    a = in_precision(f, a, type, role), b = in_precision(f, b, type, role);
    if (op == PAR_OP_ABS_)
        return par_cast(f, PAR_APPLY_OWN(f, complex_magnitude, par_convert(f, a, wide, role)),
                        real_type_of(f, type).id);
    if (op == PAR_OP_SQRT_ || (op == PAR_OP_DIVIDES_ && is_a(f, b, PAR_COMPLEX))) {
        a = par_convert(f, a, wide, role);
        par_expr *z = b ? PAR_APPLY_OWN(f, complex_quotient, a, par_convert(f, b, wide, role))
                        : PAR_APPLY_OWN(f, complex_root, a);
        return par_convert(f, par_retyped(f, z, wide), type, role);
    }
    par_let let = par_begin_let(f, a, b);
    complex_parts z = complex_formula(f, op, split(f, let.x[0]), split(f, let.x[1]));
    return par_end_let(f, let, par_from_parts(f, type, (par_expr *[]){z.re, z.im}));
}

/* ---- Zips ---- */

/* The type of a zip that has `number` in every part. A part that is only compared keeps its type if that holds it. */
static par_type repeated(par_frame *f, int op, const par_expr *number, par_type like) {
    const par_tuple *zip = par_tuple_of(f, like);
    bool is_compared = par_operators[op].selects || par_operators[op].relations;
    if (zip->kind != PAR_ZIPPED)
        return is_compared && !like.parts && par_constant_fits(number, like) ? like : number->type;
    par_type parts[PAR_MAX_PARTS];
    for (int k = 0; k < zip->count; k++) parts[k] = repeated(f, op, number, zip->part[k]);
    return par_zip_type(f, zip->count, parts);
}

/* What stands beside a zip, as a zip of as many parts. A struct takes the zip's type. */
static par_expr *beside(par_frame *f, int op, par_expr *e, par_type zip) {
    /* NOLINTNEXTLINE(clang-analyzer-core.*): one of the two is a zip, so the other is there */
    const par_tuple *own = par_tuple_of(f, e->type);
    if (own->kind == PAR_ZIPPED && own->count == par_tuple_of(f, zip)->count) return e;
    bool is_number = e->type.id != PAR_STRUCT || own->kind == PAR_HALF || own->kind == PAR_COMPLEX;
    return par_convert(f, e, is_number ? repeated(f, op, e, zip) : zip, par_operators[op].name);
}

static void pair_up(par_frame *f, int op, par_expr **a, par_expr **b) {
    if (is_a(f, *a, PAR_ZIPPED) && *b)
        *b = beside(f, op, *b, (*a)->type);
    else if (*b)
        *a = beside(f, op, *a, (*b)->type);
}

/* The first parts that do not tie decide. */
static par_expr *relate_parts(par_frame *f, int op, int relations, par_expr *a, par_expr *b) {
    bool nans_tie = (relations & PAR_RIGHT_NAN) && !(relations & PAR_LEFT_NAN);
    par_let let = par_begin_let(f, a, b);
    par_expr *answer = NULL;
    for (int k = par_tuple_of(f, a->type)->count - 1; k >= 0; k--) {
        par_expr *x = par_part_of(f, let.x[0], k), *y = par_part_of(f, let.x[1], k);
        par_expr *own = par_relate(f, op, relations, x, y);
        answer = answer
                     ? par_choose(f, par_relate(f, op, nans_tie || relations == PAR_TIED ? PAR_TIED : PAR_EQUAL, x, y),
                                  answer, own)
                     : own;
    }
    return par_end_let(f, let, answer);
}

static par_expr *zip_builtin(par_frame *f, int op, par_expr *a, par_expr *b) {
    pair_up(f, op, &a, &b);
    if (par_operators[op].selects) {
        const char *role = par_operators[op].name;
        par_type common = par_common_type(f, a->type, b->type);
        if (common.id == PAR_VOID)
            par_throw(f, PAR_ERROR_TYPE, "%s finds no type that holds both %s and %s; convert a part with par_map",
                      role, par_type_name(f, a->type), par_type_name(f, b->type));
        a = par_convert(f, a, common, role), b = par_convert(f, b, common, role);
    }
    par_let let = par_begin_let(f, a, b);
    par_expr *x = let.x[0], *y = let.x[1];
    if (par_operators[op].selects) {
        par_expr *wins = relate_parts(f, op, op == PAR_OP_MIN_ ? PAR_ASCENDING : PAR_DESCENDING, y, x);
        return par_end_let(f, let, par_choose(f, wins, y, x));
    }
    int count = par_tuple_of(f, a->type)->count;
    par_expr *parts[PAR_MAX_PARTS];
    for (int k = 0; k < count; k++)
        parts[k] = par_builtin(f, op, par_part_of(f, x, k), y ? par_part_of(f, y, k) : NULL);
    return par_end_let(f, let, par_zip_of(f, count, parts));
}

/* ---- Any of them ---- */

par_expr *par_compound_builtin(par_frame *f, int op, par_expr *a, par_expr *b) {
    if (is_a(f, a, PAR_ZIPPED) || is_a(f, b, PAR_ZIPPED)) return zip_builtin(f, op, a, b);
    return (is_a(f, a, PAR_COMPLEX) || is_a(f, b, PAR_COMPLEX) ? complex_builtin : half_builtin)(f, op, a, b);
}

par_expr *par_compound_relate(par_frame *f, int op, int relations, par_expr *a, par_expr *b) {
    const char *role = par_operators[op].name;
    if (is_a(f, a, PAR_ZIPPED) || is_a(f, b, PAR_ZIPPED)) {
        pair_up(f, op, &a, &b);
        return relate_parts(f, op, relations, a, b);
    }
    if (is_a(f, a, PAR_COMPLEX) || is_a(f, b, PAR_COMPLEX)) {
        if (op != PAR_OP_EQUAL_TO_ && op != PAR_OP_NOT_EQUAL_TO_) refuse_order(f, op);
        par_type type = complex_type_for(f, a, b);
        return relate_parts(f, op, relations, par_convert(f, a, type, role), par_convert(f, b, type, role));
    }
    par_type type = par_compound_usual_type(f, a->type, b->type);
    a = par_widen_half(f, par_convert(f, a, type, role));
    return par_relate(f, op, relations, a, par_widen_half(f, par_convert(f, b, type, role)));
}
