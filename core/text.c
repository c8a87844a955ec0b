#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(par_text *text, size_t more) {
    if (text->failed) return false;
    if (text->length + more < text->capacity) return true;
    size_t capacity = 2 * (text->length + more) + 256;
    char *data = realloc(text->data, capacity);
    text->failed = !data;
    if (data) text->data = data, text->capacity = capacity;
    return data != NULL;
}

void par_text_add(par_text *text, const char *bytes, size_t length) {
    if (!reserve(text, length)) return;
    if (length) memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

void par_text_put(par_text *text, const char *string) { par_text_add(text, string, strlen(string)); }

void par_text_printf(par_text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (!reserve(text, length)) return;
    va_start(args, format);
    vsnprintf(text->data + text->length, length + 1, format, args);
    va_end(args);
    text->length += length;
}

void par_text_free(par_text *text) {
    free(text->data);
    *text = (par_text){0};
}
