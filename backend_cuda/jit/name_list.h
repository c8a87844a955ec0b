/* Names for a message, each once: "`a`, `b` and `c`". */
#ifndef PAR_JIT_NAME_LIST_H
#define PAR_JIT_NAME_LIST_H

#include <stddef.h>

/* It starts as {0}. When it is full it ends in "and others". */
typedef struct {
    char text[800];
    int count;
} par_name_list;

void par_list_name(par_name_list *list, const char *prefix, const char *name, size_t length);

/* Writes that the names have no definition, and the remedy. */
void par_describe_undefined(const par_name_list *list, char *text, size_t size);

#endif
