/* Initialisers. Designators and left-out braces are resolved into a tree, which is written with neither. */
#include "backend_cuda/jit/c/parser.h"

typedef struct node {
    const char *code;       /* the value of the whole, or NULL */
    struct node **children; /* by element or member; NULL stands for zero */
    size_t count, capacity;
} node;

/* The part of an aggregate that is filled next. */
typedef struct cursor {
    const c_type *type;
    node *whole;
    size_t index;
    const c_field *member;
    struct cursor *outer; /* NULL at the level of the innermost braces */
} cursor;

static bool is_static(const c_parser *p) { return !p->owner || !p->owner->body; }

static bool is_union(const c_type *type) { return type->kind == C_RECORD && type->record->is_union; }

static cursor *enter(c_parser *p, const c_type *type, node *whole, cursor *outer) {
    if (!c_is_aggregate(type)) c_unexpected(p);
    if (whole->code)
        par_refuse(p->t, "an initialiser sets a struct and then a part of it; assign that part afterwards");
    c_alignment(p->t, type);
    cursor *c = par_allocate(p->t, sizeof *c);
    *c = (cursor){type, whole, 0, type->kind == C_RECORD ? type->record->members : NULL, outer};
    return c;
}

static bool is_past_end(const cursor *c) {
    return c->type->kind == C_RECORD ? !c->member : c->type->length >= 0 && c->index >= (size_t)c->type->length;
}

static const c_type *part_type(const cursor *c) { return c->member ? c->member->type : c->type->target; }

static node *child(c_parser *p, node *whole, size_t index) {
    if (index >= PAR_MAX_SOURCE) par_refuse_size(p->t);
    if (index >= whole->capacity) {
        node **children = par_allocate(p->t, (whole->capacity = 2 * index + 2) * sizeof *children);
        if (whole->count) memcpy(children, whole->children, whole->count * sizeof *children);
        whole->children = children;
    }
    if (index >= whole->count) whole->count = index + 1;
    if (!whole->children[index]) whole->children[index] = par_allocate(p->t, sizeof(node));
    return whole->children[index];
}

static node *part(c_parser *p, const cursor *c) {
    if (is_past_end(c)) par_refuse(p->t, "an initialiser has too many values; remove the excess");
    if (is_union(c->type) && c->whole->count != c->index + 1) *c->whole = (node){0};
    return child(p, c->whole, c->index);
}

static cursor *enter_part(c_parser *p, cursor *c) {
    node *inside = part(p, c);
    return enter(p, part_type(c), inside, c);
}

static cursor *advance(cursor *c) {
    for (;; c = c->outer) {
        c->index++;
        if (c->member) c->member = is_union(c->type) ? NULL : c->member->next;
        if (!is_past_end(c) || !c->outer) return c;
    }
}

static cursor *designate_member(c_parser *p, cursor *c, const par_name *name) {
    for (;; c = enter_part(p, c)) {
        if (c->type->kind != C_RECORD || !(c->member = c_find_member(c->type->record, name))) c_unexpected(p);
        c->index = 0;
        for (const c_field *m = c->type->record->members; m != c->member; m = m->next) c->index++;
        if (c->member->name) return c;
    }
}

/* `last` is where the GNU form [first ... last] ends. */
static cursor *read_designators(c_parser *p, cursor *c, size_t *last) {
    for (;; c = enter_part(p, c)) {
        if (c_accept(p, ".")) {
            c = designate_member(p, c, c_expect_name(p));
        } else {
            c_expect(p, "[");
            if (c->type->kind != C_ARRAY || *last) c_unexpected(p);
            c->index = (size_t)c_read_constant(p);
            if (c_accept(p, "...")) *last = (size_t)c_read_constant(p);
            c_expect(p, "]");
        }
        if (c_accept(p, "=")) return c;
    }
}

static bool is_text_for(const c_type *type, const c_value *v) {
    return v->string && type->kind == C_ARRAY && type->target->kind >= C_PLAIN_SCHAR && type->target->kind <= C_UCHAR;
}

static void set(c_parser *p, const c_type *type, node *n, c_value v) {
    *n = (node){0};
    if (!is_text_for(type, &v)) {
        n->code = is_static(p) && v.initializer ? v.initializer : c_convert(p, v, type).code;
        return;
    }
    for (size_t i = 0; i <= v.string->length && (type->length < 0 || i < (size_t)type->length); i++)
        child(p, n, i)->code = c_integer(p->t, type->target, (uint8_t)par_contents(v.string)[i]).code;
}

static void read_braces(c_parser *p, const c_type *type, node *whole);

/* Returns where the value went, which is deeper than `c` if braces were left out. */
static cursor *read_value(c_parser *p, cursor *c, size_t last) {
    node *n = part(p, c);
    if (!last && par_is(p->at, "{")) return read_braces(p, part_type(c), n), c;
    c_value v = c_read_assignment(p);
    if (last && (!v.constant || c_is_aggregate(part_type(c))))
        par_refuse(p->t, "a range designator is given no constant number; fill the range with a loop");
    for (const c_type *type; c_is_aggregate(type = part_type(c)) && !is_text_for(type, &v) &&
                             !(type->kind == C_RECORD && type->record == v.type->record);) {
        c = enter_part(p, c);
        n = part(p, c);
    }
    set(p, part_type(c), n, v);
    while (c->index < last) c->index++, *part(p, c) = *n;
    return c;
}

static void read_list(c_parser *p, const c_type *type, node *whole) {
    cursor *const top = enter(p, type, whole, NULL);
    for (cursor *c = top; !par_is(p->at, "}");) {
        size_t last = 0;
        if (par_is_any(p->at, " . [ ")) c = read_designators(p, top, &last);
        c = advance(read_value(p, c, last));
        if (!c_accept(p, ",")) break;
    }
}

static bool only_text_follows(const par_token *at, const c_type *type) {
    const par_token *end = at;
    while (end->kind == TOKEN_STRING) end++;
    return end > at && par_is_any(end, " , } ") && is_text_for(type, &(c_value){.string = &(par_text){0}});
}

static void read_braces(c_parser *p, const c_type *type, node *whole) {
    c_descend(p);
    c_expect(p, "{");
    *whole = (node){0};
    if (c_is_aggregate(type) && !only_text_follows(p->at, type)) {
        read_list(p, type, whole);
    } else if (!par_is(p->at, "}")) {
        set(p, type, whole, c_read_assignment(p));
        c_accept(p, ",");
    }
    c_expect(p, "}");
    c_ascend(p);
}

static void write_assignments(c_parser *p, const char *target, const c_type *type, const node *n, par_text *out) {
    if (n->code) par_append(p->t, out, "%s = %s; ", target, n->code);
    const c_field *member = type->kind == C_RECORD ? type->record->members : NULL;
    for (size_t i = 0; i < n->count; i++, member = member ? member->next : NULL) {
        if (!n->children[i]) continue;
        const char *inner =
            member ? par_format(p->t, "%s.%s", target, member->code) : par_format(p->t, "%s[%zu]", target, i);
        write_assignments(p, inner, member ? member->type : type->target, n->children[i], out);
    }
}

/* NVRTC 13.0 initialises an array in a packed struct with a misaligned store. It gets assignments right. */
static void write_packed(c_parser *p, const c_type *type, const node *n, par_text *out) {
    par_append(p->t, out, "[&] { %s made{}; ", type->record->code);
    write_assignments(p, "made", type, n, out);
    par_append(p->t, out, "return made; }()");
}

static void write_node(c_parser *p, const c_type *type, const node *n, par_text *out) {
    if (!n || n->code || !n->count) {
        par_append(p->t, out, "%s", n && n->code ? n->code : "{}");
        return;
    }
    if (type->kind == C_RECORD && type->record->has_packed_members && !is_static(p)) {
        write_packed(p, type, n, out);
        return;
    }
    const c_field *member = type->kind == C_RECORD ? type->record->members : NULL;
    par_append(p->t, out, "{");
    for (size_t i = 0; i < n->count; i++, member = member ? member->next : NULL) {
        if (is_union(type) && !n->children[i]) continue;
        if (is_union(type) && member) par_append(p->t, out, ".%s = ", member->code);
        write_node(p, member ? member->type : type->target, n->children[i], out);
        par_append(p->t, out, i + 1 < n->count ? ", " : "}");
    }
}

c_value c_read_initializer(c_parser *p, const c_type *type) {
    node whole = {0};
    par_text out = {0};
    if (par_is(p->at, "{")) {
        read_braces(p, type, &whole);
    } else if (c_is_aggregate(type)) {
        set(p, type, &whole, c_read_assignment(p));
    } else {
        c_value v = c_convert(p, c_read_assignment(p), type);
        v.type = type;
        return v;
    }
    if (type->kind == C_ARRAY && type->length < 0) type = c_array_of(p->t, type->target, (int64_t)whole.count);
    write_node(p, type, &whole, &out);
    return c_make(out.data, type);
}
