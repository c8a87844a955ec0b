#include "dispatch/tuple.h"

#include "dispatch/packed_key.h"

#include <string.h>

static const par_tuple fixed[PAR_FIXED_TUPLES] = {
    [PAR_HALF_PARTS] = {.kind = PAR_HALF},
    [PAR_FLOAT_COMPLEX_PARTS] = {PAR_COMPLEX, 2, {{PAR_F32, 4, 4, 0}, {PAR_F32, 4, 4, 0}}, .offset = {0, 4}},
    [PAR_DOUBLE_COMPLEX_PARTS] = {PAR_COMPLEX, 2, {{PAR_F64, 8, 8, 0}, {PAR_F64, 8, 8, 0}}, .offset = {0, 8}},
};

/* The call's own tuples, the newest first. */
typedef struct par_tuple_entry {
    struct par_tuple_entry *next;
    uint16_t number;
    par_tuple tuple;
} entry;

const par_tuple *par_tuple_of(const par_frame *f, par_type type) {
    if (type.parts < PAR_FIXED_TUPLES) return &fixed[type.parts];
    const entry *e = f->facts.tuples;
    while (e->number != type.parts) e = e->next;
    return &e->tuple;
}

static bool same_tuple(const par_tuple *a, const par_tuple *b) {
    bool same = a->kind == b->kind && a->count == b->count && a->descending == b->descending &&
                a->carries_zip == b->carries_zip;
    for (int k = 0; same && k < a->count; k++) same = par_identical_types(a->part[k], b->part[k]);
    return same;
}

par_type par_with_parts(par_frame *f, par_type type, const par_tuple *tuple) {
    entry *newest = f->facts.tuples, *e = newest;
    while (e && !same_tuple(&e->tuple, tuple)) e = e->next;
    if (!e)
        e = f->facts.tuples =
            PAR_NEW(f, (entry){newest, (uint16_t)(newest ? newest->number + 1 : PAR_FIXED_TUPLES), *tuple});
    type.parts = e->number;
    return type;
}

par_type par_zip_type(par_frame *f, int count, const par_type *parts) {
    par_tuple tuple = {PAR_ZIPPED, .count = count};
    size_t size = 0, align = 1;
    for (int k = 0; k < count; k++) {
        size = par_round_up(size, parts[k].align);
        tuple.part[k] = parts[k], tuple.offset[k] = (uint16_t)size;
        size += parts[k].size;
        if (parts[k].align > align) align = parts[k].align;
    }
    size = par_round_up(size, align);
    if (size > PAR_MAX_ELEMENT)
        par_throw(f, PAR_ERROR_ARGUMENT, "a par_zip's element has %zu bytes, and the limit is %d; zip less", size,
                  PAR_MAX_ELEMENT);
    return par_with_parts(f, (par_type){PAR_STRUCT, (uint16_t)size, (uint16_t)align, 0}, &tuple);
}

par_type par_complex_of(par_type real) {
    return (par_type){PAR_STRUCT, (uint16_t)(2 * real.size), real.align,
                      real.id == PAR_F32 ? PAR_FLOAT_COMPLEX_PARTS : PAR_DOUBLE_COMPLEX_PARTS};
}

par_expr *par_assemble(par_frame *f, par_type type, int count, par_expr *const *values, const uint16_t *offsets) {
    for (int k = 0; k < count; k++) {
        /* NOLINTNEXTLINE(clang-analyzer-core.*): the caller has set that many */
        if (par_is_known(values[k])) continue;
        par_expr *e = par_node(f, PAR_ZIP, type, count, values);
        e->offsets = offsets;
        return e;
    }
    char *value = memset(par_new(f, type.size, type.align), 0, type.size);
    for (int k = 0; k < count; k++) memcpy(value + offsets[k], values[k]->value, values[k]->type.size);
    return par_constant(f, type, value);
}

par_expr *par_from_parts(par_frame *f, par_type type, par_expr *const *parts) {
    const par_tuple *tuple = par_tuple_of(f, type);
    return par_assemble(f, type, tuple->count, parts, tuple->offset);
}

par_expr *par_zip_of(par_frame *f, int count, par_expr *const *parts) {
    par_type types[PAR_MAX_PARTS];
    for (int k = 0; k < count; k++) types[k] = parts[k]->type;
    return par_from_parts(f, par_zip_type(f, count, types), parts);
}

par_expr *par_bytes_of(par_frame *f, par_expr *e, size_t offset, par_type type) {
    if (par_is_known(e))
        return par_constant(f, type,
                            memcpy(par_new(f, type.size, type.align), (const char *)e->value + offset, type.size));
    if (par_same_type(e->type, type) || (e->kind == PAR_ARRAY && e->type.size == type.size))
        return par_retyped(f, e, type);
    par_expr *part = PAR_NODE(f, PAR_PART, type, e);
    part->offset = offset;
    return part;
}

/* Whether e is a zip whose children are the parts of its type. One that has been given another type may not be. */
static bool is_open_zip(const par_frame *f, const par_expr *e) {
    return e->kind == PAR_ZIP && e->type.parts && e->offsets == par_tuple_of(f, e->type)->offset;
}

par_expr *par_part_of(par_frame *f, par_expr *e, int k) {
    /* NOLINTNEXTLINE(clang-analyzer-core.*): a part that is asked for exists */
    const par_tuple *tuple = par_tuple_of(f, e->type);
    return is_open_zip(f, e) ? e->child[k] : par_bytes_of(f, e, tuple->offset[k], tuple->part[k]);
}

static bool is_free_to_repeat(const par_expr *e) {
    return !e || e->kind == PAR_CONSTANT || e->kind == PAR_OPERAND ||
           (e->kind == PAR_PART && is_free_to_repeat(e->child[0]));
}

par_let par_begin_let(par_frame *f, par_expr *a, par_expr *b) {
    if (is_free_to_repeat(a) && is_free_to_repeat(b)) return (par_let){.x = {a, b}};
    return (par_let){{a, b}, {par_operand(f, a->type, 0), b ? par_operand(f, b->type, 1) : NULL}};
}

par_let par_begin_split(par_frame *f, par_expr *e) {
    return is_open_zip(f, e) ? (par_let){.x = {e}} : par_begin_let(f, e, NULL);
}

par_expr *par_end_let(par_frame *f, par_let let, par_expr *formula) {
    if (!let.given[0]) return formula;
    if (!let.given[1]) return PAR_NODE(f, PAR_LET, formula->type, let.given[0], formula);
    return PAR_NODE(f, PAR_LET, formula->type, let.given[0], let.given[1], formula);
}

/* ---- Conversions ---- */

static par_expr *convert_each_part(par_frame *f, par_expr *e, par_type type, const char *role) {
    const par_tuple *to = par_tuple_of(f, type);
    par_let let = par_begin_split(f, e);
    par_expr *parts[PAR_MAX_PARTS];
    for (int k = 0; k < to->count; k++) parts[k] = par_convert(f, par_part_of(f, let.x[0], k), to->part[k], role);
    return par_end_let(f, let, par_from_parts(f, type, parts));
}

static par_expr *to_every_part(par_frame *f, par_expr *number, par_type type, const char *role) {
    const par_tuple *to = par_tuple_of(f, type);
    par_expr *parts[PAR_MAX_PARTS];
    for (int k = 0; k < to->count; k++) parts[k] = par_convert(f, number, to->part[k], role);
    return par_from_parts(f, type, parts);
}

/* As in C, a complex number is true if either part is, and otherwise gives its real part. */
static par_expr *complex_to_real(par_frame *f, par_expr *z, par_type type, const char *role) {
    par_let let = par_begin_let(f, z, NULL);
    par_expr *real = par_convert(f, par_part_of(f, let.x[0], 0), type, role);
    if (type.id == PAR_BOOL)
        real = par_arithmetic(f, PAR_OP_BIT_OR_, real, par_cast(f, par_part_of(f, let.x[0], 1), PAR_BOOL));
    return par_end_let(f, let, real);
}

par_expr *par_convert_parts(par_frame *f, par_expr *e, par_type type, const char *role) {
    par_tuple_kind from = par_kind_of(f, e->type), to = par_kind_of(f, type);
    if (to == PAR_PACKED_KEY) return par_pack_key(f, e, type, role);
    if (from == PAR_PACKED_KEY) return par_convert(f, par_unpack_key(f, e), type, role);
    if (from == to && par_tuple_of(f, e->type)->count == par_tuple_of(f, type)->count)
        return convert_each_part(f, e, type, role);

    bool from_real = from == PAR_HALF || e->type.id != PAR_STRUCT, to_real = to == PAR_HALF || type.id != PAR_STRUCT;
    bool is_one_value = e->kind == PAR_CONSTANT || (e->kind == PAR_ARRAY && par_stands_still(&e->layout));
    if (from == PAR_COMPLEX && to == PAR_ZIPPED && is_one_value && !par_same_type(e->type, type))
        return to_every_part(f, e, type, role);
    if (!from_real && !to_real) return par_same_type(e->type, type) ? par_retyped(f, e, type) : NULL;
    if (!from_real) return from == PAR_COMPLEX ? complex_to_real(f, e, type, role) : NULL;

    e = par_widen_half(f, e);
    if (to == PAR_HALF) return par_round_to_half(f, e);
    if (to == PAR_ZIPPED) return is_one_value ? to_every_part(f, e, type, role) : NULL;
    if (to != PAR_COMPLEX) return to_real ? par_cast(f, e, type.id) : NULL;
    par_type_id real = par_tuple_of(f, type)->part[0].id;
    return par_from_parts(f, type, (par_expr *[]){par_cast(f, e, real), par_integer(f, real, 0)});
}
