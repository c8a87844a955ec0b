/* A growing buffer, for text or any bytes. Once an allocation fails it stops growing, so that callers check only at
 * the end. */
#ifndef PAR_TEXT_H
#define PAR_TEXT_H

#include "core/arena.h"

#include <stdarg.h>
#include <string.h>

/* It starts as {0} and ends in par_text_free, or starts as {.arena = &arena} and lasts as long as that. After any
 * append, `data` is aligned as by malloc and ends in a NUL, unless `failed`. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
    par_arena *arena;
} par_text;

/* Makes room for `more` bytes and a NUL. Returns false if the buffer has failed. */
bool par_text_reserve(par_text *text, size_t more);

static inline void par_text_add(par_text *text, const void *bytes, size_t length) {
    if (text->length + length >= text->capacity && !par_text_reserve(text, length)) return;
    if (length) memcpy(text->data + text->length, bytes, length);
    text->length += length;
    text->data[text->length] = '\0';
}

static inline void par_text_put(par_text *text, const char *string) { par_text_add(text, string, strlen(string)); }
__attribute__((format(printf, 2, 3))) void par_text_printf(par_text *text, const char *format, ...);
__attribute__((format(printf, 2, 0))) void par_text_vprintf(par_text *text, const char *format, va_list args);
void par_text_free(par_text *text);

#endif
