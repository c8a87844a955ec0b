/* Writing an expression as the name of its type in kernels/expr.cuh, and its pointers and constants as words. */
#include "backend_cuda/runtime/spell.h"

#include <stdarg.h>
#include <string.h>

enum {
    LARGEST_COPY = 16,          /* a larger struct is not copied for a pointer parameter */
    LARGEST_FREE_CONSTANT = 64, /* a larger constant shapes the tile */
    USUAL_NAME = 128,
};

_Static_assert((int)PAR_GPU_TOP_SHIFT == (int)PAR_TOP_SHIFT, "the kernels read a directory as it is written");

static void text(par_kernel *k, const char *string) { par_text_put(&k->name, string); }

static void digits(par_kernel *k, unsigned value) {
    char room[10], *first = room + sizeof room;
    do *--first = (char)('0' + value % 10);
    while (value /= 10);
    par_text_add(&k->name, first, (size_t)(room + sizeof room - first));
}

/* This does without vsnprintf, which would make a small call 2% slower. */
static void formatted(par_kernel *k, const char *format, va_list args) {
    for (const char *field; (field = strchr(format, '%')); format = field + 2) {
        par_text_add(&k->name, format, (size_t)(field - format));
        if (field[1] == 's')
            text(k, va_arg(args, const char *));
        else
            digits(k, va_arg(args, unsigned));
    }
    text(k, format);
}

void par_name_kernel(par_kernel *k, par_call *call, const char *format, ...) {
    *k = (par_kernel){.name.arena = &call->arena, .functions.arena = &call->arena, .sources.arena = &call->arena};
    par_text_reserve(&k->name, USUAL_NAME);
    va_list args;
    va_start(args, format);
    formatted(k, format, args);
    va_end(args);
}

/* Starts a template argument. */
static void next(par_kernel *k, const char *string) {
    if (!k->name.failed && k->name.data[k->name.length - 1] != '<') text(k, ",");
    text(k, string);
}

void par_spell_text(par_kernel *k, const char *format, ...) {
    next(k, "");
    va_list args;
    va_start(args, format);
    formatted(k, format, args);
    va_end(args);
}

static void number(par_kernel *k, const char *prefix, unsigned value) {
    next(k, prefix);
    digits(k, value);
}

void par_take_words(par_kernel *k, par_word_source source) {
    par_text_add(&k->sources, &source, sizeof source);
    k->words += source.words;
}

static void take_words(par_kernel *k, const par_expr *node, size_t words) {
    par_take_words(k, (par_word_source){node, words, NULL});
}

void par_spell_type(par_kernel *k, par_type type) {
    next(k, par_types[type.id].spelling);
    if (type.id != PAR_STRUCT) return;
    text(k, "<");
    number(k, "", type.size);
    number(k, "", type.align);
    text(k, ">");
}

par_gpu_layout par_gpu_layout_of(const par_layout *l) {
    const par_gpu_divisor endless = par_divisor(PAR_ENDLESS);
    return (par_gpu_layout){(uintptr_t)l->base,
                            l->step,
                            l->width ? l->skip : 0,
                            l->width ? par_divisor(l->width) : endless,
                            l->pitch,
                            l->height ? par_divisor(l->height) : endless,
                            l->slice};
}

static size_t words_of_rows(bool planes) { return planes ? sizeof(par_gpu_layout) / sizeof(uint64_t) : PAR_ROWS_WORDS; }

static void open_rows(par_kernel *k, const par_expr *e, par_type type, bool planes) {
    next(k, "rows<");
    par_spell_type(k, type);
    par_spell_text(k, "%u,%s,%s", par_alignment_of(&e->layout, type), planes ? "true" : "false",
                   par_step_kind(e->layout.step, type));
    take_words(k, e, words_of_rows(planes));
}

static void open_array(par_kernel *k, const par_expr *e, par_type type) {
    if (e->layout.width) {
        open_rows(k, e, type, e->layout.height);
        return;
    }
    bool dense = par_is_dense(e);
    next(k, dense ? "array<" : "strided<");
    par_spell_type(k, type);
    if (!dense) number(k, "", par_alignment_of(&e->layout, type));
    take_words(k, e, dense ? 1 : 2);
}

static void open_coordinate(par_kernel *k, const par_expr *e) {
    next(k, e->layout.height ? "coordinate<true" : "coordinate<false");
    take_words(k, e, words_of_rows(e->layout.height));
}

/* Without a node, its value is zero. */
static void open_constant(par_kernel *k, const par_expr *e, par_type type) {
    next(k, "constant<");
    par_spell_type(k, type);
    take_words(k, e, (size_t)par_ceil_div(type.size, sizeof(uint64_t)));
}

static void open_operator(par_kernel *k, const par_expr *e) {
    next(k, e->children == 2 ? "binary<" : "unary<");
    next(k, par_operators[e->op].spelling);
}

/* The relations are in the name, so that they compile to one comparison. Only the comparisons of plain arrays and
 * constants, which may be precompiled, share a kernel. */
static void open_comparison(par_kernel *k, const par_expr *e) {
    bool is_order = e->child[0]->kind == PAR_OPERAND && e->child[1]->kind != PAR_CONSTANT;
    bool is_named = e->relations && (is_order || e->child[0]->children || e->child[1]->children);
    next(k, "compare<");
    number(k, "", is_named ? (unsigned)e->relations : 0);
    if (!is_named) take_words(k, e, 1);
}

static void open_zip(par_kernel *k, const par_expr *e) {
    next(k, "zip<");
    par_spell_type(k, e->type);
    next(k, "offsets<");
    for (int c = 0; c < e->children; c++) number(k, "", e->offsets[c]);
    text(k, ">");
}

static void open_call(par_kernel *k, const par_expr *e) {
    par_definition *const *functions = (par_definition *const *)k->functions.data;
    unsigned count = (unsigned)(k->functions.length / sizeof(par_definition *)), index = 0;
    while (index < count && functions[index] != e->function) index++;
    if (index == count) par_text_add(&k->functions, &e->function, sizeof(par_definition *));
    next(k, "call<");
    number(k, "f", index);
    par_spell_type(k, e->type);
}

/* A table may be the same memory as the element, which a copy would hide. */
bool par_passes_in_place(const par_expr *address, const par_expr *call) {
    const par_expr *e = address->child[0];
    bool wanted = e->type.size > LARGEST_COPY;
    for (int c = 0; c < call->children; c++)
        wanted |= call->child[c]->kind == PAR_TABLE && (address->writable || call->child[c]->writable);
    return wanted && e->kind == PAR_ARRAY && par_alignment_of(&e->layout, e->type) == e->type.align;
}

bool par_open_node(par_kernel *k, const par_expr *e, const par_expr *parent) {
    switch (e->kind) {
    case PAR_INDEX: next(k, "position"); return false;
    case PAR_TABLE: next(k, "table"), take_words(k, e, 1); return false;
    case PAR_ARRAY: open_array(k, e, e->type); break;
    case PAR_COORDINATE: open_coordinate(k, e); break;
    case PAR_CONSTANT: open_constant(k, e, e->type); break;
    case PAR_OPERAND: next(k, "operand<"), par_spell_type(k, e->type), number(k, "", (unsigned)e->operand); break;
    case PAR_CONVERT: next(k, "convert<"), par_spell_type(k, e->type); break;
    case PAR_OPERATOR: open_operator(k, e); break;
    case PAR_COMPARE: open_comparison(k, e); break;
    case PAR_CHOOSE: next(k, "choose<"); break;
    case PAR_ADDRESS:
        next(k, par_passes_in_place(e, parent) ? "address_of<" : e->writable ? "copy_of<true" : "copy_of<false");
        break;
    case PAR_CALL: open_call(k, e); break;
    case PAR_ZIP: open_zip(k, e); break;
    case PAR_PART: next(k, "part<"), par_spell_type(k, e->type), number(k, "", (unsigned)e->offset); break;
    case PAR_LET: next(k, "let<"); break;
    case PAR_CONVERTING: next(k, "converting<"), par_spell_type(k, e->type); break;
    case PAR_PREVIOUS: next(k, "previous<"); break;
    case PAR_AT: next(k, "at<"); break;
    case PAR_CHECKED: next(k, "checked<"), take_words(k, e, 3); break;
    case PAR_SEGMENT: next(k, e->guide->is_short ? "segment<i32" : "segment<i64"), take_words(k, e, 4); break;
    case PAR_SEARCH: next(k, e->guide ? "search<true" : "search<false"), take_words(k, e, e->guide ? 3 : 1); break;
    case PAR_AROUND: /* these two stand only on a lattice */
    case PAR_NEIGHBOUR_STEP:
    case PAR_EXPR_KINDS: break;
    }
    return true;
}

void par_spell_child(par_kernel *k, const par_expr *e, const par_expr *parent) {
    if (!e) {
        next(k, "nothing");
    } else if (par_open_node(k, e, parent)) {
        for (int c = 0; c < e->children; c++) par_spell_child(k, e->child[c], e);
        text(k, ">");
    }
}

void par_spell(par_kernel *k, const par_expr *e) { par_spell_child(k, e, e); }

void par_spell_init(par_kernel *k, const par_expr *init, par_type type) {
    if (init)
        par_spell(k, init);
    else
        open_constant(k, NULL, type), text(k, ">");
}

static bool fills_with_a_number(par_store store) {
    return store.out && store.out->kind == PAR_ARRAY && store.value->kind == PAR_CONSTANT &&
           par_word_of(store.value->type.size).align == store.value->type.align;
}

/* A fill only moves bits, so one kernel serves all numbers of a size. */
static void spell_fill(par_kernel *k, par_store store) {
    par_type bits = par_word_of(store.value->type.size);
    open_array(k, store.out, bits), text(k, ">");
    open_constant(k, store.value, bits), text(k, ">");
}

void par_spell_stores(par_kernel *k, par_stores stores) {
    next(k, "stores<");
    for (int s = 0; s < stores.count; s++) {
        par_spell(k, stores.store[s].out);
        par_spell(k, stores.store[s].value);
    }
    text(k, ">");
}

void par_spell_map_stores(par_kernel *k, par_stores stores) {
    if (stores.count == 1 && fills_with_a_number(*stores.store))
        next(k, "stores<"), spell_fill(k, *stores.store), text(k, ">");
    else
        par_spell_stores(k, stores);
}

void par_spell_move(par_kernel *k, par_store store) {
    next(k, "stores<");
    open_rows(k, store.out, store.out->type, true), text(k, ">");
    open_rows(k, store.value, store.value->type, true), text(k, ">>");
}

static void write_layout(const par_word_source *source, uint64_t *words) {
    const par_layout *l = &source->node->layout;
    words[0] = (uintptr_t)l->base;
    if (source->detail) {
        memcpy(words + 1, source->detail->words, (source->words - 1) * sizeof *words);
    } else if (source->words > 1) {
        /* The simpler layouts take the first words of the full one. */
        const par_gpu_layout layout = par_gpu_layout_of(l);
        memcpy(words, &layout, source->words * sizeof *words);
    }
}

static void write_node(const par_word_source *source, uint64_t *words) {
    const par_expr *e = source->node;
    switch (e->kind) {
    case PAR_ARRAY:
    case PAR_TABLE:
    case PAR_COORDINATE: write_layout(source, words); break;
    case PAR_CONSTANT: words[source->words - 1] = 0, memcpy(words, e->value, e->type.size); break;
    case PAR_COMPARE: words[0] = (uint64_t)e->relations; break;
    case PAR_AROUND: memcpy(words, e->window->extent, sizeof e->window->extent), words[3] = e->window->edge; break;
    case PAR_CHECKED:
        words[0] = (uint64_t)e->length, words[1] = (uintptr_t)e->flag;
        words[2] = e->of_offsets ? PAR_BAD_OFFSET : PAR_BAD_INDEX;
        break;
    case PAR_SEGMENT:
        words[0] = (uint64_t)e->length, words[1] = (uintptr_t)e->guide->flag;
        words[2] = (uintptr_t)e->guide->directory, words[3] = (uint64_t)e->guide->shift;
        break;
    case PAR_SEARCH:
        words[0] = (uint64_t)e->length;
        if (e->guide) words[1] = (uintptr_t)e->guide->directory, words[2] = (uint64_t)e->guide->shift;
        break;
    default: break;
    }
}

void par_write_words(const par_kernel *k, uint64_t *words) {
    const par_word_source *source = (const par_word_source *)k->sources.data;
    for (size_t left = k->sources.length / sizeof *source; left--; words += source++->words) {
        if (source->node)
            write_node(source, words);
        else
            memset(words, 0, source->words * sizeof *words);
    }
}

static bool shapes_the_tile(const par_expr *e) {
    if (e->kind == PAR_ARRAY && !par_stands_still(&e->layout)) return true;
    bool stands_still = e->kind == PAR_ARRAY || e->kind == PAR_CONSTANT || e->kind == PAR_ADDRESS;
    return e->kind != PAR_TABLE && e->type.size > (stands_still ? LARGEST_FREE_CONSTANT : sizeof(double));
}

/* A function reads such a constant where it lies among the kernel's words. */
static bool is_lent_constant(const par_expr *e) {
    return e->kind == PAR_ADDRESS && e->child[0]->kind == PAR_CONSTANT && e->type.align <= sizeof(uint64_t);
}

int par_widest(int so_far, const par_expr *e) {
    if (!e || is_lent_constant(e)) return so_far;
    if (e->type.size > so_far && shapes_the_tile(e)) so_far = e->type.size;
    for (int c = 0; c < e->children; c++) so_far = par_widest(so_far, e->child[c]);
    return so_far;
}

int par_widest_of_stores(int so_far, par_stores stores) {
    for (int s = 0; s < stores.count; s++)
        so_far = par_widest(par_widest(so_far, stores.store[s].out), stores.store[s].value);
    return so_far;
}
