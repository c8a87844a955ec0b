/* A growing string. Once an allocation fails it stops growing, so that callers check only at the end. */
#ifndef PAR_TEXT_H
#define PAR_TEXT_H

#include <stdbool.h>
#include <stddef.h>

/* Starts as {0}. After any append, `data` ends in a NUL unless `failed`. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} par_text;

void par_text_add(par_text *text, const char *bytes, size_t length);
void par_text_put(par_text *text, const char *string);
__attribute__((format(printf, 2, 3))) void par_text_printf(par_text *text, const char *format, ...);
void par_text_free(par_text *text);

#endif
