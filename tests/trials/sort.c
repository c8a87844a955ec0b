#include "trials/draw.h"

static uint64_t fingerprint_of(sequence x) {
    uint64_t sum = 0;
    for (size_t i = 0; i < x.n; i++) sum += fingerprint(element_of(x, i), 1, traits[x.type].size);
    return sum;
}

/* Takes the library's order, which must have the same elements, and those from `start` to `end` in their sorted places
 * but for ties. */
static void accept_order(sequence x, size_t start, size_t end) {
    uint64_t before = fingerprint_of(x);
    const number *wanted = values_of(sorted(x));
    fetch_elements(x, 0);
    EQUAL(fingerprint_of(x), before);
    for (size_t i = start; i < end; i++)
        if (comes_before(get(x, i), wanted[i]) || comes_before(wanted[i], get(x, i)))
            FAIL("element %zu is %Lg, which does not tie with %Lg", i, get(x, i).value, wanted[i].value);
}

void try_sort(size_t n) {
    sequence x = draw_in_place(form.type, n);
    RUN(sort_p(view_of(x), last_of(x), order_functor(), queue));
    accept_order(x, 0, n);
}

void try_stable_sort(size_t n) {
    sequence x = draw_in_place(form.type, n);
    RUN(stable_sort_p(view_of(x), last_of(x), order_functor(), queue));
    sorted(x);
}

void try_sort_by_key(size_t n) {
    sequence keys = draw_in_place(form.type, n), values = draw_in_place(form.other, n);
    RUN(sort_by_key_p(view_of(keys), last_of(keys), view_of(values), order_functor(), queue));
    const size_t *order = sorted_order(keys);
    permute(keys, order);
    permute(values, order);
}

void try_sort_on(size_t n) {
    sequence keys = draw_input(form.type, n), x = draw_in_place(form.other, n);
    RUN(sort_on_p(view_of(x), last_of(x), view_of(keys), order_functor(), queue));
    permute(x, sorted_order(keys));
}

void try_argsort(size_t n) {
    sequence x = draw_input(form.type, n), indices = draw_output(index_type(), n);
    RUN(argsort_p(view_of(x), last_of(x), view_of(indices), order_functor(), queue));
    const size_t *order = sorted_order(x);
    for (size_t i = 0; i < n; i++) put(indices, i, integer((int64_t)order[i]));
}

void try_nth_element(size_t n) {
    sequence x = draw_in_place(form.type, n);
    size_t k = draw_position(n);
    RUN(nth_element_p(view_of(x), last_of(x), k, order_functor(), queue));
    accept_order(x, k, k < n ? k + 1 : k);
    for (size_t i = 0; i < n && k < n; i++)
        CHECK(i < k ? !comes_before(get(x, k), get(x, i)) : !comes_before(get(x, i), get(x, k)));
}

void try_partial_sort(size_t n) {
    sequence x = draw_in_place(form.type, n);
    size_t k = draw_position(n);
    RUN(partial_sort_p(view_of(x), last_of(x), k, order_functor(), queue));
    accept_order(x, 0, k);
}

void try_top_k(size_t n) {
    size_t k = random_below(2) ? draw_position(n) : random_size(n / 64);
    sequence x = draw_input(form.type, n), values = flat_output(form.other, k), indices = flat_output(index_type(), k);
    RUN(top_k_p(view_of(x), last_of(x), k, view_of(values), view_of(indices), order_functor(), queue));
    const size_t *order = sorted_order(x);
    for (size_t i = 0; i < k; i++) put(values, i, get(x, order[i])), put(indices, i, integer((int64_t)order[i]));
}

void try_segmented_sort(size_t n) {
    sequence x = draw_in_place(form.type, n), offsets = draw_offsets(n);
    size_t segments = offsets.n - 1;
    RUN(segmented_sort_p(view_of(x), last_of(x), view_of(offsets), segments, order_functor(), queue));

    /* Deals the sorted elements out to their segments; those in none stay where they are. */
    const size_t *order = sorted_order(x);
    const number *old = values_of(x);
    size_t *segment_of = SCRATCH(size_t, n), *next = SCRATCH(size_t, segments);
    for (size_t i = 0; i < n; i++) segment_of[i] = segments;
    for (size_t s = 0; s < segments; s++) {
        next[s] = get_index(offsets, s);
        for (size_t i = next[s]; i < get_index(offsets, s + 1); i++) segment_of[i] = s;
    }
    for (size_t k = 0; k < n; k++)
        if (segment_of[order[k]] < segments) put(x, next[segment_of[order[k]]]++, old[order[k]]);
}
