#include "support/numbers.h"

#include "support/check.h"

#include <float.h>
#include <math.h>

#define EVERY_NUMBER(X)                   \
    X(BOOL, bool, 0, 1)                   \
    X(I8, int8_t, INT8_MIN, INT8_MAX)     \
    X(U8, uint8_t, 0, UINT8_MAX)          \
    X(I16, int16_t, INT16_MIN, INT16_MAX) \
    X(U16, uint16_t, 0, UINT16_MAX)       \
    X(I32, int32_t, INT32_MIN, INT32_MAX) \
    X(U32, uint32_t, 0, UINT32_MAX)       \
    X(I64, int64_t, INT64_MIN, INT64_MAX) \
    X(U64, uint64_t, 0, UINT64_MAX)       \
    X(F32, float, -FLT_MAX, FLT_MAX)      \
    X(F64, double, -DBL_MAX, DBL_MAX)

#define VIEWS(id, T, lowest, highest)                                                                            \
    static par_view stride_##id(void *p, ptrdiff_t step) { return par_stride((T *)p, step); }                    \
    static par_view rect_##id(void *p, size_t width, ptrdiff_t pitch) { return par_rect((T *)p, width, pitch); } \
    static par_view strides_##id(void *p, int axes, const ptrdiff_t *s) {                                        \
        return axes == 1   ? par_strides((T *)p, s[0])                                                           \
               : axes == 2 ? par_strides((T *)p, s[0], s[1])                                                     \
                           : par_strides((T *)p, s[0], s[1], s[2]);                                              \
    }                                                                                                            \
    static par_view scalar_##id(void *p) { return par_scalar((T *)p); }
EVERY_NUMBER(VIEWS)

#define TRAITS(id, T, lowest, highest) \
    {#T, sizeof(T), lowest, highest, stride_##id, rect_##id, strides_##id, scalar_##id},
const number_traits traits[] = {EVERY_NUMBER(TRAITS)};

#define LOAD(id, T, lowest, highest) \
    case id: return (number){t, *(const T *)p};

number load_number(number_type t, const void *p) {
    switch (t) {
        EVERY_NUMBER(LOAD)
    default: FAIL("there is no type %d", t);
    }
}

#define STORE(id, T, lowest, highest) \
    case id: *(T *)p = (T)value; break;

void store_number(number_type t, void *p, number x) {
    long double value = convert(x, t).value;
    switch (t) {
        EVERY_NUMBER(STORE)
    default: FAIL("there is no type %d", t);
    }
}

static uint64_t bits_of(number x) { return x.value < 0 ? (uint64_t)(int64_t)x.value : (uint64_t)x.value; }

static number wrap(uint64_t bits, number_type t) {
    size_t spare = 64 - 8 * traits[t].size;
    if (traits[t].lowest < 0) return (number){t, (int64_t)(bits << spare) >> spare};
    return (number){t, bits << spare >> spare};
}

number convert(number x, number_type t) {
    if (x.type == t) return x;
    if (t == BOOL) return (number){t, x.value != 0};
    if (t == F32) return (number){t, (float)x.value};
    if (t == F64) return (number){t, (double)x.value};
    if (isnan(x.value)) return (number){t, 0};
    if (is_float(x.type) && x.value <= traits[t].lowest) return (number){t, traits[t].lowest};
    if (is_float(x.type) && x.value >= traits[t].highest) return (number){t, traits[t].highest};
    return wrap(bits_of(x), t);
}

par_functor operator_functor(operator_id op) {
    const par_functor all[] = {par_plus,    par_minus,      par_multiplies,    par_divides,  par_min,
                               par_max,     par_bit_and,    par_bit_or,        par_bit_xor,  par_less,
                               par_greater, par_less_equal, par_greater_equal, par_equal_to, par_not_equal_to,
                               par_negate,  par_abs,        par_square,        par_sqrt,     par_identity};
    return all[op];
}

static number operate_on_integers(operator_id op, number a, number b) {
    uint64_t x = bits_of(a), y = bits_of(b);
    switch (op) {
    case PLUS: return wrap(x + y, a.type);
    case MINUS: return wrap(x - y, a.type);
    case MULTIPLIES: return wrap(x * y, a.type);
    case DIVIDES: return wrap(y ? (uint64_t)((__int128)a.value / (__int128)b.value) : 0, a.type);
    case BIT_AND: return wrap(x & y, a.type);
    case BIT_OR: return wrap(x | y, a.type);
    case BIT_XOR: return wrap(x ^ y, a.type);
    case NEGATE: return wrap(0 - x, a.type);
    case ABS: return wrap(a.value < 0 ? 0 - x : x, a.type);
    case SQUARE: return wrap(x * x, a.type);
    default: return (number){F64, sqrt((double)a.value)};
    }
}

/* A double has over twice a float's digits, so rounding its result again gives the float operation's. */
static double operate_on_floats(operator_id op, double x, double y) {
    switch (op) {
    case PLUS: return x + y;
    case MINUS: return x - y;
    case MULTIPLIES: return x * y;
    case DIVIDES: return x / y;
    case NEGATE: return -x;
    case ABS: return fabs(x);
    case SQUARE: return x * x;
    default: return sqrt(x);
    }
}

number operate(operator_id op, number a, number b) {
    if (op == IDENTITY) return a;
    if (op >= NEGATE) b = a;
    /* The types are listed by rank, so C's usual conversions take the later one, and at least int. */
    number_type common = a.type > b.type ? a.type : b.type;
    if (common < I32) common = I32;
    if (is_float(common)) a = convert(a, common), b = convert(b, common);
    switch (op) {
    case MIN: return isnan(a.value) || b.value < a.value ? b : a;
    case MAX: return isnan(a.value) || b.value > a.value ? b : a;
    case LESS: return (number){BOOL, a.value < b.value};
    case GREATER: return (number){BOOL, a.value > b.value};
    case LESS_EQUAL: return (number){BOOL, a.value <= b.value};
    case GREATER_EQUAL: return (number){BOOL, a.value >= b.value};
    case EQUAL_TO: return (number){BOOL, a.value == b.value};
    case NOT_EQUAL_TO: return (number){BOOL, a.value != b.value};
    default: break;
    }
    if (!is_float(common)) return operate_on_integers(op, convert(a, common), convert(b, common));
    return convert((number){F64, operate_on_floats(op, (double)a.value, (double)b.value)}, common);
}

bool precedes(operator_id order, long double a, long double b) {
    if (isnan(a) || isnan(b)) return !isnan(a);
    return order == LESS ? a < b : a > b;
}

number pairwise_sum(number *x, size_t n) {
    for (; n > 1; n = (n + 1) / 2)
        for (size_t i = 0; i < n; i += 2) x[i / 2] = i + 1 < n ? operate(PLUS, x[i], x[i + 1]) : x[i];
    return x[0];
}

static double random_float(number_type t) {
    const double tiny = t == F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN;
    const double special[] = {0, NAN, INFINITY, (double)traits[t].highest, tiny, 0.5, 0x1p31, 0x1p32, 0x1p63, 0x1p64};
    double size = random_below(6) == 0 ? special[random_below(LENGTH(special))]
                                       : ldexp((double)(random_bits() >> 11), random_between(-60, -15));
    return random_below(2) ? size : -size;
}

number random_number(number_type t) {
    size_t kind = random_below(8);
    if (t == BOOL) return (number){t, kind % 2};
    if (kind < 2) return convert(integer(random_between(-3, 3)), t);
    if (is_float(t)) return convert((number){F64, random_float(t)}, t);
    if (kind == 2) return (number){t, random_below(2) ? traits[t].lowest : traits[t].highest};
    return wrap(random_bits(), t);
}
