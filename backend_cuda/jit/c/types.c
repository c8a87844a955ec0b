#include "backend_cuda/jit/c/types.h"

#define BASIC(id, size, spelling) [id] = {{.kind = (id)}, size, spelling}

/* Plain char is never written, since NVRTC takes its sign from the host. */
static const struct {
    c_type type;
    size_t size;
    const char *spelling;
} basics[] = {
    BASIC(C_VOID, 1, "void"),
    BASIC(C_BOOL, 1, "bool"),
    BASIC(C_PLAIN_SCHAR, 1, "signed char"),
    BASIC(C_PLAIN_UCHAR, 1, "unsigned char"),
    BASIC(C_SCHAR, 1, "signed char"),
    BASIC(C_UCHAR, 1, "unsigned char"),
    BASIC(C_SHORT, 2, "short"),
    BASIC(C_USHORT, 2, "unsigned short"),
    BASIC(C_INT, 4, "int"),
    BASIC(C_UINT, 4, "unsigned"),
    BASIC(C_LONG, 8, "long"),
    BASIC(C_ULONG, 8, "unsigned long"),
    BASIC(C_LLONG, 8, "long long"),
    BASIC(C_ULLONG, 8, "unsigned long long"),
    BASIC(C_INT128, 16, "__int128"),
    BASIC(C_UINT128, 16, "unsigned __int128"),
    BASIC(C_HALF, 2, "builtin::half"),
    BASIC(C_FLOAT, 4, "float"),
    BASIC(C_DOUBLE, 8, "double"),
    BASIC(C_LONG_DOUBLE, 16, NULL),
    BASIC(C_FLOAT_COMPLEX, 8, "builtin::complex<float>"),
    BASIC(C_DOUBLE_COMPLEX, 16, "builtin::complex<double>"),
    BASIC(C_LONG_DOUBLE_COMPLEX, 32, NULL),
};

void c_refuse_undefined(par_translation *t, const char *name) {
    t->refusal = (par_refusal){.where = t->source, .undefined = name};
    par_give_up(t, PAR_ERROR_COMPILE);
}

void c_refuse_long_double(par_translation *t) { par_refuse(t, "the GPU has no long double; use double"); }

void c_refuse_variable_length(par_translation *t) {
    par_refuse(t, "the GPU has no variable-length arrays, only pointers to them; give the array a constant length");
}

bool c_is_variable(const c_type *type) {
    while (type->kind == C_ARRAY && !type->extent) type = type->target;
    return type->kind == C_ARRAY;
}

bool c_is_variably_modified(const c_type *type) {
    while (type && !type->extent) type = type->target;
    return type != NULL;
}

const c_type *c_basic(c_kind kind) { return &basics[kind].type; }

const c_type *c_plain_char(const par_translation *t) {
    return c_basic(t->function->source.flags & PAR_DEFINED_UNSIGNED_CHAR_ ? C_PLAIN_UCHAR : C_PLAIN_SCHAR);
}

const c_type *c_complex_of(par_translation *t, const c_type *real) {
    if (!c_is_real(real) || real->kind == C_HALF)
        par_refuse(t, "the GPU has no complex integers or halves; use float _Complex, or a struct");
    return c_basic(C_FLOAT_COMPLEX + (real->kind - C_FLOAT));
}

const c_type *c_part_type(const c_type *type) {
    return c_is_complex(type) ? c_basic(C_FLOAT + (type->kind - C_FLOAT_COMPLEX)) : type;
}

static const c_type *make(par_translation *t, c_type type) {
    if (type.weight > C_MAX_WEIGHT) par_refuse(t, "a type has too many parts; simplify it");
    return memcpy(par_allocate(t, sizeof type), &type, sizeof type);
}

const c_type *c_pointer_to(par_translation *t, const c_type *target) {
    return make(t, (c_type){.kind = C_POINTER, .target = target, .weight = target->weight + 1});
}

const c_type *c_array_of(par_translation *t, const c_type *element, int64_t length) {
    if (!c_is_variable(element) && length > INT32_MAX / (int64_t)c_size(t, element))
        par_refuse(t, "an array is too large; pass it by par_table");
    if (length == 0) par_refuse(t, "the GPU has no arrays of length 0; give it an element");
    return make(t, (c_type){.kind = C_ARRAY, .target = element, .length = length, .weight = element->weight + 1});
}

const c_type *c_variable_array_of(par_translation *t, const c_type *element, const char *extent) {
    c_type type = *c_array_of(t, element, -1);
    type.extent = extent;
    return make(t, type);
}

const c_type *c_function_of(par_translation *t, const c_type *result, c_field *parameters, bool variadic) {
    c_type type = {
        .kind = C_FUNCTION, .target = c_requalify(t, result, 0), .parameters = parameters, .variadic = variadic};
    type.weight = result->weight + 1;
    for (const c_field *f = parameters; f && type.weight <= C_MAX_WEIGHT; f = f->next)
        type.weight += f->type->weight + 1;
    return make(t, type);
}

const c_type *c_tagged(par_translation *t, c_kind kind, c_record *record) {
    return make(t, (c_type){.kind = kind, .record = record});
}

unsigned c_qualifiers(const c_type *type) {
    while (type->kind == C_ARRAY) type = type->target;
    return type->qualifiers;
}

const c_type *c_requalify(par_translation *t, const c_type *type, unsigned qualifiers) {
    if (c_qualifiers(type) == qualifiers || type->kind == C_FUNCTION) return type;
    c_type copy = *type;
    if (type->kind == C_ARRAY)
        copy.target = c_requalify(t, type->target, qualifiers);
    else
        copy.qualifiers = qualifiers;
    return make(t, copy);
}

const c_type *c_decay(par_translation *t, const c_type *type) {
    if (type->kind == C_ARRAY) return c_pointer_to(t, type->target);
    return type->kind == C_FUNCTION ? c_pointer_to(t, type) : c_requalify(t, type, 0);
}

static bool compatible_but_for_qualifiers(const c_type *a, const c_type *b) {
    if (a->kind != b->kind || (a->record && b->record && a->record != b->record)) return false;
    if (a->kind == C_ARRAY && a->length >= 0 && b->length >= 0 && a->length != b->length) return false;
    const c_field *x = a->parameters, *y = b->parameters;
    while (x && y && compatible_but_for_qualifiers(x->type, y->type)) x = x->next, y = y->next;
    return !x && !y && (!a->target || c_compatible(a->target, b->target));
}

bool c_compatible(const c_type *a, const c_type *b) {
    return a->qualifiers == b->qualifiers && compatible_but_for_qualifiers(a, b);
}

static const c_record *complete(par_translation *t, const c_record *record) {
    if (record->complete) return record;
    if (record->tag && record->tag->refusal) par_repeat_refusal(t, record->tag->refusal);
    c_refuse_undefined(
        t, par_format(t, "%s %s", record->is_union ? "union" : "struct", record->tag ? record->tag->text : ""));
}

size_t c_size(par_translation *t, const c_type *type) {
    switch (type->kind) {
    case C_POINTER: return 8;
    case C_FUNCTION: return 1;
    case C_RECORD: return complete(t, type->record)->size;
    case C_ARRAY:
        if (type->length < 0) c_refuse_variable_length(t);
        return (size_t)type->length * c_size(t, type->target);
    default: return basics[type->kind].size;
    }
}

size_t c_alignment(par_translation *t, const c_type *type) {
    while (type->kind == C_ARRAY) type = type->target;
    return type->kind == C_RECORD ? complete(t, type->record)->alignment : c_size(t, c_part_type(type));
}

const c_field *c_find_member(const c_record *record, const par_name *name) {
    for (const c_field *member = record->members; member; member = member->next)
        if (member->name ? member->name == name : c_find_member(member->type->record, name) != NULL) return member;
    return NULL;
}

static const char *spell_function(par_translation *t, const c_type *type) {
    par_text out = {0};
    if (type->variadic) par_refuse(t, "the GPU has no functions with `...`; pass an array and its length");
    par_append(t, &out, "function<%s", c_spell(t, type->target));
    for (const c_field *f = type->parameters; f; f = f->next) par_append(t, &out, ", %s", c_spell_writable(t, f->type));
    par_append(t, &out, ">");
    return out.data;
}

static const char *spell_unqualified(par_translation *t, const c_type *type) {
    t->uses_half |= type->kind == C_HALF;
    t->uses_complex |= c_is_complex(type);
    switch (type->kind) {
    case C_LONG_DOUBLE:
    case C_LONG_DOUBLE_COMPLEX: c_refuse_long_double(t);
    case C_POINTER: return par_format(t, "%s *", c_spell(t, type->target));
    case C_FUNCTION: return spell_function(t, type);
    case C_RECORD: return type->record->code;
    case C_ARRAY:
        if (c_is_variable(type)) return c_spell(t, type->target);
        return par_format(t, "array<%s, %zu>", c_spell(t, type->target), c_size(t, type) / c_size(t, type->target));
    default: return basics[type->kind].spelling;
    }
}

const char *c_spell(par_translation *t, const c_type *type) {
    static const char *const qualifiers[] = {"", " const", " volatile", " const volatile"};
    const char *plain = spell_unqualified(t, type);
    return type->qualifiers ? par_format(t, "%s%s", plain, qualifiers[type->qualifiers]) : plain;
}

const char *c_spell_writable(par_translation *t, const c_type *type) {
    return c_spell(t, c_requalify(t, type, c_qualifiers(type) & C_VOLATILE));
}
