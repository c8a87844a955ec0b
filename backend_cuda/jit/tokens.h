/* A file's text as tokens and top-level declarations. */
#ifndef PAR_JIT_TOKENS_H
#define PAR_JIT_TOKENS_H

#include "backend_cuda/jit/translation.h"

/* There is one of these for each spelling, so what is known about a name hangs from it. */
typedef struct par_name {
    const char *text;
    struct par_name *next_in_bucket;
    struct par_declarer *declarers; /* the top-level declarations that may declare it */
    struct c_symbol *symbol, *tag;  /* what it means in the current scope */
    const par_refusal *refusal;     /* why its declaration was left out */
    bool reached;                   /* the function uses it, directly or not */
    bool is_local;                  /* to the declaration that is being searched for undefined names */
    bool is_namespace;              /* in C++ */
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
    bool reached, searched; /* the latter, for undefined names */
    struct par_declaration *next, *next_to_visit;
} par_declaration;

typedef struct par_declarer {
    par_declaration *declaration;
    struct par_declarer *next;
} par_declarer;

/* Functions of prelude_builtin.cuh that C also knows without __builtin_. */
#define PAR_UNPREFIXED_BUILTINS " nan nanf memcmp memmove strlen __assert_fail "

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

/* Refuses the name if it is one of the compiler's or the standard library's atomics. */
void par_check_atomics(par_translation *t, const par_name *name);

/* Reads a link in a unit's list of definitions, which a constructor may be adding to. */
par_definition *par_next_definition(par_definition *const *link);

/* Refuses the function if a file that par-embed read for its unit has changed. */
void par_check_fingerprints(par_translation *t);

/* The declarations that the function may use, and itself, in source order. */
par_declaration *par_reach(par_translation *t);

/* These append the declarations as NVRTC should read them, and return the name that the function has there. */
const char *par_write_c(par_translation *t, const par_declaration *declarations, par_text *out);
const char *par_write_cxx(par_translation *t, const par_declaration *declarations, par_text *out);

#endif
