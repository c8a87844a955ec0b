#include "dispatch/arguments/builtin.h"

#include "dispatch/arguments/compound.h"

void par_check_operand(par_frame *f, int op, par_type type) {
    if (type.id == PAR_STRUCT && op != PAR_OP_IDENTITY_)
        par_throw(f, PAR_ERROR_TYPE,
                  "%s works on numbers, not on %s; pass a PAR_FUNCTION, or pick a member with par_field",
                  par_operators[op].name, par_type_name(f, type));
    if (par_is_float(type) && par_operators[op].integers_only)
        par_throw(f, PAR_ERROR_TYPE, "%s works on integers, not on %s; use an integer type", par_operators[op].name,
                  par_type_name(f, type));
}

static par_type higher_ranked(par_type a, par_type b) { return par_types[a.id].rank > par_types[b.id].rank ? a : b; }

par_type par_usual_type(par_type a, par_type b) { return higher_ranked(higher_ranked(a, b), par_number(PAR_I32)); }

par_type par_comparison_type(par_type a, par_type b) {
    if (a.id == b.id) return a;
    par_type usual = par_usual_type(a, b);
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
    if (a->type.parts || b->type.parts) return par_compound_relate(f, op, relations, a, b);
    par_check_operand(f, op, a->type);
    par_check_operand(f, op, b->type);
    if (make_comparable(f, &a, &b)) relations = par_mirrored(relations);
    return par_comparison(f, relations, a, b);
}

par_expr *par_builtin(par_frame *f, int op, par_expr *a, par_expr *b) {
    if (op == PAR_OP_IDENTITY_) return a;
    if (par_operators[op].relations) return par_relate(f, op, par_operators[op].relations, a, b);
    par_type other = b ? b->type : a->type;
    if (a->type.parts || other.parts) return par_compound_builtin(f, op, a, b);
    par_check_operand(f, op, a->type);
    par_check_operand(f, op, other);
    par_type_id type = op == PAR_OP_SQRT_ && par_is_integer(a->type) ? PAR_F64 : par_usual_type(a->type, other).id;

    if (b && par_operators[op].selects) {
        bool by_value = par_comparison_type(par_number(type), a->type).id != type ||
                        par_comparison_type(par_number(type), other).id != type;
        make_comparable(f, &a, &b);
        par_expr *e = par_arithmetic(f, op, a, b);
        return by_value ? e : par_cast(f, e, type);
    }
    return par_arithmetic(f, op, par_cast(f, a, type), b ? par_cast(f, b, type) : NULL);
}
