#include "support/functors.h"

#include "support/arrays.h"
#include "support/random.h"

#include <stdlib.h>

#define SHARED(type, name, parameters, ...)                     \
    PAR_FUNCTION(type, shared_##name, parameters, __VA_ARGS__); \
    type(*const name) parameters = shared_##name

// clang-format off
SHARED(int, is_marked, (int x), { return x & 2; });
SHARED(bool, coarse_less, (int a, int b), { return a >> 2 < b >> 2; });
SHARED(bool, coarse_equal, (int a, int b), { return a >> 2 == b >> 2; });
SHARED(bool, record_less, (const record *a, const record *b), { return a->key < b->key; });
SHARED(bool, record_equal, (record a, record b), { return a.key == b.key; });

SHARED(uint32_t, compose, (uint32_t first, uint32_t then), {
    uint32_t scale = then >> 16 | 1;
    return scale * (first >> 16 | 1) << 16 | ((scale * first + then) & 0xffff);
});

SHARED(interval, join, (interval a, interval b), {
    interval both = {a.low, b.high, a.whole == 1 && b.whole == 1 && a.high + 1 == b.low};
    return both;
});

SHARED(int, visit, (int x, int *visits), {
    par_atomic_add(&visits[x], 1);
    return x & 2;
});

SHARED(int, weigh, (const int *at, ptrdiff_t row, int across, int down), {
    unsigned sum = 0;
    for (int dy = -down; dy <= down; dy++)
        for (int dx = -across; dx <= across; dx++) sum = sum * 31 + (unsigned)at[dy * row + dx];
    return (int)sum;
});
// clang-format on

interval *unit_intervals(size_t n) {
    interval *x = NEW(interval, n);
    for (size_t i = 0; i < n; i++) x[i] = (interval){(int)i, (int)i, 1};
    return x;
}

record *random_records(size_t n, size_t bound, int first_id) {
    record *x = NEW(record, n);
    for (size_t i = 0; i < n; i++) x[i] = (record){(int)random_below(bound), first_id + (int)i, (double)i / 3};
    return x;
}

static int by_key_then_id(const void *left, const void *right) {
    const record *a = left, *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (a->id > b->id) - (a->id < b->id);
}

void sort_records(record *x, size_t n) { qsort(x, n, sizeof *x, by_key_then_id); }
