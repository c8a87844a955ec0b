/* Merges and set operations. */
#include "trials/draw.h"

typedef struct {
    sequence a, b;
} sides;

/* They share many values, and n elements between them. */
static sides draw_sides(size_t n) {
    size_t split = draw_position(n);
    sequence a = sorted(draw_input(form.type, split)), b = blank_input(form.type, n - split);
    for (size_t i = 0; i < b.n; i++) put(b, i, draw_value_like(a));
    return (sides){a, sorted(b)};
}

/* Puts `from` into `out`, in the order that merges `keys`. */
static void merge(sides keys, sides from, sequence out) {
    for (size_t i = 0, j = 0; i + j < out.n;) {
        bool second = i == keys.a.n || (j < keys.b.n && comes_before(get(keys.b, j), get(keys.a, i)));
        put(out, i + j, second ? get(from.b, j) : get(from.a, i));
        j += second, i += !second;
    }
}

void try_merge(size_t n) {
    sides s = draw_sides(n);
    sequence out = flat_output(form.other, n);
    RUN(merge_p(view_of(s.a), last_of(s.a), view_of(s.b), last_of(s.b), view_of(out), order_functor(), queue));
    merge(s, s, out);
}

void try_merge_by_key(size_t n) {
    sides keys = draw_sides(n), values;
    values.a = draw_input(form.other, keys.a.n);
    values.b = draw_input(form.other, keys.b.n);
    sequence keys_out = flat_output(form.type, n), values_out = flat_output(form.other, n);
    RUN(merge_by_key_p(view_of(keys.a), last_of(keys.a), view_of(keys.b), last_of(keys.b), view_of(values.a),
                       view_of(values.b), view_of(keys_out), view_of(values_out), order_functor(), queue));
    merge(keys, keys, keys_out);
    merge(keys, values, values_out);
}

enum { ONLY_FIRST = 1, ONLY_SECOND = 2, PAIRED = 4 };

/* Gives the count; `out` may be NULL. */
static size_t keep(sides s, int kinds, const sequence *out) {
    size_t count = 0;
    for (size_t i = 0, j = 0; i < s.a.n || j < s.b.n;) {
        int kind = PAIRED;
        if (j == s.b.n || (i < s.a.n && comes_before(get(s.a, i), get(s.b, j))))
            kind = ONLY_FIRST;
        else if (i == s.a.n || comes_before(get(s.b, j), get(s.a, i)))
            kind = ONLY_SECOND;
        if (out && kinds & kind) put(*out, count, kind == ONLY_SECOND ? get(s.b, j) : get(s.a, i));
        count += (kinds & kind) != 0;
        i += kind != ONLY_SECOND, j += kind != ONLY_FIRST;
    }
    return count;
}

/* A set operation refuses a comparator whose parameters cannot hold the keys. */
#define SET_TRIAL(name, kinds)                                                                              \
    void try_##name(size_t n) {                                                                             \
        if (form.user && form.type > I32) form.type = I32;                                                  \
        sides s = draw_sides(n);                                                                            \
        sequence out = flat_output(form.other, keep(s, kinds, NULL));                                       \
        size_t *count = NEW(size_t, 1);                                                                     \
        RUN(name##_p(view_of(s.a), last_of(s.a), view_of(s.b), last_of(s.b), view_of(out), order_functor(), \
                     TWIN(count), queue));                                                                  \
        *count = keep(s, kinds, &out);                                                                      \
    }

SET_TRIAL(set_union, ONLY_FIRST | ONLY_SECOND | PAIRED)
SET_TRIAL(set_intersection, PAIRED)
SET_TRIAL(set_difference, ONLY_FIRST)
SET_TRIAL(set_symmetric_difference, ONLY_FIRST | ONLY_SECOND)

void try_includes(size_t n) {
    sides s = {.a = sorted(draw_input(form.type, n))};
    s.b = blank_input(form.type, draw_position(n));
    for (size_t j = 0; j < s.b.n; j++) put(s.b, j, get(s.a, j * n / s.b.n));
    if (s.b.n && random_below(2)) put(s.b, random_below(s.b.n), draw_value_like(s.a));
    sorted(s.b);
    bool *yes = NEW(bool, 1);
    RUN(includes_p(view_of(s.a), last_of(s.a), view_of(s.b), last_of(s.b), order_functor(), TWIN(yes), queue));
    *yes = keep(s, ONLY_SECOND, NULL) == 0;
}
