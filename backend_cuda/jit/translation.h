/* One translation in progress: its memory, and how it gives up. */
#ifndef PAR_JIT_TRANSLATION_H
#define PAR_JIT_TRANSLATION_H

#include "backend_cuda/jit/write.h"

#include <setjmp.h>

enum { PAR_NAME_BUCKETS = 4096 };

typedef struct {
    const par_definition *function;
    const par_source *source; /* the one being read */
    jmp_buf *way_out;         /* where par_give_up jumps, with `status` and `refusal` set */
    par_status status;
    par_refusal refusal;
    bool uses_complex, uses_half; /* what has been written needs those parts of the prelude */
    par_arena arena;
    size_t allocated;
    struct par_name *names[PAR_NAME_BUCKETS];
} par_translation;

_Noreturn void par_give_up(par_translation *t, par_status status);

/* These give up with PAR_ERROR_COMPILE. The text is a cause, a semicolon and a remedy. */
__attribute__((format(printf, 2, 3))) _Noreturn void par_refuse(par_translation *t, const char *format, ...);
_Noreturn void par_repeat_refusal(par_translation *t, const par_refusal *refusal);
/* This gives up with PAR_ERROR_ARGUMENT. */
_Noreturn void par_refuse_size(par_translation *t);

/* Zeroed memory, strings and growing texts in the translation's arena. They give up when memory runs out. */
void *par_allocate(par_translation *t, size_t bytes);
__attribute__((format(printf, 2, 3))) char *par_format(par_translation *t, const char *format, ...);
__attribute__((format(printf, 3, 4))) void par_append(par_translation *t, par_text *text, const char *format, ...);
static inline const char *par_contents(const par_text *text) { return text->data ? text->data : ""; }

/* A #line directive that names where the source stands, and its newline. */
const char *par_line_directive(par_translation *t, const par_source *source);

#endif
