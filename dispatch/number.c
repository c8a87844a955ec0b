/* Element types, and conversions between them. */
#include "dispatch/tuple.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

par_type par_decode_compound(par_type_code code) {
    uint64_t size = code >> 32;
    switch (par_class_of(code)) {
    case PAR_CLASS_HALF_: return PAR_HALF_TYPE;
    case PAR_CLASS_COMPLEX_: return par_complex_of(par_number(size == 2 * sizeof(float) ? PAR_F32 : PAR_F64));
    case PAR_CLASS_STRUCT_:
        if (size && size <= PAR_MAX_ELEMENT) return (par_type){PAR_STRUCT, (uint16_t)size, (uint16_t)(code >> 12), 0};
        break;
    default: break;
    }
    return par_number(PAR_VOID);
}

const char *par_type_name(par_frame *f, par_type type) {
    static const char *const with_parts[] = {NULL, "_Float16", "float _Complex", "double _Complex"};
    if (type.parts && type.parts < PAR_FIXED_TUPLES) return with_parts[type.parts];
    if (type.id != PAR_STRUCT) return par_types[type.id].name;
    enum { ROOM = 48 };
    char *name = par_new(f, ROOM, 1);
    snprintf(name, ROOM, "a %s (size %u, alignment %u)", type.parts ? "par_zip" : "struct", type.size, type.align);
    return name;
}

static int digits(par_type t) { return par_types[t.id].digits; }

bool par_holds_type(par_type wide, par_type narrow) {
    if (narrow.parts == PAR_HALF_PARTS) return par_is_float(wide) || wide.parts == PAR_HALF_PARTS;
    if (wide.id == PAR_STRUCT || narrow.id == PAR_STRUCT) return par_same_type(wide, narrow);
    if (par_is_integer(wide) && (par_is_float(narrow) || par_is_signed(narrow) > par_is_signed(wide))) return false;
    return digits(wide) >= digits(narrow);
}

par_wide par_load_number(const void *value, par_type type) {
#define LOAD(T, wide_id, field)                 \
    {                                           \
        T x;                                    \
        memcpy(&x, value, sizeof x);            \
        return (par_wide){wide_id, .field = x}; \
    }
    switch (type.id) {
    case PAR_I8: LOAD(int8_t, PAR_I64, i) // NOLINT(bugprone-signed-char-misuse,cert-str34-c): a number
    case PAR_I16: LOAD(int16_t, PAR_I64, i)
    case PAR_U16: LOAD(uint16_t, PAR_I64, i)
    case PAR_I32: LOAD(int32_t, PAR_I64, i)
    case PAR_U32: LOAD(uint32_t, PAR_I64, i)
    case PAR_I64: LOAD(int64_t, PAR_I64, i)
    case PAR_U64: LOAD(uint64_t, PAR_U64, u)
    case PAR_F32: LOAD(float, PAR_F64, d)
    case PAR_F64: LOAD(double, PAR_F64, d)
    default: LOAD(uint8_t, PAR_I64, i)
    }
#undef LOAD
}

double par_as_double(par_wide x) { return x.id == PAR_F64 ? x.d : x.id == PAR_U64 ? (double)x.u : (double)x.i; }

static uint64_t saturate(double x, par_type type) {
    uint64_t most = UINT64_MAX >> (64 - digits(type));
    double past = ldexp(1, digits(type));
    if (isnan(x)) return 0;
    if (x >= past) return most;
    if (!par_is_signed(type)) return x <= 0 ? 0 : (uint64_t)x;
    return x <= -past ? ~most : (uint64_t)(int64_t)x;
}

static void store_number(void *to, par_type type, par_wide x) {
    uint64_t bits = x.id == PAR_F64 && par_is_integer(type) ? saturate(x.d, type) : x.u;
    switch (type.id) {
    case PAR_BOOL: *(bool *)to = par_as_double(x) != 0; break;
    case PAR_F32: *(float *)to = x.id == PAR_F64 ? (float)x.d : x.id == PAR_U64 ? (float)x.u : (float)x.i; break;
    case PAR_F64: *(double *)to = par_as_double(x); break;
    default:
        if (type.size == 1) *(uint8_t *)to = (uint8_t)bits;
        if (type.size == 2) *(uint16_t *)to = (uint16_t)bits;
        if (type.size == 4) *(uint32_t *)to = (uint32_t)bits;
        if (type.size == 8) *(uint64_t *)to = bits;
    }
}

static par_expr *number_constant(par_frame *f, par_type type, par_wide x) {
    void *value = par_new(f, 8, 8);
    store_number(value, type, x);
    return par_constant(f, type, value);
}

par_expr *par_integer(par_frame *f, par_type_id type, int64_t value) {
    return number_constant(f, par_number(type), (par_wide){PAR_I64, .i = value});
}

bool par_constant_fits(const par_expr *e, par_type type) {
    if (e->kind != PAR_CONSTANT || e->type.id == PAR_STRUCT || type.id == PAR_STRUCT) return false;
    if (par_holds_type(type, e->type)) return true;
    if (e->late) return false;
    par_wide x = par_load_number(e->value, e->type);
    if (x.id == PAR_F64)
        return type.id == PAR_F32 && (islessequal(fabs(x.d), FLT_MAX) || isinf(x.d)) && (double)(float)x.d == x.d;
    bool negative = x.id == PAR_I64 && x.i < 0;
    if (negative && par_is_integer(type) && !par_is_signed(type)) return false;
    return digits(type) == 64 || (negative ? ~x.u : x.u) >> digits(type) == 0;
}

/* An operator that C computes in a wider type, on operands that `type` holds, gives the same as the operator of that
 * type. That one is faster, and is among the precompiled kernels. */
static par_expr *narrowed(par_frame *f, const par_expr *e, par_type type) {
    if (e->kind != PAR_OPERATOR || !par_is_integer(type)) return NULL;
    bool same_value = par_operators[e->op].modular || par_holds_type(e->type, type);
    bool wide_integer = par_is_integer(e->type) && e->type.size >= type.size;
    if (e->op == PAR_OP_SQRT_ ? e->type.id != PAR_F64 : !(wide_integer && same_value)) return NULL;
    par_expr *child[2] = {NULL, NULL};
    for (int k = 0; k < e->children; k++) {
        par_expr *c = e->child[k];
        if (c->kind == PAR_CONVERT && c->child[0]->type.id == type.id)
            child[k] = c->child[0];
        else if (par_constant_fits(c, type))
            child[k] = par_cast(f, c, type.id);
        else
            return NULL;
    }
    return par_arithmetic(f, e->op, child[0], child[1]);
}

par_expr *par_cast(par_frame *f, par_expr *e, par_type_id id) {
    if (e->type.id == id) return e;
    par_type type = par_number(id);
    if (par_is_known(e)) return number_constant(f, type, par_load_number(e->value, e->type));
    if (e->kind == PAR_CONVERT && par_holds_type(e->type, e->child[0]->type) &&
        (e->child[0]->type.id == id || par_is_float(e->type) == par_is_float(e->child[0]->type)))
        return par_cast(f, e->child[0], id);
    par_expr *narrow = narrowed(f, e, type);
    return narrow ? narrow : PAR_NODE(f, PAR_CONVERT, type, e);
}

par_expr *par_convert_to_other(par_frame *f, par_expr *e, par_type type, const char *role) {
    if (e->type.id == PAR_VOID)
        par_throw(f, PAR_ERROR_TYPE, "the function returns void, but %s needs %s; return a value, or use for_each_p",
                  role, par_type_name(f, type));
    par_expr *converted = e->type.parts || type.parts ? par_convert_parts(f, e, type, role) : NULL;
    if (converted) return converted;
    if (e->type.id == PAR_STRUCT || type.id == PAR_STRUCT)
        par_throw(f, PAR_ERROR_TYPE, "%s needs %s, but gets %s; make the types agree, or pick a member with par_field",
                  role, par_type_name(f, type), par_type_name(f, e->type));
    return par_cast(f, e, type.id);
}
