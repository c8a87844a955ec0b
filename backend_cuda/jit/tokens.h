/* One translation in progress: its memory, its way out, and the tokens and top-level declarations of its file. */
#ifndef PAR_JIT_TOKENS_H
#define PAR_JIT_TOKENS_H

#include "backend_cuda/jit/source.h"

#include <setjmp.h>
#include <string.h>

/* There is one of these for each spelling, so what is known about a name hangs from it. */
typedef struct par_name {
    const char *text;
    struct par_name *next_in_bucket;
    struct par_declarer *declarers; /* the top-level declarations that may declare it, until it is reached */
    struct c_symbol *symbol, *tag;  /* what it means in the current scope */
    const par_refusal *refusal;     /* why its declaration was left out */
} par_name;

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_CHARACTER, TOKEN_STRING, TOKEN_PUNCTUATOR } par_token_kind;

typedef struct {
    par_name *name;
    par_token_kind kind;
    bool spaced;   /* white space comes before it */
    bool declared; /* a name that its top-level declaration may declare */
} par_token;

typedef struct par_declaration {
    const par_source *source;
    par_token *first, *end;
    bool reached;
    struct par_declaration *next, *next_to_visit;
} par_declaration;

/* Functions of prelude_builtin.cuh that C also knows without __builtin_. */
#define PAR_UNPREFIXED_BUILTINS " nan nanf memcmp memmove strlen "

enum { PAR_NAME_BUCKETS = 4096 };

typedef struct {
    const par_definition *function;
    const par_source *source; /* the one being read */
    jmp_buf *escape;          /* where par_refuse goes, with `status` and `refusal` set */
    par_status status;
    par_refusal refusal;
    struct par_arena_block *blocks;
    size_t room, allocated;
    par_name *names[PAR_NAME_BUCKETS];
} par_translation;

/* Gives up on the function, with PAR_ERROR_COMPILE. */
__attribute__((format(printf, 2, 3))) _Noreturn void par_refuse(par_translation *t, const char *format, ...);
_Noreturn void par_repeat_refusal(par_translation *t, const par_refusal *refusal);
_Noreturn void par_refuse_size(par_translation *t);
_Noreturn void par_escape(par_translation *t, par_status status);

/* Zeroed memory and strings that last until par_end_translation. They never return NULL. */
void *par_allocate(par_translation *t, size_t bytes);
__attribute__((format(printf, 2, 3))) char *par_format(par_translation *t, const char *format, ...);
void par_end_translation(par_translation *t);

/* A growing string in that memory. It starts as {0}. */
typedef struct {
    char *data;
    size_t length, capacity;
} par_buffer;

__attribute__((format(printf, 3, 4))) void par_append(par_translation *t, par_buffer *buffer, const char *format, ...);
static inline const char *par_contents(const par_buffer *buffer) { return buffer->data ? buffer->data : ""; }

/* A #line directive that names where the source stands, and its newline. */
const char *par_place_of(par_translation *t, const par_source *source);

par_name *par_intern(par_translation *t, const char *text, size_t length);

/* The last token is a TOKEN_END. Pragmas are skipped. */
par_token *par_tokenize(par_translation *t, const char *text);

static inline bool par_is(const par_token *token, const char *text) {
    return token->name->text[0] == text[0] && strcmp(token->name->text, text) == 0;
}

/* Whether the token is one of `words`, each of which has a space on both sides. */
bool par_is_any(const par_token *token, const char *words);

/* The token after the bracket that closes this one, or the TOKEN_END. */
par_token *par_skip_group(par_token *open);

/* Refuses a struct of the source being read, if a pragma may have changed its layout. */
void par_check_packing(par_translation *t);

/* The declarations that the function may use, and itself, in source order. */
par_declaration *par_reach(par_translation *t);

/* These append the declarations as NVRTC should read them, and return the name that the function has there. */
const char *par_write_c(par_translation *t, const par_declaration *declarations, par_buffer *out);
const char *par_write_cxx(par_translation *t, const par_declaration *declarations, par_buffer *out);

#endif
