#include "dispatch/arguments/builtin.h"

const char *par_builtin_name(int op) {
    static const char *const names[] = {"par_plus",          "par_minus",    "par_multiplies",   "par_divides",
                                        "par_min",           "par_max",      "par_bit_and",      "par_bit_or",
                                        "par_bit_xor",       "par_less",     "par_greater",      "par_less_equal",
                                        "par_greater_equal", "par_equal_to", "par_not_equal_to", "par_negate",
                                        "par_abs",           "par_square",   "par_sqrt",         "par_identity"};
    return names[op - PAR_OP_PLUS_];
}

void par_check_operand(par_frame *f, int op, par_type type) {
    if (type.id == PAR_STRUCT && op != PAR_OP_IDENTITY_)
        par_throw(f, PAR_ERROR_TYPE,
                  "%s works on numbers, not on %s; pass a PAR_FUNCTION, or pick a member with par_field",
                  par_builtin_name(op), par_type_name(f, type));
    if (par_is_float(type) && op >= PAR_OP_BIT_AND_ && op <= PAR_OP_BIT_XOR_)
        par_throw(f, PAR_ERROR_TYPE, "%s works on integers, not on %s; use an integer type", par_builtin_name(op),
                  par_type_name(f, type));
}

/* The ids rise by C's conversion rank, with the unsigned type after the signed. */
static par_type_id usual_type(par_type a, par_type b) {
    par_type_id id = a.id > b.id ? a.id : b.id;
    return id < PAR_I32 ? PAR_I32 : id;
}

par_type par_comparison_type(par_type a, par_type b) {
    if (a.id == b.id) return a;
    par_type usual = par_number(usual_type(a, b));
    if (par_is_float(usual) || (par_holds_type(usual, a) && par_holds_type(usual, b))) return usual;
    return par_number(usual.id == PAR_U64 ? PAR_VOID : PAR_I64);
}

/* Converts two operands so that they compare by value: to one type, or to a PAR_I64 and a PAR_U64. Returns whether
 * that took swapping them. */
static bool make_comparable(par_frame *f, par_expr **a, par_expr **b) {
    par_type type = par_constant_fits(*b, (*a)->type)   ? (*a)->type
                    : par_constant_fits(*a, (*b)->type) ? (*b)->type
                                                        : par_comparison_type((*a)->type, (*b)->type);
    bool swap = type.id == PAR_VOID && (*a)->type.id == PAR_U64;
    par_expr *left = swap ? *b : *a, *right = swap ? *a : *b;
    *a = par_cast(f, left, type.id == PAR_VOID ? PAR_I64 : type.id);
    *b = type.id == PAR_VOID ? right : par_cast(f, right, type.id);
    return swap;
}

par_expr *par_relate(par_frame *f, int op, int relations, par_expr *a, par_expr *b) {
    par_check_operand(f, op, a->type);
    par_check_operand(f, op, b->type);
    if (make_comparable(f, &a, &b)) relations = par_mirrored(relations);
    return par_comparison(f, relations, a, b);
}

static int relations_of(int op) {
    switch (op) {
    case PAR_OP_LESS_: return PAR_BELOW;
    case PAR_OP_GREATER_: return PAR_ABOVE;
    case PAR_OP_LESS_EQUAL_: return PAR_BELOW | PAR_EQUAL;
    case PAR_OP_GREATER_EQUAL_: return PAR_ABOVE | PAR_EQUAL;
    case PAR_OP_EQUAL_TO_: return PAR_EQUAL;
    default: return PAR_ANY_RELATION ^ PAR_EQUAL;
    }
}

par_expr *par_builtin(par_frame *f, int op, par_expr *a, par_expr *b) {
    if (op == PAR_OP_IDENTITY_) return a;
    if (par_builtin_compares(op)) return par_relate(f, op, relations_of(op), a, b);
    par_type other = b ? b->type : a->type;
    par_check_operand(f, op, a->type);
    par_check_operand(f, op, other);
    par_type_id type = op == PAR_OP_SQRT_ && par_is_integer(a->type) ? PAR_F64 : usual_type(a->type, other);

    if (b && (op == PAR_OP_MIN_ || op == PAR_OP_MAX_)) {
        bool by_value = par_comparison_type(par_number(type), a->type).id != type ||
                        par_comparison_type(par_number(type), other).id != type;
        make_comparable(f, &a, &b);
        par_expr *e = par_arithmetic(f, op, a, b);
        return by_value ? e : par_cast(f, e, type);
    }
    return par_arithmetic(f, op, par_cast(f, a, type), b ? par_cast(f, b, type) : NULL);
}
