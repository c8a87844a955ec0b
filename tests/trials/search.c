#include "trials/draw.h"

static size_t first_where(sequence x, size_t start, predicate p, bool wanted) {
    while (start < x.n && holds(p, get(x, start)) != wanted) start++;
    return start;
}

/* Makes p give `wanted` from `start` to `end`, if it does so anywhere. */
static void make_all(sequence x, size_t start, size_t end, predicate p, bool wanted) {
    size_t example = first_where(x, 0, p, wanted);
    for (size_t i = start; i < end && example < x.n; i++)
        if (holds(p, get(x, i)) != wanted) put(x, i, get(x, example));
}

typedef struct {
    sequence x;
    predicate p;
    size_t first;
} haystack;

/* The first element for which p gives `wanted` may be anywhere, or nowhere. */
static haystack draw_haystack(size_t n, bool wanted) {
    sequence x = draw_input(form.type, n);
    predicate p = draw_predicate(x);
    make_all(x, 0, draw_position(n), p, !wanted);
    return (haystack){x, p, first_where(x, 0, p, wanted)};
}

void try_find(size_t n) {
    form.user = false;
    sequence x = draw_input(form.type, n);
    predicate p = {.comparison = EQUAL_TO, .bound = convert(draw_value_like(x), form.other)};
    make_all(x, 0, draw_position(n), p, false);
    par_view v = scalar(p.bound);
    size_t *index = NEW(size_t, 1);
    RUN(find_p(view_of(x), last_of(x), v, TWIN(index), queue));
    *index = first_where(x, 0, p, true);
}

void try_find_if(size_t n) {
    haystack h = draw_haystack(n, true);
    size_t *index = NEW(size_t, 1);
    RUN(find_if_p(view_of(h.x), last_of(h.x), h.p.functor, TWIN(index), queue));
    *index = h.first;
}

void try_find_if_not(size_t n) {
    haystack h = draw_haystack(n, false);
    size_t *index = NEW(size_t, 1);
    RUN(find_if_not_p(view_of(h.x), last_of(h.x), h.p.functor, TWIN(index), queue));
    *index = h.first;
}

void try_all_of(size_t n) {
    haystack h = draw_haystack(n, false);
    bool *yes = NEW(bool, 1);
    RUN(all_of_p(view_of(h.x), last_of(h.x), h.p.functor, TWIN(yes), queue));
    *yes = h.first == n;
}

void try_any_of(size_t n) {
    haystack h = draw_haystack(n, true);
    bool *yes = NEW(bool, 1);
    RUN(any_of_p(view_of(h.x), last_of(h.x), h.p.functor, TWIN(yes), queue));
    *yes = h.first < n;
}

void try_none_of(size_t n) {
    haystack h = draw_haystack(n, true);
    bool *yes = NEW(bool, 1);
    RUN(none_of_p(view_of(h.x), last_of(h.x), h.p.functor, TWIN(yes), queue));
    *yes = h.first == n;
}

void try_is_partitioned(size_t n) {
    haystack h = draw_haystack(n, false);
    make_all(h.x, h.first, h.first + draw_position(n - h.first), h.p, false);
    bool *yes = NEW(bool, 1);
    RUN(is_partitioned_p(view_of(h.x), last_of(h.x), h.p.functor, TWIN(yes), queue));
    *yes = first_where(h.x, h.first, h.p, true) == n;
}

void try_adjacent_find(size_t n) {
    sequence x = draw_input(form.type, n);
    for (size_t i = draw_position(n); i--;) put(x, i, integer(i % 2 ? 0 : 9));
    size_t *index = NEW(size_t, 1);
    RUN(adjacent_find_p(view_of(x), last_of(x), equality_functor(), TWIN(index), queue));
    *index = n;
    for (size_t i = n; i > 1; i--)
        if (are_equal(get(x, i - 2), get(x, i - 1))) *index = i - 2;
}

/* Makes x and y agree up to some place, and gives the first at which they differ. */
static size_t make_alike(sequence x, sequence y) {
    for (size_t i = draw_position(x.n); i--;) {
        put(y, i, get(x, i));
        if (!are_equal(get(x, i), get(y, i))) put(x, i, integer(1)), put(y, i, integer(1));
    }
    size_t first = 0;
    while (first < x.n && are_equal(get(x, first), get(y, first))) first++;
    return first;
}

void try_mismatch(size_t n) {
    sequence x = draw_input(form.type, n), y = draw_input(form.other, n);
    size_t first = make_alike(x, y), *index = NEW(size_t, 1);
    RUN(mismatch_p(view_of(x), last_of(x), view_of(y), equality_functor(), TWIN(index), queue));
    *index = first;
}

void try_equal(size_t n) {
    sequence x = draw_input(form.type, n), y = draw_input(form.other, n);
    size_t first = make_alike(x, y);
    bool *yes = NEW(bool, 1);
    RUN(equal_p(view_of(x), last_of(x), view_of(y), equality_functor(), TWIN(yes), queue));
    *yes = first == n;
}

/* Sorts x, perhaps spoils one element, and gives the length that is still sorted. */
static size_t nearly_sort(sequence x) {
    size_t spoilt = draw_position(sorted(x).n), length = x.n ? 1 : 0;
    if (spoilt < x.n) put(x, spoilt, random_number(x.type));
    while (length < x.n && !comes_before(get(x, length), get(x, length - 1))) length++;
    return length;
}

void try_is_sorted(size_t n) {
    sequence x = draw_input(form.type, n);
    size_t length = nearly_sort(x);
    bool *yes = NEW(bool, 1);
    RUN(is_sorted_p(view_of(x), last_of(x), order_functor(), TWIN(yes), queue));
    *yes = length == n;
}

void try_is_sorted_until(size_t n) {
    sequence x = draw_input(form.type, n);
    size_t length = nearly_sort(x), *index = NEW(size_t, 1);
    RUN(is_sorted_until_p(view_of(x), last_of(x), order_functor(), TWIN(index), queue));
    *index = length;
}

typedef struct {
    sequence x, queries;
    size_t *lower, *upper;
} bounds;

/* The answers come from one walk over the range and the sorted queries, not from a binary search. */
static bounds draw_bounds(size_t n) {
    size_t count = random_size(2 * n + 2), lower = 0, upper = 0;
    bounds b = {
        .x = sorted(draw_input(form.type, n)), .lower = SCRATCH(size_t, count), .upper = SCRATCH(size_t, count)};
    b.queries = blank_input(form.type, count);
    for (size_t q = 0; q < count; q++) put(b.queries, q, draw_value_like(b.x));
    const size_t *order = sorted_order(b.queries);
    for (size_t k = 0; k < count; k++) {
        number query = get(b.queries, order[k]);
        while (lower < n && comes_before(get(b.x, lower), query)) lower++;
        while (upper < n && !comes_before(query, get(b.x, upper))) upper++;
        b.lower[order[k]] = lower;
        b.upper[order[k]] = upper;
    }
    return b;
}

void try_lower_bound(size_t n) {
    bounds b = draw_bounds(n);
    sequence out = draw_output(index_type(), b.queries.n);
    RUN(lower_bound_p(view_of(b.x), last_of(b.x), view_of(b.queries), last_of(b.queries), view_of(out), order_functor(),
                      queue));
    for (size_t q = 0; q < out.n; q++) put(out, q, integer((int64_t)b.lower[q]));
}

void try_upper_bound(size_t n) {
    bounds b = draw_bounds(n);
    sequence out = draw_output(index_type(), b.queries.n);
    RUN(upper_bound_p(view_of(b.x), last_of(b.x), view_of(b.queries), last_of(b.queries), view_of(out), order_functor(),
                      queue));
    for (size_t q = 0; q < out.n; q++) put(out, q, integer((int64_t)b.upper[q]));
}

void try_binary_search(size_t n) {
    bounds b = draw_bounds(n);
    sequence out = draw_output(form.pick % 3 ? BOOL : index_type(), b.queries.n);
    RUN(binary_search_p(view_of(b.x), last_of(b.x), view_of(b.queries), last_of(b.queries), view_of(out),
                        order_functor(), queue));
    for (size_t q = 0; q < out.n; q++) put(out, q, integer(b.lower[q] < b.upper[q]));
}
