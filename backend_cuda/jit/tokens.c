#include "backend_cuda/jit/tokens.h"

par_name *par_intern(par_translation *t, const char *text, size_t length) {
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++) hash = hash * 31 + (uint8_t)text[i];
    par_name **bucket = &t->names[hash % PAR_NAME_BUCKETS];
    for (par_name *name = *bucket; name; name = name->next_in_bucket)
        if (strncmp(name->text, text, length) == 0 && !name->text[length]) return name;
    par_name *name = par_allocate(t, sizeof *name + length + 1);
    name->text = memcpy(name + 1, text, length);
    name->next_in_bucket = *bucket;
    return *bucket = name;
}

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' || c & 0x80; }

/* A literal that is not closed runs to the end, where whoever reads it finds the quote missing. */
static const char *skip_quoted(const char *at) {
    char quote = *at++;
    while (*at && *at != quote) at += *at == '\\' && at[1] ? 2 : 1;
    return at + (*at == quote);
}

static const char *skip_space(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n\f\v");
        if (*at != '_' || strncmp(at, "_Pragma", 7) != 0) return at;
        const char *text = at + 7 + strspn(at + 7, " (");
        if (*text != '"') return at;
        at = skip_quoted(text);
        at += strspn(at, " ");
        at += *at == ')';
    }
}

static const char *skip_number(const char *at) {
    while (is_digit(*at) || is_letter(*at) || *at == '.' || (*at == '\'' && (is_digit(at[1]) || is_letter(at[1]))))
        at += strchr("eEpP", *at) && (at[1] == '+' || at[1] == '-') ? 2 : 1;
    return at;
}

static const char *skip_punctuator(const char *at) {
    if (!strncmp(at, "<<=", 3) || !strncmp(at, ">>=", 3) || !strncmp(at, "...", 3)) return at + 3;
    bool pair = (at[1] == '=' && strchr("+-*/%&|^<>=!", *at)) || (at[1] == *at && strchr("+-&|<>:", *at)) ||
                (at[0] == '-' && at[1] == '>');
    return at + 1 + pair;
}

static const char *scan(const char *at, par_token_kind *kind) {
    const char *end = at;
    if (is_digit(*at) || (*at == '.' && is_digit(at[1]))) return *kind = TOKEN_NUMBER, skip_number(at);
    while (is_letter(*end) || is_digit(*end) || (*end == '\\' && (end[1] | 32) == 'u')) end++;
    bool prefix = end == at || (end == at + 1 && strchr("LuU", *at)) || (end == at + 2 && !strncmp(at, "u8", 2));
    if (prefix && *end == '"') return *kind = TOKEN_STRING, skip_quoted(end);
    if (prefix && *end == '\'') return *kind = TOKEN_CHARACTER, skip_quoted(end);
    if (end > at) return *kind = TOKEN_WORD, end;
    return *kind = TOKEN_PUNCTUATOR, skip_punctuator(at);
}

par_token *par_tokenize(par_translation *t, const char *text) {
    enum { SPARE_ENDS = 4 }; /* on both sides, so that looking a little ahead or back needs no check */
    size_t count = 0;
    par_token_kind kind;
    for (const char *at = skip_space(text); *at; at = skip_space(scan(at, &kind))) count++;
    par_token *tokens = (par_token *)par_allocate(t, (SPARE_ENDS + count + SPARE_ENDS) * sizeof *tokens) + SPARE_ENDS;
    for (size_t i = 0; i < count; i++) {
        const char *start = skip_space(text), *end = scan(start, &kind);
        tokens[i] = (par_token){par_intern(t, start, (size_t)(end - start)), kind, start > text, false};
        text = end;
    }
    for (size_t i = 0; i < SPARE_ENDS; i++)
        (tokens - SPARE_ENDS)[i].name = tokens[count + i].name = par_intern(t, "", 0);
    return tokens;
}

bool par_is_any(const par_token *token, const char *words) {
    const char *text = token->name->text;
    size_t length = strlen(text);
    for (const char *at = words; length && (at = strstr(at + 1, text));)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

par_token *par_skip_group(par_token *open) {
    size_t depth = 0;
    for (; open->kind != TOKEN_END; open++) {
        char c = open->name->text[0];
        if (c == '(' || c == '[' || c == '{') depth++;
        if ((c == ')' || c == ']' || c == '}') && depth) depth--;
        if (!depth) return open + 1;
    }
    return open;
}

void par_check_packing(par_translation *t) {
    const char *pragma = strstr(t->source->text, "_Pragma");
    if (t->source->flags & PAR_DEFINED_PACKED_ || (pragma && strstr(pragma, "\"pack")))
        par_refuse(t,
                   "#pragma pack gives a struct another layout than on the GPU; use __attribute__((packed)) instead");
}

void par_check_atomics(par_translation *t, const par_name *name) {
    static const char *const prefixes[] = {"__atomic_", "__sync_", "__c11_atomic_",
                                           "_Atomic",   "atomic",  "memory_order"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name->text, prefixes[i], strlen(prefixes[i])) == 0)
            par_refuse(t,
                       "the GPU has no `%.80s`; use par_atomic_add, par_atomic_cas or another par_atomic_* on a "
                       "par_table of plain numbers",
                       name->text);
}
