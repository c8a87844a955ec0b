/* Writing an expression as the name of its type in kernels/expr.cuh, and its pointers and constants as words. */
#include "backend_cuda/runtime/launch.h"

#include <stdarg.h>
#include <string.h>

/* A larger struct is not copied for a pointer parameter, and a larger constant shapes the tile. */
enum { LARGEST_COPY = 16, LARGEST_FREE_CONSTANT = 64 };

void par_add_bytes(par_kernel *k, par_bytes *to, const void *bytes, size_t count) {
    if (count > to->capacity - to->length) {
        size_t capacity = 4 * (to->length + count);
        char *larger = k->out_of_memory ? NULL : par_scratch(k->call, PAR_HOST, capacity);
        k->out_of_memory = !larger;
        if (!larger) return;
        to->data = memcpy(larger, to->data, to->length);
        to->capacity = capacity;
    }
    memcpy(to->data + to->length, bytes, count);
    to->length += count;
}

static void begin(par_bytes *bytes, size_t length) {
    bytes->data = bytes->room;
    bytes->length = length;
    bytes->capacity = sizeof bytes->room;
}

static void text(par_kernel *k, const char *string) { par_add_bytes(k, &k->name, string, strlen(string)); }

static void digits(par_kernel *k, unsigned value) {
    char room[10], *first = room + sizeof room;
    do *--first = (char)('0' + value % 10);
    while (value /= 10);
    par_add_bytes(k, &k->name, first, (size_t)(room + sizeof room - first));
}

/* vsnprintf would add a fiftieth to a small call. */
void par_name_kernel(par_kernel *k, par_call *call, const char *format, ...) {
    k->call = call;
    k->out_of_memory = false;
    begin(&k->name, 0);
    begin(&k->words, PAR_MOST_JOB_BYTES); /* par_launch puts the job in front */
    begin(&k->functions, 0);
    va_list args;
    va_start(args, format);
    for (const char *field; (field = strchr(format, '%')); format = field + 2) {
        par_add_bytes(k, &k->name, format, (size_t)(field - format));
        if (field[1] == 's')
            text(k, va_arg(args, const char *));
        else
            digits(k, va_arg(args, unsigned));
    }
    va_end(args);
    text(k, format);
}

/* Starts a template argument. */
static void next(par_kernel *k, const char *string) {
    if (k->name.data[k->name.length - 1] != '<') text(k, ",");
    text(k, string);
}

static void number(par_kernel *k, const char *prefix, unsigned value) {
    next(k, prefix);
    digits(k, value);
}

static void word(par_kernel *k, uint64_t value) { par_add_bytes(k, &k->words, &value, sizeof value); }

void par_spell_type(par_kernel *k, par_type type) {
    static const char *const names[] = {"void", "bool", "i8",  "u8",  "i16", "u16",  "i32",
                                        "u32",  "i64",  "u64", "f32", "f64", "blob<"};
    next(k, names[type.id]);
    if (type.id != PAR_STRUCT) return;
    number(k, "", type.size);
    number(k, "", type.align);
    text(k, ">");
}

par_gpu_layout par_gpu_layout_of(const par_layout *l) {
    return (par_gpu_layout){(uintptr_t)l->base, l->step, l->width,
                            l->pitch,           l->skip, l->width ? UINT64_MAX / (uint64_t)l->width : 0};
}

static void open_array(par_kernel *k, const par_expr *e) {
    bool dense = par_is_dense(e);
    const par_gpu_layout layout = par_gpu_layout_of(&e->layout);
    next(k, dense ? "array<" : layout.width ? "rows<" : "strided<");
    par_spell_type(k, e->type);
    if (!dense) number(k, "", par_alignment_of(&e->layout, e->type));
    par_add_bytes(k, &k->words, &layout, dense ? 8 : layout.width ? sizeof layout : 16);
}

static void open_constant(par_kernel *k, const par_expr *e) {
    next(k, "constant<");
    par_spell_type(k, e->type);
    par_add_bytes(k, &k->words, e->value, e->type.size);
    par_add_bytes(k, &k->words, &(uint64_t){0}, -(size_t)e->type.size % 8);
}

static void open_operator(par_kernel *k, const par_expr *e) {
    static const char *const names[] = {
        [PAR_OP_PLUS_] = "plus",       [PAR_OP_MINUS_] = "minus",   [PAR_OP_MULTIPLIES_] = "multiplies",
        [PAR_OP_DIVIDES_] = "divides", [PAR_OP_MIN_] = "minimum",   [PAR_OP_MAX_] = "maximum",
        [PAR_OP_BIT_AND_] = "bit_and", [PAR_OP_BIT_OR_] = "bit_or", [PAR_OP_BIT_XOR_] = "bit_xor",
        [PAR_OP_NEGATE_] = "negate",   [PAR_OP_ABS_] = "absolute",  [PAR_OP_SQUARE_] = "square",
        [PAR_OP_SQRT_] = "root"};
    next(k, e->children == 2 ? "binary<" : "unary<");
    next(k, names[e->op]);
}

/* An order is worth a kernel of its own. */
static void open_comparison(par_kernel *k, const par_expr *e) {
    bool fixed = e->child[0]->kind == PAR_OPERAND && e->child[1]->kind != PAR_CONSTANT && e->relations;
    next(k, "compare<");
    number(k, "", fixed ? (unsigned)e->relations : 0);
    if (!fixed) word(k, (uint64_t)e->relations);
}

static void open_call(par_kernel *k, const par_expr *e) {
    par_definition *const *functions = (par_definition *const *)k->functions.data;
    unsigned count = (unsigned)(k->functions.length / sizeof(par_definition *)), index = 0;
    while (index < count && functions[index] != e->function) index++;
    if (index == count) par_add_bytes(k, &k->functions, &e->function, sizeof(par_definition *));
    next(k, "call<");
    number(k, "f", index);
    par_spell_type(k, e->type);
}

/* A table may be the same memory as the element, which a copy would hide. */
static bool passes_in_place(const par_expr *address, const par_expr *call) {
    const par_expr *e = address->child[0];
    bool wanted = e->type.size > LARGEST_COPY;
    for (int c = 0; c < call->children; c++)
        wanted |= call->child[c]->kind == PAR_TABLE && (address->writable || call->child[c]->writable);
    return wanted && e->kind == PAR_ARRAY && par_alignment_of(&e->layout, e->type) == e->type.align;
}

/* Writes e's template and its own arguments, up to its children. Returns false if that is all of it. */
static bool open_node(par_kernel *k, const par_expr *e, const par_expr *parent) {
    switch (e->kind) {
    case PAR_INDEX: next(k, "position"); return false;
    case PAR_TABLE: next(k, "table"), word(k, (uintptr_t)e->layout.base); return false;
    case PAR_ARRAY: open_array(k, e); break;
    case PAR_CONSTANT: open_constant(k, e); break;
    case PAR_OPERAND: next(k, "operand<"), par_spell_type(k, e->type), number(k, "", (unsigned)e->operand); break;
    case PAR_CONVERT: next(k, "convert<"), par_spell_type(k, e->type); break;
    case PAR_OPERATOR: open_operator(k, e); break;
    case PAR_COMPARE: open_comparison(k, e); break;
    case PAR_CHOOSE: next(k, "choose<"); break;
    case PAR_ADDRESS:
        next(k, passes_in_place(e, parent) ? "address_of<" : e->writable ? "copy_of<true" : "copy_of<false");
        break;
    case PAR_CALL: open_call(k, e); break;
    case PAR_PREVIOUS: next(k, "previous<"); break;
    case PAR_AT: next(k, "at<"); break;
    case PAR_CHECKED: next(k, "checked<"), word(k, (uint64_t)e->length), word(k, (uintptr_t)e->flag); break;
    case PAR_SEARCH: next(k, "search<"), word(k, (uint64_t)e->length); break;
    }
    return true;
}

static void spell(par_kernel *k, const par_expr *e, const par_expr *parent, bool stencil) {
    if (!e) {
        next(k, "nothing");
    } else if (stencil && e->kind == PAR_ADDRESS && e->child[0]->kind == PAR_OPERAND) {
        next(k, "operand<void *,0>");
    } else if (open_node(k, e, parent)) {
        for (int c = 0; c < e->children; c++) spell(k, e->child[c], e, stencil);
        text(k, ">");
    }
}

void par_spell(par_kernel *k, const par_expr *e) { spell(k, e, e, false); }
void par_spell_stencil(par_kernel *k, const par_expr *e) { spell(k, e, e, true); }

void par_spell_init(par_kernel *k, const par_expr *init, par_type type) {
    static const char zeros[PAR_MAX_ACCUMULATOR];
    const par_expr none = {PAR_CONSTANT, type, .value = zeros};
    par_spell(k, init ? init : &none);
}

static bool shapes_the_tile(const par_expr *e) {
    if (e->kind == PAR_ARRAY && e->layout.step) return true;
    bool stands_still = e->kind == PAR_ARRAY || e->kind == PAR_CONSTANT || e->kind == PAR_ADDRESS;
    return e->kind != PAR_TABLE && e->type.size > (stands_still ? LARGEST_FREE_CONSTANT : sizeof(double));
}

int par_widest(int so_far, const par_expr *e) {
    if (!e) return so_far;
    if (e->type.size > so_far && shapes_the_tile(e)) so_far = e->type.size;
    for (int c = 0; c < e->children; c++) so_far = par_widest(so_far, e->child[c]);
    return so_far;
}
