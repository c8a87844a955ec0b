#include "core/text.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

static char *grown(const par_text *text, size_t capacity) {
    if (!text->arena) return realloc(text->data, capacity);
    char *data = par_arena_alloc(text->arena, capacity, alignof(max_align_t));
    return data && text->length ? memcpy(data, text->data, text->length) : data;
}

bool par_text_reserve(par_text *text, size_t more) {
    if (text->length + more < text->capacity) return true;
    size_t capacity = 2 * (text->length + more) + 64;
    char *data = text->failed ? NULL : grown(text, capacity);
    text->failed = !data;
    text->capacity = data ? capacity : 0;
    if (data) text->data = data;
    return data != NULL;
}

void par_text_vprintf(par_text *text, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    size_t length = (size_t)vsnprintf(NULL, 0, format, args);
    if (par_text_reserve(text, length)) {
        vsnprintf(text->data + text->length, length + 1, format, again);
        text->length += length;
    }
    va_end(again);
}

void par_text_printf(par_text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    par_text_vprintf(text, format, args);
    va_end(args);
}

void par_text_free(par_text *text) {
    if (!text->arena) free(text->data);
    *text = (par_text){.arena = text->arena};
}
