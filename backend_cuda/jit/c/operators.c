/* What C's operators and conversions mean: the type of each result, and its value if that is constant.
 *
 * A comparison's code is a C++ bool although its type is int. No overload or sizeof is left to tell them apart. */
#include "backend_cuda/jit/c/parser.h"

static bool is(const char *op, const char *text) { return strcmp(op, text) == 0; }

static bool is_true(const c_value *v) { return c_is_real(v->type) ? v->real != 0 : v->integer != 0; }

static long double as_real(const c_value *v) {
    if (c_is_real(v->type)) return v->real;
    return c_is_signed(v->type) ? (long double)(int64_t)v->integer : (long double)v->integer;
}

static bool can_fold(const c_type *type) {
    return c_is_number(type) && type->kind != C_INT128 && type->kind != C_UINT128;
}

c_value c_rvalue(c_parser *p, c_value v) {
    if (v.is_half) return v;
    if (c_part_type(v.type)->kind == C_LONG_DOUBLE) c_refuse_long_double(p->t);
    const c_type *type = c_decay(p->t, v.type);
    if (v.constant) return c_is_real(type) ? c_real(p->t, type, v.real) : c_integer(p->t, type, v.integer);
    if (c_is_variable(v.type)) return c_make(par_format(p->t, "(&%s)", v.code), type);
    return (c_value){.code = v.code, .type = type, .bits = v.bits};
}

c_value c_settle(c_parser *p, c_value v) { return v.is_half ? c_convert(p, v, c_basic(C_HALF)) : c_rvalue(p, v); }

/* Leaves the conversion to the GPU compiler if C does not define it. */
static bool fold_conversion(c_parser *p, c_value *v, const c_type *type) {
    if (!v->constant || !can_fold(type)) return false;
    if (c_is_real(type))
        *v = c_real(p->t, type, as_real(v));
    else if (type->kind == C_BOOL)
        *v = c_integer(p->t, type, is_true(v));
    else if (c_is_integer(v->type))
        *v = c_integer(p->t, type, v->integer);
    else if (v->real > -0x1p63L && v->real < 0x1p63L)
        *v = c_integer(p->t, type, (uint64_t)(int64_t)v->real);
    else
        return false;
    return true;
}

/* An integer that a float would round is infinite as a half anyway. */
static c_value round_to_half(c_parser *p, c_value v) {
    if (v.type->kind != C_DOUBLE) v = c_convert(p, v, c_basic(C_FLOAT));
    p->t->uses_half = true;
    return c_make(par_format(p->t, "builtin::to_half((%s))", v.code), c_basic(C_HALF));
}

c_value c_convert(c_parser *p, c_value v, const c_type *type) {
    type = c_requalify(p->t, type, 0);
    v.is_half = false;
    if (fold_conversion(p, &v, type)) return v;
    v = c_rvalue(p, v);
    if (v.type->kind == C_VOID && type->kind != C_VOID)
        par_refuse(p->t, "printf returns another number on the GPU; do not use its result");
    if (type->kind == C_RECORD && type->record == v.type->record) return v;
    if (c_is_aggregate(type) || type->kind == C_FUNCTION) c_unexpected(p);
    if (type->kind == v.type->kind && (c_is_real(type) || c_is_complex(type))) return v;
    if (v.type->kind == C_HALF) v = c_make(par_format(p->t, "builtin::to_float((%s))", v.code), c_basic(C_FLOAT));
    if (type->kind != C_VOID && (c_is_complex(v.type) || c_is_complex(type))) return c_convert_complex(p, v, type);
    if (type->kind == C_HALF) return round_to_half(p, v);
    /* `integer` marks (void *)0, which is a null pointer constant. */
    bool null = v.constant && !v.integer && type->kind == C_POINTER && c_compatible(type->target, c_basic(C_VOID));
    return (c_value){
        .code = par_format(p->t, "((%s)(%s))", c_spell(p->t, type), v.code), .type = type, .integer = null};
}

static c_value marked_half(c_value v, bool is_half) {
    v.is_half = is_half;
    return v;
}

/* Whether the usual conversions of two promoted values give a _Float16. */
static bool make_half(const c_value *a, const c_value *b) {
    return a->is_half ? b->is_half || c_is_integer(b->type) : b->is_half && c_is_integer(a->type);
}

c_value c_promote(c_parser *p, c_value v) {
    v = c_rvalue(p, v);
    if (v.type->kind == C_HALF) return marked_half(c_convert(p, v, c_basic(C_FLOAT)), true);
    if (v.type->kind == C_VOID) return c_convert(p, v, c_basic(C_INT));
    if (!c_is_integer(v.type)) return v;
    if (v.type->kind < C_INT || (v.bits && v.bits < 32)) return c_convert(p, v, c_basic(C_INT));
    if (v.bits == 32) return c_convert(p, v, c_basic(c_is_signed(v.type) ? C_INT : C_UINT));
    return v;
}

/* The usual arithmetic conversions. */
static void convert_to_common(c_parser *p, c_value *a, c_value *b) {
    if (!c_is_number(a->type) || !c_is_number(b->type)) c_unexpected(p);
    const c_type *high = a->type->kind > b->type->kind ? a->type : b->type, *low = high == a->type ? b->type : a->type;
    c_kind kind = high->kind;
    if (c_is_signed(high) && !c_is_signed(low) && c_size(p->t, high) == c_size(p->t, low)) kind++;
    if (a->type->kind != kind) *a = c_convert(p, *a, c_basic(kind));
    if (b->type->kind != kind) *b = c_convert(p, *b, c_basic(kind));
}

/* GCC computes in the field's own width, and Clang in 64 bits. */
static void check_width(c_parser *p, const c_value *v) {
    if (v->bits > 32 && v->bits < 64)
        par_refuse(p->t, "compilers disagree on arithmetic with a bit-field of %d bits; cast it to a 64-bit type first",
                   v->bits);
}

c_value c_unary(c_parser *p, const char *op, c_value v) {
    if (is(op, "&")) return c_make(par_format(p->t, "(&%s)", v.code), c_pointer_to(p->t, v.type));
    v = c_promote(p, v);
    const char *code = par_format(p->t, "(%s%s)", op, v.code);
    if (is(op, "!")) return v.constant ? c_integer(p->t, c_basic(C_INT), !is_true(&v)) : c_make(code, c_basic(C_INT));
    if (is(op, "*") ? v.type->kind != C_POINTER : !c_is_number(c_part_type(v.type))) c_unexpected(p);
    if (is(op, "*")) return c_make(code, v.type->target);
    if (is(op, "+")) return v;
    check_width(p, &v);
    if (!v.constant) return marked_half(c_make(code, v.type), v.is_half);
    if (c_is_real(v.type)) return marked_half(c_real(p->t, v.type, -v.real), v.is_half);
    return c_integer(p->t, v.type, is(op, "-") ? -v.integer : ~v.integer);
}

static bool fold_integers(const char *op, const c_value *a, const c_value *b, uint64_t *result) {
    uint64_t x = a->integer, y = b->integer;
    bool is_signed = c_is_signed(a->type);
    if (strchr("/%", *op) && (y == 0 || (is_signed && y == UINT64_MAX && x == UINT64_C(1) << 63))) return false;
    if (strchr("<>", *op) && y >= 64) return false;
    switch (*op) {
    case '+': *result = x + y; break;
    case '-': *result = x - y; break;
    case '*': *result = x * y; break;
    case '/': *result = is_signed ? (uint64_t)((int64_t)x / (int64_t)y) : x / y; break;
    case '%': *result = is_signed ? (uint64_t)((int64_t)x % (int64_t)y) : x % y; break;
    case '&': *result = x & y; break;
    case '|': *result = x | y; break;
    case '^': *result = x ^ y; break;
    case '<': *result = x << y; break;
    default: *result = is_signed ? (uint64_t)((int64_t)x >> y) : x >> y; break;
    }
    return true;
}

/* Rounding a double result to float gives what float arithmetic gives. */
static double fold_reals(char op, double x, double y) {
    return op == '+' ? x + y : op == '-' ? x - y : op == '*' ? x * y : x / y;
}

static c_value join(c_parser *p, const char *op, const c_value *a, const c_value *b, const c_type *type) {
    return c_make(par_format(p->t, "%s %s %s", a->code, op, b->code), type);
}

static c_value arithmetic(c_parser *p, const char *op, c_value a, c_value b) {
    uint64_t result;
    if (!is(op, "<<") && !is(op, ">>")) convert_to_common(p, &a, &b);
    if (!c_is_number(a.type) || !c_is_number(b.type)) c_unexpected(p);
    if (a.constant && b.constant && c_is_real(a.type))
        return c_real(p->t, a.type, fold_reals(*op, (double)a.real, (double)b.real));
    if (a.constant && b.constant && fold_integers(op, &a, &b, &result)) return c_integer(p->t, a.type, result);
    return join(p, op, &a, &b, a.type);
}

static c_value comparison(c_parser *p, const char *op, c_value a, c_value b) {
    if (a.type->kind == C_POINTER)
        b = c_convert(p, b, a.type);
    else if (b.type->kind == C_POINTER)
        a = c_convert(p, a, b.type);
    else
        convert_to_common(p, &a, &b);
    if (!a.constant || !b.constant) return join(p, op, &a, &b, c_basic(C_INT));
    long double x = as_real(&a), y = as_real(&b);
    bool holds = is(op, "!=") ? x != y : (*op == '<' && x < y) || (*op == '>' && x > y) || (op[1] == '=' && x == y);
    return c_integer(p->t, c_basic(C_INT), holds);
}

static c_value logic(c_parser *p, const char *op, c_value a, c_value b) {
    bool decides = is(op, "||");
    if (a.constant && is_true(&a) == decides) return c_integer(p->t, c_basic(C_INT), decides);
    if (a.constant && b.constant) return c_integer(p->t, c_basic(C_INT), is_true(&b));
    return join(p, op, &a, &b, c_basic(C_INT));
}

/* As an extension, a void pointer moves by bytes. */
static c_value as_bytes(c_parser *p, c_value v) {
    if (v.type->kind != C_POINTER || v.type->target->kind != C_VOID) return v;
    return c_convert(p, v, c_pointer_to(p->t, c_basic(C_UCHAR)));
}

static c_value pointer_arithmetic(c_parser *p, const char *op, c_value a, c_value b) {
    if (c_points_to_variable(&a)) return c_move_by_arrays(p, op, a, b);
    if (c_points_to_variable(&b)) return c_move_by_arrays(p, op, b, a);
    const c_type *type = a.type->kind != C_POINTER ? b.type : b.type->kind != C_POINTER ? a.type : c_basic(C_LONG);
    a = as_bytes(p, a), b = as_bytes(p, b);
    c_value v = join(p, op, &a, &b, type);
    return type->target && type->target->kind == C_VOID ? c_convert(p, v, type) : v;
}

c_value c_binary(c_parser *p, const char *op, c_value a, c_value b) {
    a = c_promote(p, a), b = c_promote(p, b);
    if (is(op, "&&") || is(op, "||")) return logic(p, op, a, b);
    if (c_is_complex(a.type) || c_is_complex(b.type)) return c_complex_binary(p, op, a, b);
    if (is(op, "<<") || is(op, ">>")) {
        if (is(op, "<<")) check_width(p, &a);
        c_value v = arithmetic(p, op, a, b);
        v.bits = a.bits;
        return v;
    }
    if (a.type->kind == C_POINTER || b.type->kind == C_POINTER)
        return strchr("+-", *op) ? pointer_arithmetic(p, op, a, b) : comparison(p, op, a, b);
    /* If the other operand has 64 bits, every compiler widens the field. */
    bool narrow = (a.bits || a.type->kind < C_LONG) && (b.bits || b.type->kind < C_LONG);
    if (narrow && strchr("+-*", *op)) check_width(p, &a), check_width(p, &b);
    if (strchr("<>=!", *op)) return comparison(p, op, a, b);
    int bits = narrow ? (a.bits > b.bits ? a.bits : b.bits) : 0;
    c_value v = arithmetic(p, op, a, b);
    v.bits = bits;
    return marked_half(v, make_half(&a, &b));
}

static const c_type *common_pointer(c_parser *p, const c_value *a, bool a_null, const c_value *b, bool b_null) {
    if (b->type->kind != C_POINTER || (b_null && a->type->kind == C_POINTER)) return a->type;
    if (a->type->kind != C_POINTER || a_null) return b->type;
    const c_type *x = a->type->target, *y = b->type->target;
    return c_pointer_to(p->t, c_qualify(p->t, y->kind == C_VOID ? y : x, c_qualifiers(x) | c_qualifiers(y)));
}

c_value c_choose(c_parser *p, c_value condition, c_value a, c_value b) {
    const c_type *type = c_basic(C_VOID);
    bool a_null = a.integer, b_null = b.integer, is_half = false;
    condition = c_promote(p, condition);
    if (a.type->kind != C_VOID && b.type->kind != C_VOID) {
        a = c_promote(p, a), b = c_promote(p, b);
        is_half = make_half(&a, &b);
        if (c_is_number(a.type) && c_is_number(b.type)) convert_to_common(p, &a, &b);
        bool pointers = a.type->kind == C_POINTER || b.type->kind == C_POINTER;
        type = pointers ? common_pointer(p, &a, a_null, &b, b_null) : a.type;
        if (c_is_complex(a.type) || c_is_complex(b.type)) type = c_common_complex(p, a.type, b.type);
    }
    if (!c_is_number(type)) a = c_convert(p, a, type), b = c_convert(p, b, type);
    if (condition.constant && (is_true(&condition) ? a : b).constant)
        return marked_half(is_true(&condition) ? a : b, is_half);
    return marked_half(c_make(par_format(p->t, "(%s ? %s : %s)", condition.code, a.code, b.code), type), is_half);
}

static bool is_native(const c_type *type) { return type->kind != C_HALF && !c_is_complex(type); }

/* `a = a op b` with `a` evaluated once, for the types that NVRTC has no compound assignment of. */
static c_value update(c_parser *p, char op, c_value a, c_value b, bool gives_old) {
    if (a.packed || a.bits)
        par_refuse(p->t,
                   "the GPU cannot update a packed member or a bit-field with halves or complex numbers; write "
                   "it as `a = a %c b`",
                   op);
    const c_type *type = c_requalify(p->t, a.type, 0);
    c_value result = c_binary(p, (char[]){op, '\0'}, c_make("old", type), c_make("by", b.type));
    return c_make(
        par_format(p->t, "([](auto &to, %s by) { auto old = to, made = %s; to = made; return %s; }((%s), (%s)))",
                   c_spell(p->t, b.type), c_convert(p, result, type).code, gives_old ? "old" : "made", a.code, b.code),
        type);
}

c_value c_assign(c_parser *p, const char *op, c_value a, c_value b) {
    b = is(op, "=") ? c_convert(p, b, a.type) : c_promote(p, b);
    if (!is(op, "=") && c_points_to_variable(&a)) return c_move_by_arrays(p, op, a, b);
    if (!is(op, "=") && !(is_native(a.type) && is_native(b.type))) return update(p, *op, a, b, false);
    c_value v = join(p, op, &a, &b, c_requalify(p->t, a.type, 0));
    v.bits = a.bits;
    return v;
}

c_value c_step(c_parser *p, const char *op, c_value v, bool postfix) {
    const char *code;
    if (!is_native(v.type)) return update(p, *op, v, c_real(p->t, c_basic(C_FLOAT), 1), postfix);
    if (c_points_to_variable(&v)) {
        c_value one = c_integer(p->t, c_basic(C_INT), 1);
        v = c_move_by_arrays(p, *op == '+' ? "+=" : "-=", v, one);
        return postfix ? c_move_by_arrays(p, *op == '+' ? "-" : "+", v, one) : v;
    }
    if (v.type->kind != C_BOOL)
        code = postfix ? par_format(p->t, "%s%s", v.code, op) : par_format(p->t, "(%s%s)", op, v.code);
    else
        code = par_format(p->t, postfix ? "step_after(%s, %c1)" : "(%s %c= 1)", v.code, *op);
    return (c_value){.code = code, .type = c_requalify(p->t, v.type, 0), .bits = v.bits};
}
