#include "backend_cuda/jit/translation.h"

#include <stdalign.h>
#include <stdio.h>

/* The most memory that one translation may ask for. */
enum { MAX_BYTES = 1 << 28 };

void par_give_up(par_translation *t, par_status status) {
    t->status = status;
    longjmp(*t->way_out, 1);
}

void par_refuse(par_translation *t, const char *format, ...) {
    va_list args;
    t->refusal = (par_refusal){.where = t->source};
    va_start(args, format);
    vsnprintf(t->refusal.text, sizeof t->refusal.text, format, args);
    va_end(args);
    par_give_up(t, PAR_ERROR_COMPILE);
}

void par_repeat_refusal(par_translation *t, const par_refusal *refusal) {
    t->refusal = *refusal;
    par_give_up(t, PAR_ERROR_COMPILE);
}

void par_refuse_size(par_translation *t) {
    t->refusal = (par_refusal){.where = &t->function->source,
                               .text = "it is too large (the limit is 1 MiB of source, with all that it uses); pass "
                                       "large tables with par_table, and split long expressions"};
    par_give_up(t, PAR_ERROR_ARGUMENT);
}

static void count_bytes(par_translation *t, size_t bytes) {
    if (bytes > MAX_BYTES || (t->allocated += bytes) > MAX_BYTES) par_refuse_size(t);
}

void *par_allocate(par_translation *t, size_t bytes) {
    count_bytes(t, bytes);
    void *memory = par_arena_alloc(&t->arena, bytes, alignof(max_align_t));
    if (!memory) par_give_up(t, PAR_ERROR_MEMORY);
    return memset(memory, 0, bytes);
}

/* Gives up if the text could not grow, or has grown too much, since it had `old_capacity`. */
static void check_growth(par_translation *t, const par_text *text, size_t old_capacity) {
    if (text->failed) par_give_up(t, PAR_ERROR_MEMORY);
    if (text->capacity != old_capacity) count_bytes(t, text->capacity);
}

char *par_format(par_translation *t, const char *format, ...) {
    par_text text = {.arena = &t->arena};
    va_list args;
    va_start(args, format);
    par_text_vprintf(&text, format, args);
    va_end(args);
    check_growth(t, &text, 0);
    return text.data;
}

void par_append(par_translation *t, par_text *text, const char *format, ...) {
    size_t capacity = text->capacity;
    va_list args;
    text->arena = &t->arena;
    va_start(args, format);
    par_text_vprintf(text, format, args);
    va_end(args);
    check_growth(t, text, capacity);
}

const char *par_line_directive(par_translation *t, const par_source *source) {
    par_text file = {0};
    for (const unsigned char *c = (const unsigned char *)source->file; *c; c++)
        par_append(t, &file, *c < ' ' || *c == '"' || *c == '\\' ? "\\%03o" : "%c", *c);
    return par_format(t, "#line %u \"%s\"\n", source->line ? source->line : 1, par_contents(&file));
}
