#include "dispatch/node.h"

#include "dispatch/range_check.h"

par_expr *par_clone(par_frame *f, const par_expr *e) {
    par_expr *copy = par_node(f, e->kind, e->type, e->children, e->child), **child = copy->child;
    *copy = *e;
    copy->child = child;
    if (e->kind == PAR_CHECKED && !e->flag) par_want_range_flag(f, &copy->flag);
    return copy;
}

par_expr *par_constant(par_frame *f, par_type type, const void *value) {
    par_expr *e = par_node(f, PAR_CONSTANT, type, 0, NULL);
    e->value = value;
    return e;
}

par_expr *par_position(par_frame *f) { return par_node(f, PAR_INDEX, par_number(PAR_I64), 0, NULL); }

par_expr *par_operand(par_frame *f, par_type type, int which) {
    par_expr *e = par_node(f, PAR_OPERAND, type, 0, NULL);
    e->operand = which;
    return e;
}

par_expr *par_previous(par_frame *f, par_expr *e) { return PAR_NODE(f, PAR_PREVIOUS, e->type, e); }

par_expr *par_at(par_frame *f, par_expr *e, int64_t length, par_expr *index) {
    par_expr *at = PAR_NODE(f, PAR_AT, e->type, e, par_cast(f, index, PAR_I64));
    at->length = length;
    return at;
}

par_expr *par_checked(par_frame *f, par_expr *index, int64_t length, int *flag) {
    par_expr *e = PAR_NODE(f, PAR_CHECKED, par_number(PAR_I64), par_cast(f, index, PAR_I64));
    e->length = length;
    e->flag = flag;
    return e;
}

par_expr *par_choose(par_frame *f, par_expr *test, par_expr *yes, par_expr *no) {
    return PAR_NODE(f, PAR_CHOOSE, yes->type, test, yes, no);
}

par_expr *par_arithmetic(par_frame *f, int op, par_expr *a, par_expr *b) {
    par_expr *e =
        par_node(f, PAR_OPERATOR, b && op == PAR_OP_MAX_ ? b->type : a->type, b ? 2 : 1, (par_expr *[]){a, b});
    e->op = op;
    return e;
}

int par_mirrored(int relations) {
    return (relations & (PAR_EQUAL | PAR_BOTH_NAN)) | (relations & PAR_BELOW ? PAR_ABOVE : 0) |
           (relations & PAR_ABOVE ? PAR_BELOW : 0) | (relations & PAR_LEFT_NAN ? PAR_RIGHT_NAN : 0) |
           (relations & PAR_RIGHT_NAN ? PAR_LEFT_NAN : 0);
}

par_expr *par_comparison(par_frame *f, int relations, par_expr *a, par_expr *b) {
    /* A constant goes on the right, where the precompiled kernels have it. */
    if (a->kind == PAR_CONSTANT && b->kind != PAR_CONSTANT && a->type.id == b->type.id)
        return par_comparison(f, par_mirrored(relations), b, a);
    par_expr *e = PAR_NODE(f, PAR_COMPARE, par_number(PAR_BOOL), a, b);
    e->relations = relations;
    return e;
}

par_expr *par_not(par_frame *f, par_expr *test) {
    if (test->kind == PAR_COMPARE)
        return par_comparison(f, test->relations ^ PAR_ANY_RELATION, test->child[0], test->child[1]);
    return par_comparison(f, PAR_EQUAL, test, par_integer(f, PAR_BOOL, 0));
}

par_expr *par_with_operands(par_frame *f, const par_expr *order, par_expr *a, par_expr *b) {
    par_expr *e = par_clone(f, order), *operand[2] = {a, b};
    for (int k = 0; k < 2; k++) {
        par_expr *x = par_convert(f, operand[k], e->child[k]->type, "the comparator");
        e->child[k] = e->child[k]->kind == PAR_ADDRESS ? PAR_NODE(f, PAR_ADDRESS, x->type, x) : x;
    }
    return e->kind == PAR_COMPARE ? par_comparison(f, e->relations, e->child[0], e->child[1]) : e;
}

bool par_contains(const par_expr *e, par_expr_kind kind) {
    for (int k = 0; k < e->children; k++)
        if (par_contains(e->child[k], kind)) return true;
    return e->kind == kind;
}

par_expr *par_slice(par_frame *f, const par_expr *e, int64_t count) {
    par_expr *rest = par_clone(f, e);
    if (!count) return rest;
    if (e->kind == PAR_INDEX) return par_arithmetic(f, PAR_OP_PLUS_, rest, par_integer(f, PAR_I64, count));
    if (e->kind == PAR_ARRAY || e->kind == PAR_COORDINATE) rest->layout = par_advance(e->layout, count);
    for (int k = par_first_walking_child(e); k < e->children; k++) rest->child[k] = par_slice(f, e->child[k], count);
    return rest;
}

par_expr *par_reversed(par_frame *f, const par_expr *array, int64_t count) {
    par_expr *e = par_clone(f, array);
    for (int k = 0; k < e->children; k++) e->child[k] = par_reversed(f, e->child[k], count);
    if (e->kind == PAR_ZIP) return e;
    par_layout *l = &e->layout;
    int64_t period = par_period_of(l),
            missing = period - 1 - (l->skip + count - 1) % period; /* from the last row or plane */
    l->base = par_address_of(l, count - 1 + missing);
    l->step = -l->step;
    l->pitch = -l->pitch;
    l->slice = -l->slice;
    l->skip = missing;
    return e;
}

par_expr *par_retyped(par_frame *f, const par_expr *array, par_type type) {
    par_expr *e = par_clone(f, array);
    e->type = type;
    return e;
}
