/* Functors as predicates, orders and operators of reductions, and what each of those roles asks of them. */
#include "dispatch/arguments/argument.h"
#include "dispatch/arguments/builtin.h"
#include "dispatch/arguments/functor.h"
#include "dispatch/packed_key.h"

static par_expr *truth(par_frame *f, par_expr *e) { return par_convert(f, e, par_number(PAR_BOOL), "a predicate"); }

par_expr *par_predicate(par_frame *f, const par_arg *pred, const par_grid *grid, par_expr *x) {
    return truth(f, par_apply(f, pred, grid, x, NULL));
}

par_expr *par_equals_value(par_frame *f, par_expr *x, const par_arg *value) {
    return par_builtin(f, PAR_OP_EQUAL_TO_, x, par_read_value(f, value, "the value"));
}

static par_expr *compare_by(par_frame *f, const par_callee *callee, par_expr *a, par_expr *b) {
    par_expr *e = par_apply_callee(f, callee, PAR_NO_WALKING, a, b);
    if (e->type.id != PAR_BOOL)
        par_throw(f, PAR_ERROR_TYPE,
                  "%s returns %s, but a comparator returns bool; return a < b or a == b, not qsort's negative, zero or "
                  "positive",
                  par_callee_name(callee), par_type_name(f, e->type));
    return e;
}

par_expr *par_equivalent(par_frame *f, const par_arg *eq, par_expr *a, par_expr *b) {
    if (!eq) return par_builtin(f, PAR_OP_EQUAL_TO_, a, b);
    par_callee callee;
    par_read_callee(f, eq, &callee);
    return compare_by(f, &callee, a, b);
}

static par_expr *ordered_by(par_frame *f, const par_callee *callee, par_expr *a, par_expr *b) {
    if (callee->function || callee->bound_count) return compare_by(f, callee, a, b);
    int op = callee->op;
    if (!par_operators[op].order)
        par_throw(f, PAR_ERROR_TYPE, "%s is no order; use par_less, par_greater or a function that returns bool",
                  par_callee_name(callee));
    return par_relate(f, op, par_operators[op].order, par_as_operand(f, callee, a), par_as_operand(f, callee, b));
}

static void read_order(par_frame *f, const par_arg *less, par_callee *callee) {
    const par_functor ascending = par_less;
    par_read_callee(f, less ? less : &(par_arg){&ascending, PAR_CLASS_FUNCTOR_}, callee);
}

par_expr *par_ordered(par_frame *f, const par_arg *less, par_expr *a, par_expr *b) {
    par_callee callee;
    read_order(f, less, &callee);
    return ordered_by(f, &callee, a, b);
}

static bool is_operand(const par_expr *e) { return e->kind == PAR_OPERAND || e->kind == PAR_ADDRESS; }

par_expr *par_order_for(par_frame *f, const par_arg *less, par_type type, par_order_use use) {
    par_callee callee;
    read_order(f, less, &callee);
    if (!callee.function && par_kind_of(f, type) == PAR_HALF) type = par_number(PAR_F32);
    par_expr *order = ordered_by(f, &callee, par_operand(f, type, 0), par_operand(f, type, 1));
    if (!callee.function) {
        /* A built-in order turns round with its NaNs still last. */
        bool descending = !(par_operators[callee.op].order & PAR_BELOW) != (use == PAR_TURNED_ROUND);
        if (type.parts) return par_packed_order(f, type, descending, use == PAR_KEEPING_ELEMENTS);
        order->relations = descending ? PAR_DESCENDING : PAR_ASCENDING;
    }
    if (!par_same_type(order->child[0]->type, order->child[1]->type))
        par_throw(f, PAR_ERROR_TYPE, "%s compares %s with %s; give both parameters one type", par_callee_name(&callee),
                  par_type_name(f, order->child[0]->type), par_type_name(f, order->child[1]->type));
    for (int k = 0; k < 2; k++)
        if (!is_operand(order->child[k])) order->child[k] = par_operand(f, order->child[k]->type, k);
    return order;
}

par_expr *par_combiner(par_frame *f, const par_arg *op, par_type type) {
    if (type.size > PAR_MAX_ACCUMULATOR)
        par_throw(f, PAR_ERROR_ARGUMENT,
                  "the accumulator has %u bytes, and the limit is %d; reduce its parts in separate calls", type.size,
                  PAR_MAX_ACCUMULATOR);
    par_callee callee;
    par_read_callee(f, op, &callee);
    par_expr *a = par_operand(f, type, 0), *b = par_operand(f, type, 1);
    if (callee.op && !callee.bound_count) {
        if (!par_operators[callee.op].associative)
            par_throw(f, PAR_ERROR_TYPE,
                      "%s is not an associative operator; use one such as par_plus or par_multiplies",
                      par_callee_name(&callee));
        if (type.parts)
            return PAR_NODE(f, PAR_LET, type, a, b,
                            par_convert(f, par_builtin(f, callee.op, a, b), type, "the accumulator"));
        par_check_operand(f, callee.op, type);
        if (callee.operand && !par_same_type(par_decode(callee.operand), type))
            par_throw(f, PAR_ERROR_TYPE,
                      "the accumulator is %s, but the operator takes %s; write it as in std::plus<>()",
                      par_type_name(f, type), par_type_name(f, par_decode(callee.operand)));
        return par_arithmetic(f, callee.op, a, b);
    }
    par_expr *e = par_apply_callee(f, &callee, PAR_NO_WALKING, a, b);
    if (!par_same_type(e->type, type) || !is_operand(e->child[0]) || !is_operand(e->child[1]))
        par_throw(f, PAR_ERROR_TYPE,
                  "the accumulator is %s, so %s must take two of those and return one; change it or the result's type",
                  par_type_name(f, type), par_callee_name(&callee));
    return e;
}

static bool is_sum(par_frame *f, const par_arg *op) {
    par_callee callee;
    par_read_callee(f, op, &callee);
    return callee.op == PAR_OP_PLUS_;
}

static par_type with_floats_for_halves(par_frame *f, par_type type) {
    const par_tuple *tuple = par_tuple_of(f, type);
    if (tuple->kind != PAR_ZIPPED) return tuple->kind == PAR_HALF ? par_number(PAR_F32) : type;
    par_type parts[PAR_MAX_PARTS];
    for (int k = 0; k < tuple->count; k++) parts[k] = with_floats_for_halves(f, tuple->part[k]);
    return par_zip_type(f, tuple->count, parts);
}

par_type par_accumulator(par_frame *f, const par_arg *op, par_expr **out, par_type input) {
    par_type stored = *out ? (*out)->type : input;
    if (!stored.parts || !is_sum(f, op)) return stored;
    par_type type = with_floats_for_halves(f, stored);
    if (*out && !par_identical_types(type, stored))
        *out = PAR_NODE(f, PAR_CONVERTING, type, *out, par_convert(f, par_operand(f, type, 0), stored, "the output"));
    return type;
}
