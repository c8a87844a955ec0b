#include "support/sequence.h"

#include "support/arrays.h"
#include "support/target.h"

#include <string.h>

sequence new_sequence(number_type t, size_t n, shape s) {
    sequence x = {.type = t, .shape = s, .n = n, .step = 1};
    size_t length = n, start = 0, size = traits[t].size;
    if (s == STRIDED || s == BACKWARD) {
        size_t gap = random_below(3) + (s == STRIDED ? 2 : 1);
        length = n * gap;
        x.step = s == STRIDED ? (ptrdiff_t)gap : -(ptrdiff_t)gap;
        if (s == BACKWARD && n) start = length - gap;
    } else if (s == WINDOW || s == FLIPPED_WINDOW) {
        x.width = 1 + random_below(random_below(2) ? 40 : 3000);
        size_t pitch = x.width + 1 + random_below(4), rows = (n + x.width - 1) / x.width;
        length = rows * pitch;
        x.pitch = s == WINDOW ? (ptrdiff_t)pitch : -(ptrdiff_t)pitch;
        if (s == FLIPPED_WINDOW && n) start = length - pitch;
    }
    x.storage = new_array(traits[t].name, size, size, length);
    x.storage_bytes = length * size;
    x.first = x.storage + start * size;
    /* The usual pattern is no valid bool. */
    if (t == BOOL) memset(x.storage, 1, length);
    return x;
}

sequence random_sequence(number_type t, size_t n, shape s) {
    sequence x = new_sequence(t, n, s);
    for (size_t i = 0; i < n; i++) put(x, i, random_number(t));
    return x;
}

void *element_of(sequence x, size_t i) {
    ptrdiff_t at = x.width ? (ptrdiff_t)(i / x.width) * x.pitch + (ptrdiff_t)(i % x.width) : (ptrdiff_t)i * x.step;
    return x.first + at * (ptrdiff_t)traits[x.type].size;
}

number *values_of(sequence x) {
    number *values = SCRATCH(number, x.n);
    for (size_t i = 0; i < x.n; i++) values[i] = get(x, i);
    return values;
}

par_view view_of(sequence x) {
    if (x.width) return traits[x.type].rect(twin_of(x.first), x.width, x.pitch);
    par_view plain = traits[x.type].stride(twin_of(x.first), x.step);
    return x.shape == COMPUTED ? case_view(par_keep(par_map(par_min, plain, plain))) : plain;
}

par_view scalar_of(sequence x) { return traits[x.type].scalar(twin_of(x.first)); }

void fetch_elements(sequence x, size_t start) {
    char *copy = SCRATCH(char, x.storage_bytes);
    copy_bytes(copy, twin_of(x.storage), x.storage_bytes);
    for (size_t i = start; i < x.n; i++) {
        char *element = element_of(x, i);
        memcpy(element, copy + (element - x.storage), traits[x.type].size);
    }
}
