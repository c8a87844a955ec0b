#include "core/settings.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *word;
    int value;
} choice;

static const choice backends[] = {{"auto", USING_AUTO},
                                  {"serial", USING_SERIAL},
                                  {"multi_core", USING_MULTI_CORE},
                                  {"multi-core", USING_MULTI_CORE},
                                  {"multicore", USING_MULTI_CORE},
                                  {"omp", USING_MULTI_CORE},
                                  {"cuda", USING_CUDA},
                                  {"fastest", USING_FASTEST},
                                  {NULL, 0}};
static const choice switches[] = {{"1", 1},  {"yes", 1}, {"on", 1},    {"true", 1},  {"always", 1}, {"0", 0},
                                  {"no", 0}, {"off", 0}, {"false", 0}, {"never", 0}, {NULL, 0}};
static const choice isas[] = {{"baseline", PAR_ISA_BASE_}, {"sse2", PAR_ISA_BASE_},      {"avx2", PAR_ISA_AVX2_},
                              {"avx512", PAR_ISA_AVX512_}, {"avx-512", PAR_ISA_AVX512_}, {NULL, 0}};
static const choice unit_shifts[] = {{"", 0},     {"b", 0},   {"k", 10},   {"kb", 10},  {"kib", 10},
                                     {"m", 20},   {"mb", 20}, {"mib", 20}, {"g", 30},   {"gb", 30},
                                     {"gib", 30}, {"t", 40},  {"tb", 40},  {"tib", 40}, {NULL, 0}};

/* Letters, digits and spaces are ASCII's here, whatever the caller's locale says. */
static const char *skip_space(const char *text) { return text + strspn(text, " \t\r\n"); }
static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static bool parse_choice(const char *text, const choice *choices, int *value) {
    for (; choices->word; choices++) {
        const char *at = skip_space(text), *word = choices->word;
        while (*word && lower(*at) == *word) at++, word++;
        if (*word || *skip_space(at)) continue;
        *value = choices->value;
        return true;
    }
    return false;
}

static bool parse_size(const char *text, size_t *bytes) {
    double number = 0, weight = 1;
    int shift;
    text = skip_space(text);
    if (!is_digit(*text)) return false;
    while (is_digit(*text)) number = number * 10 + (*text++ - '0');
    if (*text == '.')
        while (is_digit(*++text)) number += (*text - '0') * (weight /= 10);
    if (!parse_choice(text, unit_shifts, &shift)) return false;
    number *= (double)(UINT64_C(1) << shift);
    if (!(number < 0x1p62)) return false;
    *bytes = (size_t)number;
    return true;
}

bool par_parse_backend(const char *name, par_backend *backend) {
    int value;
    if (!parse_choice(name, backends, &value)) return false;
    *backend = (par_backend)value;
    return true;
}

typedef struct {
    par_settings *settings;
    char *(*lookup)(const char *);
} reader;

static const char *value_of(const reader *r, const char *name) {
    const char *text = r->lookup(name);
    return text && *skip_space(text) ? text : NULL;
}

static void refuse(const reader *r, const char *name, const char *text, const char *wanted) {
    if (*r->settings->problem) return;
    snprintf(r->settings->problem, sizeof r->settings->problem, "%s is \"%.60s\"; set it to %s, or unset it", name,
             text, wanted);
}

static int read_choice(const reader *r, const char *name, const choice *choices, int value, const char *wanted) {
    const char *text = value_of(r, name);
    if (text && !parse_choice(text, choices, &value)) refuse(r, name, text, wanted);
    return value;
}

static size_t read_size(const reader *r, const char *name, size_t bytes) {
    const char *text = value_of(r, name);
    if (text && !parse_size(text, &bytes)) refuse(r, name, text, "a size such as 1000000, 512MiB or 2G");
    return bytes;
}

void par_read_settings(par_settings *s, char *(*lookup)(const char *name)) {
    const reader r = {s, lookup};
    *s->problem = '\0';
    s->backend = (par_backend)read_choice(&r, "PAR_BACKEND", backends, USING_AUTO, PAR_BACKEND_NAMES);
    s->fallback = read_choice(&r, "PAR_FALLBACK", switches, true, "never or always");
    s->log = read_choice(&r, "PAR_LOG", switches, false, "1 or 0");
    s->check = read_choice(&r, "PAR_CHECK", switches, false, "1 or 0");
    s->isa = read_choice(&r, "PAR_ISA", isas, PAR_ISA_AVX512_, "baseline, avx2 or avx512");
    s->device_memory = read_size(&r, "PAR_DEVICE_MEMORY", SIZE_MAX);
    s->cache_size = read_size(&r, "PAR_CACHE_SIZE", (size_t)256 << 20);
}

static par_settings settings;

static void read_environment(void) { par_read_settings(&settings, getenv); }

const par_settings *par_get_settings(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_environment);
    return &settings;
}
