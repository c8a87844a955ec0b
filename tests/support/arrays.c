#include "support/arrays.h"

#include "support/check.h"
#include "support/random.h"
#include "support/target.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { GUARD_BYTES = 256, UNWRITTEN = 0xa5, MOST_ARRAYS = 64, MOST_SCRATCH = 256, SHOWN_BYTES = 16 };

/* The mirror and the twin both have `bytes` bytes, and element 0 at `start`. */
typedef struct {
    const char *type;
    size_t size, n, start, bytes;
    unsigned char *mirror, *twin;
    char label[160];
} array;

static array arrays[MOST_ARRAYS];
static void *scratch[MOST_SCRATCH];
static par_view views[MOST_ARRAYS];
static par_functor functors[MOST_ARRAYS];
static size_t array_count, scratch_count, view_count, functor_count;

void *new_scratch(size_t bytes) {
    void *memory = NULL;
    CHECK(scratch_count < MOST_SCRATCH && posix_memalign(&memory, GUARD_BYTES, bytes + 1) == 0);
    return scratch[scratch_count++] = memory;
}

void *new_array(const char *type, size_t size, size_t alignment, size_t n) {
    CHECK(array_count < MOST_ARRAYS);
    /* Aligned arrays take the widest loads, so they must come up often too. */
    size_t start = GUARD_BYTES + (random_below(2) ? random_below(16) * alignment : 0);
    /* Guard bytes show no reads, nor writes that put back what was there. A fence does. */
    bool fenced = random_below(4) == 0 && target.memory == HOST;
    size_t bytes = start + n * size + (fenced ? 0 : GUARD_BYTES);
    array a = {type, size, n, start, bytes, new_scratch(bytes), fenced ? take_fenced_block(bytes) : take_block(bytes),
               ""};
    memset(a.mirror, UNWRITTEN, bytes);
    arrays[array_count++] = a;
    return a.mirror + start;
}

void label_array(const size_t *extents, int axes, const ptrdiff_t *strides) {
    char *label = arrays[array_count - 1].label, *end = label + sizeof arrays->label;
    for (int axis = 0; axis < axes && (axes > 1 || strides); axis++) {
        label += snprintf(label, (size_t)(end - label), ", %zu along %c", extents[axis], "xyz"[axis]);
        if (strides) label += snprintf(label, (size_t)(end - label), " by %td", strides[axis]);
    }
}

par_view case_view(par_view kept) {
    CHECK(view_count < LENGTH(views));
    return views[view_count++] = kept;
}

par_functor case_functor(par_functor kept) {
    CHECK(functor_count < LENGTH(functors));
    return functors[functor_count++] = kept;
}

void free_arrays(void) {
    while (view_count) par_release(views[--view_count]);
    while (functor_count) par_release(functors[--functor_count]);
    while (scratch_count) free(scratch[--scratch_count]);
    array_count = 0;
    give_back_blocks();
}

void *twin_of(const void *in_mirror) {
    for (const array *a = arrays; a < arrays + array_count; a++) {
        size_t offset = (uintptr_t)in_mirror - (uintptr_t)a->mirror;
        if (offset <= a->bytes) return a->twin + offset;
    }
    FAIL("%p is in no mirror", in_mirror);
}

void fetch_bytes(void *in_mirror, size_t bytes) { copy_bytes(in_mirror, twin_of(in_mirror), bytes); }

void upload_arrays(void) {
    for (const array *a = arrays; a < arrays + array_count; a++) copy_bytes(a->twin, a->mirror, a->bytes);
}

static bool is_nan(const array *a, const void *element) {
    if (strcmp(a->type, "float") == 0) return isnan(*(const float *)element);
    return strcmp(a->type, "double") == 0 && isnan(*(const double *)element);
}

/* The offset of the first byte that is wrong, or a->bytes. */
static size_t first_difference(const array *a, const unsigned char *got) {
    if (memcmp(got, a->mirror, a->bytes) == 0) return a->bytes;
    for (size_t at = 0; at < a->bytes; at++) {
        if (got[at] == a->mirror[at]) continue;
        if (at - a->start >= a->n * a->size) return at;
        size_t element = at - (at - a->start) % a->size;
        if (!is_nan(a, got + element) || !is_nan(a, a->mirror + element)) return at;
    }
    return a->bytes;
}

static void spell_bytes(char *text, const unsigned char *bytes, size_t count) {
    for (size_t k = 0; k < count && k < SHOWN_BYTES; k++) snprintf(text + 3 * k, 4, " %02x", bytes[k]);
}

static void verify_array(const char *file, int line, const array *a) {
    unsigned char *copy = target.memory == DEVICE ? malloc(a->bytes) : NULL;
    if (copy) copy_bytes(copy, a->twin, a->bytes);
    const unsigned char *got = copy ? copy : a->twin;
    size_t at = first_difference(a, got), offset = at - a->start;
    bool inside = offset < a->n * a->size;
    char got_text[3 * SHOWN_BYTES + 1], wanted_text[sizeof got_text];
    if (inside) {
        spell_bytes(got_text, got + at - offset % a->size, a->size);
        spell_bytes(wanted_text, a->mirror + at - offset % a->size, a->size);
    }
    free(copy);
    if (inside)
        fail_at(file, line, "array %td differs in byte %zu of element %zu, which is%s, not%s", a - arrays,
                offset % a->size, offset / a->size, got_text, wanted_text);
    if (at < a->bytes)
        fail_at(file, line, "array %td: the guard byte at %td was written", a - arrays, (ptrdiff_t)offset);
}

void verify_arrays(const char *file, int line) {
    for (const array *a = arrays; a < arrays + array_count; a++) verify_array(file, line, a);
}

void print_arrays(void) {
    for (const array *a = arrays; a < arrays + array_count; a++)
        fprintf(stderr, "  array %td: %s[%zu], %zu bytes past a multiple of %d%s\n", a - arrays, a->type, a->n,
                (size_t)(a->twin + a->start) % GUARD_BYTES, GUARD_BYTES, a->label);
}

uint64_t fingerprint(const void *elements, size_t n, size_t size) {
    uint64_t sum = 0;
    for (const unsigned char *element = elements; n--; element += size) {
        uint64_t hash = 0;
        for (size_t k = 0; k < size; k++) hash = (hash ^ element[k]) * UINT64_C(0x100000001b3);
        sum += mix_bits(hash);
    }
    return sum;
}

int *random_ints(size_t n, size_t bound) {
    int *x = NEW(int, n);
    for (size_t i = 0; i < n; i++) x[i] = (int)random_below(bound);
    return x;
}

int *random_runs(size_t n, size_t mean_length) {
    int *x = NEW(int, n);
    for (size_t i = 0; i < n; i++) x[i] = i ? x[i - 1] + (random_below(mean_length) == 0) : 0;
    return x;
}

int *counting_ints(size_t n) {
    int *x = NEW(int, n);
    for (size_t i = 0; i < n; i++) x[i] = (int)i;
    return x;
}

int *shuffled_ints(size_t n) {
    int *x = NEW(int, n);
    for (size_t i = 0; i < n; i++) {
        size_t j = random_below(i + 1);
        x[i] = x[j];
        x[j] = (int)i;
    }
    return x;
}
