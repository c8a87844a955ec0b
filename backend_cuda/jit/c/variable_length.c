/* Pointers to variable-length arrays, which C++ lacks.
 *
 * Such an array is written as its first element of a fixed size, and a pointer to it as a pointer to that element.
 * Each length gets a variable, set where C evaluates the type, and pointer arithmetic is scaled by those variables. */
#include "backend_cuda/jit/c/parser.h"

const char *c_keep_extent(c_parser *p, c_value length) {
    const char *variable = c_unique_name(p, NULL);
    par_append(p->t, &p->temporaries, "long %s; ", variable);
    par_append(p->t, &p->extents, "%s = %s, ", variable, c_convert(p, length, c_basic(C_LONG)).code);
    return variable;
}

void c_set_extents(c_parser *p, par_text *out) {
    if (p->extents.length && out) par_append(p->t, out, "(void)(%s0); ", p->extents.data);
    p->extents = (par_text){0};
}

c_value c_after_extents(c_parser *p, par_text extents, c_value v) {
    return extents.length ? c_make(par_format(p->t, "(%s%s)", extents.data, v.code), v.type) : v;
}

/* The lengths of a variable array as arguments, each after a comma. Leaves in *type its element of a fixed size. */
static const char *list_lengths(c_parser *p, const c_type **type) {
    par_text list = {0};
    for (const c_type *array; c_is_variable(array = *type); *type = array->target) {
        if (!array->extent && array->length < 0) c_refuse_variable_length(p->t);
        par_append(p->t, &list, ", %s", array->extent ? array->extent : par_format(p->t, "%ldL", array->length));
    }
    return list.data;
}

c_value c_variable_size(c_parser *p, const c_type *array) {
    const char *lengths = list_lengths(p, &array);
    return c_make(par_format(p->t, "size_t(product(%zuL%s))", c_size(p->t, array), lengths), c_basic(C_ULONG));
}

bool c_points_to_variable(const c_value *v) { return v->type->kind == C_POINTER && c_is_variable(v->type->target); }

c_value c_move_by_arrays(c_parser *p, const char *op, c_value pointer, c_value count) {
    const c_type *array = pointer.type->target, *result = c_requalify(p->t, pointer.type, 0);
    const char *lengths = list_lengths(p, &array);
    if (count.type->kind == C_POINTER)
        return c_make(par_format(p->t, "arrays_apart(%s, %s%s)", pointer.code, count.code, lengths), c_basic(C_LONG));
    return c_make(par_format(p->t, "%s(%s, %clong((%s))%s)", op[1] == '=' ? "advance_by_arrays" : "moved_by_arrays",
                             pointer.code, *op, count.code, lengths),
                  result);
}
