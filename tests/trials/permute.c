#include "trials/draw.h"

void try_gather(size_t n) {
    size_t source_count = 1 + random_size(2 * n + 1);
    sequence indices = blank_input(index_type(), n), source = flat_input(form.type, source_count);
    sequence out = draw_output(form.other, n);
    for (size_t i = 0; i < n; i++) put(indices, i, integer((int64_t)random_below(source_count)));
    RUN(gather_p(view_of(indices), last_of(indices), view_of(source), source_count, view_of(out), queue));
    for (size_t i = 0; i < n; i++) put(out, i, get(source, get_index(indices, i)));
}

void try_scatter(size_t n) {
    size_t out_count = n + random_size(n + 1);
    sequence x = draw_input(form.type, n), indices = blank_input(index_type(), n);
    sequence out = with_values(flat_output(form.other, out_count));
    const int *places = shuffled_ints(out_count);
    for (size_t i = 0; i < n; i++) put(indices, i, integer(places[i]));
    RUN(scatter_p(view_of(x), last_of(x), view_of(indices), view_of(out), out_count, queue));
    for (size_t i = 0; i < n; i++) put(out, (size_t)places[i], get(x, i));
}

/* Whole numbers join in any order. */
PAR_FUNCTION(uint32_t, sum_and_product, (uint32_t a, uint32_t b), { return a + b + 2 * a * b; });

void try_scatter_reduce(size_t n) {
    fold f = draw_fold();
    size_t slots = 1 + random_size(n + 100), used = 1 + random_size(slots - 1);
    sequence x = with_operands(blank_input(form.type, n), f), indices = blank_input(index_type(), n);
    sequence out = flat_output(f.type, slots);
    /* The two zeros tie in a minimum or a maximum, and either may stay. */
    for (size_t i = 0; i < n; i++)
        if (convert(get(x, i), f.type).value == 0) put(x, i, integer(0));
    for (size_t s = 0; s < slots; s++) {
        number init = draw_init(f);
        put(out, s, init.value == 0 ? integer(0) : init);
    }
    for (size_t i = 0; i < n; i++) put(indices, i, integer((int64_t)(slots - 1 - random_below(used))));
    par_functor op = form.user ? case_functor(par_keep(sum_and_product)) : f.functor;
    RUN(scatter_reduce_p(view_of(x), last_of(x), view_of(indices), view_of(out), slots, op, queue));
    for (size_t i = 0; i < n; i++) {
        size_t s = get_index(indices, i);
        number a = get(out, s), b = convert(get(x, i), f.type);
        put(out, s, form.user ? integer(sum_and_product((uint32_t)a.value, (uint32_t)b.value)) : combine(f, a, b));
    }
}

void try_reverse(size_t n) {
    sequence x = draw_in_place(form.type, n);
    const number *old = values_of(x);
    RUN(reverse_p(view_of(x), last_of(x), queue));
    for (size_t i = 0; i < n; i++) put(x, i, old[n - 1 - i]);
}

void try_rotate(size_t n) {
    sequence x = draw_in_place(form.type, n);
    const number *old = values_of(x);
    size_t middle = draw_position(n);
    RUN(rotate_p(view_of(x), last_of(x), middle, queue));
    for (size_t i = 0; i < n; i++) put(x, i, old[(i + middle) % n]);
}

/* The order is the library's own choice, but it depends on n and the seed alone. */
void try_shuffle(size_t n) {
    uint64_t seed = random_bits();
    size_t *order = SCRATCH(size_t, n);
    for (size_t i = 0; i < n; i++) order[i] = i;
    uint64_t before = FINGERPRINT(order, n);
    OK(shuffle_p(order, n, seed, USING_SERIAL));
    EQUAL(FINGERPRINT(order, n), before);

    sequence x = draw_in_place(form.type, n);
    RUN(shuffle_p(view_of(x), last_of(x), seed, queue));
    permute(x, order);
}
