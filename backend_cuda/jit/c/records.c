/* Structs, unions and enums. Layouts follow the System V ABI, and NVRTC is made to confirm them. */
#include "backend_cuda/jit/c/parser.h"
#include "core/call.h"

/* A member as it was written; `packed` may come only after the last one. */
typedef struct member {
    c_field field;
    c_attributes attributes;
    bool is_bit_field;
    struct member *next;
} member;

static member *read_member(c_parser *p, const c_specifiers *s) {
    member *m = par_allocate(p->t, sizeof *m);
    m->attributes = s->attributes;
    m->field.type = c_read_declarator(p, s->type, &m->field.name, false);
    if (m->field.type->kind == C_ARRAY && m->field.type->length < 0)
        par_refuse(p->t, "the GPU has no flexible array members; give the array a length");
    if ((m->is_bit_field = c_accept(p, ":"))) {
        int64_t bits = c_read_constant(p);
        if (!c_is_integer(m->field.type) || bits < 0 || bits > 64) c_unexpected(p);
        m->field.bits = (int)bits;
    }
    c_read_attributes(p, &m->attributes);
    m->field.code = m->field.name ? par_format(p->t, "m_%s", c_spell_name(p, m->field.name)) : c_unique_name(p, NULL);
    return m;
}

static member *read_members(c_parser *p) {
    member *first = NULL, **link = &first;
    while (!c_accept(p, "}")) {
        if (c_skip_assertion(p) || c_accept(p, ";")) continue;
        bool may_be_anonymous = !p->at->name->symbol;
        c_specifiers s = c_read_specifiers(p);
        do {
            member *m = read_member(p, &s);
            const c_type *type = m->field.type;
            if (m->field.name || m->is_bit_field || (may_be_anonymous && type->kind == C_RECORD && !type->record->tag))
                *link = m, link = &m->next;
        } while (c_accept(p, ","));
        c_expect(p, ";");
    }
    return first;
}

/* Places a member at or after bit `start`, and returns the bit after it. */
static size_t place_member(c_parser *p, member *m, size_t alignment, size_t start) {
    size_t unit = 8 * c_size(p->t, m->field.type), bits = m->is_bit_field ? (size_t)m->field.bits : unit;
    if (!m->is_bit_field || !bits || start / unit != (start + bits - 1) / unit)
        start = par_round_up(start, 8 * alignment);
    m->field.offset = start / 8;
    return start + bits;
}

static const char *spell_attributes(c_parser *p, c_attributes a) {
    const char *aligned = a.alignment ? par_format(p->t, " __attribute__((aligned(%zu)))", a.alignment) : "";
    return par_format(p->t, "%s%s", a.packed ? " __attribute__((packed))" : "", aligned);
}

static void spell_member(c_parser *p, const member *m, par_text *out) {
    const c_field *f = &m->field;
    par_append(p->t, out, " %s %s", c_spell_writable(p->t, f->type), m->is_bit_field && !f->name ? "" : f->code);
    if (m->is_bit_field) par_append(p->t, out, " : %d", f->bits);
    par_append(p->t, out, "%s;", spell_attributes(p, m->attributes));
}

static int weight_of(const c_type *type) {
    int weight = type->weight + 1;
    while (type->kind == C_ARRAY) type = type->target;
    return weight + (type->kind == C_RECORD ? type->record->weight : 0);
}

static void lay_out(c_parser *p, c_record *r, member *members, c_attributes attributes) {
    size_t end = 0;
    c_field **link = &r->members;
    r->alignment = attributes.alignment ? attributes.alignment : 1;
    for (member *m = members; m; m = m->next) {
        bool packed = attributes.packed || m->attributes.packed;
        if (m->is_bit_field && (packed || m->attributes.alignment))
            par_refuse(p->t, "the GPU lays out packed or aligned bit-fields differently; use masks and shifts");
        size_t alignment = c_alignment(p->t, m->field.type);
        if (packed) alignment = 1, r->has_packed_members = true;
        if (m->attributes.alignment > alignment) alignment = m->attributes.alignment;
        size_t after = place_member(p, m, alignment, r->is_union ? 0 : end);
        if (after > end) end = after;
        if (end / 8 > INT32_MAX) par_refuse(p->t, "a struct is too large; pass its arrays by par_table");
        if (m->is_bit_field && !m->field.name) continue;
        if (alignment > r->alignment) r->alignment = alignment;
        if (weight_of(m->field.type) > r->weight) r->weight = weight_of(m->field.type);
        *link = &m->field, link = &m->field.next;
    }
    if (!r->members) par_refuse(p->t, "an empty struct has another size on the GPU; give it a member");
    if (r->weight > C_MAX_WEIGHT) par_refuse(p->t, "structs are nested too deeply; flatten them");
    r->size = par_round_up((end + 7) / 8, r->alignment);
}

static void define_record(c_parser *p, c_record *r, c_attributes attributes) {
    member *members = read_members(p);
    par_text body = {0};
    if (r->complete) c_unexpected(p);
    par_check_packing(p->t);
    c_read_attributes(p, &attributes);
    lay_out(p, r, members, attributes);
    for (const member *m = members; m; m = m->next) spell_member(p, m, &body);
    const char *line = par_line_directive(p->t, p->t->source);
    par_append(p->t, &p->records, "%s%s%s %s {%s };\n", line, r->is_union ? "union" : "struct",
               spell_attributes(p, attributes), r->code, body.data);
    par_append(
        p->t, &p->records,
        "%sstatic_assert(sizeof(%s) == %zu && alignof(%s) == %zu, \"a struct has another layout on the GPU; give "
        "it plain members, without bit-fields or attributes\");\n",
        line, r->code, r->size, r->code, r->alignment);
    r->complete = true;
}

/* The narrowest type from `kind` on that holds the range, unsigned if it can be. */
static c_kind kind_for_range(c_parser *p, c_kind kind, int64_t low, int64_t high) {
    for (; kind < C_LONG; kind += 2) {
        int64_t half = INT64_C(1) << (8 * c_size(p->t, c_basic(kind)) - 1);
        if (low < 0 ? low >= -half && high < half : high < 2 * half) break;
    }
    return low < 0 ? kind : kind + 1;
}

static int64_t read_enumerator(c_parser *p) {
    c_value v = c_read_conditional(p);
    if (!v.constant || !c_is_integer(v.type) || (!c_is_signed(v.type) && v.integer > INT64_MAX))
        par_refuse(p->t, "an enumerator is not a constant below 2^63; use a static const");
    return (int64_t)v.integer;
}

static const c_type *define_enum(c_parser *p, c_attributes attributes) {
    int64_t value = -1, low = 0, high = 0;
    const c_symbol *before = p->newest;
    while (!c_accept(p, "}")) {
        par_name *name = c_expect_name(p);
        c_read_attributes(p, &(c_attributes){0});
        value = c_accept(p, "=") ? read_enumerator(p) : (int64_t)((uint64_t)value + 1);
        c_kind kind = value == (int32_t)value ? C_INT : kind_for_range(p, C_INT, value, value);
        c_declare(p, C_OBJECT, name, NULL)->value = c_integer(p->t, c_basic(kind), (uint64_t)value);
        low = par_min64(low, value), high = par_max64(high, value);
        if (!par_is(p->at, "}")) c_expect(p, ",");
    }
    c_read_attributes(p, &attributes);
    c_kind kind = kind_for_range(p, attributes.packed ? C_SCHAR : C_INT, low, high);
    /* If some value fits no int, that enumerator has the enum's type, and with newer compilers all of them have. */
    bool all = (low < INT32_MIN || high > INT32_MAX) && p->t->source->flags & PAR_DEFINED_WIDE_ENUMS_;
    for (c_symbol *s = p->newest; s != before; s = s->older)
        if (s->value.constant && (all || s->value.type->kind != C_INT))
            s->value = c_integer(p->t, c_basic(kind), s->value.integer);
    return c_tagged(p->t, kind, par_allocate(p->t, sizeof(c_record)));
}

/* C23's `enum tag : type`, whose enumerators have that type. It may be declared before it is defined. */
static const c_type *read_typed_enum(c_parser *p, par_name *tag) {
    const c_type *type = c_read_specifiers(p).type;
    if (!type || !c_is_integer(type) || c_size(p->t, type) > sizeof(uint64_t)) c_unexpected(p);
    if (tag && tag->tag && tag->tag->depth == p->depth && tag->tag->value.type->kind == type->kind)
        type = tag->tag->value.type;
    else
        type = c_declare(p, C_TAG, tag, c_tagged(p->t, type->kind, par_allocate(p->t, sizeof(c_record))))->value.type;
    if (!c_accept(p, "{")) return type;
    for (uint64_t value = 0; !c_accept(p, "}"); value++) {
        par_name *name = c_expect_name(p);
        c_read_attributes(p, &(c_attributes){0});
        if (c_accept(p, "=")) value = (uint64_t)c_read_constant(p);
        c_declare(p, C_OBJECT, name, NULL)->value = c_integer(p->t, type, value);
        if (!par_is(p->at, "}")) c_expect(p, ",");
    }
    return type;
}

static const c_type *read_enum(c_parser *p, par_name *tag, c_attributes attributes) {
    if (par_is(p->at, ":") && c_starts_type(p->at + 1)) return p->at++, read_typed_enum(p, tag);
    if (c_accept(p, "{")) return c_declare(p, C_TAG, tag, define_enum(p, attributes))->value.type;
    if (!tag) c_unexpected(p);
    if (!tag->tag) c_undefined(p, tag);
    return tag->tag->value.type;
}

const c_type *c_read_tagged_type(c_parser *p) {
    const par_token *keyword = p->at++;
    c_attributes attributes = {0};
    c_read_attributes(p, &attributes);
    par_name *tag = p->at->kind == TOKEN_WORD ? c_expect_name(p) : NULL;
    if (par_is(keyword, "enum")) return read_enum(p, tag, attributes);

    const c_symbol *symbol = tag ? tag->tag : NULL;
    if (!symbol || (symbol->depth != p->depth && par_is_any(p->at, " { ; "))) {
        c_record *record = par_allocate(p->t, sizeof *record);
        *record = (c_record){.tag = tag, .code = c_unique_name(p, tag), .is_union = par_is(keyword, "union")};
        par_append(p->t, &p->records, "%s %s;\n", keyword->name->text, record->code);
        symbol = c_declare(p, C_TAG, tag, c_tagged(p->t, C_RECORD, record));
    }
    if (c_accept(p, "{")) define_record(p, symbol->value.type->record, attributes);
    return symbol->value.type;
}
