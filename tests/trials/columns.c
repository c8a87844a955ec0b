/* Elements that have parts: zips of two columns, complex numbers and halves. Only built-in operators apply to them. */
#include "trials/draw.h"

#include <complex.h>

#define ZIP(a, b) par_zip(view_of(a), view_of(b))

void try_copy_zip(size_t n) {
    sequence a = draw_input(form.type, n), b = draw_input(form.other, n);
    sequence a_out = draw_output(form.other, n), b_out = draw_output(form.type, n);
    RUN(copy_p(ZIP(a, b), last_of(a), ZIP(a_out, b_out), queue));
    for (size_t i = 0; i < n; i++) put(a_out, i, get(a, i)), put(b_out, i, get(b, i));
}

static bool starts_run(sequence a, sequence b, size_t i) {
    return i == 0 || !are_equal(get(a, i - 1), get(a, i)) || !are_equal(get(b, i - 1), get(b, i));
}

void try_unique_copy_zip(size_t n) {
    form.user = false;
    sequence a = with_runs(blank_input(form.type, n)), b = with_runs(blank_input(form.other, n));
    size_t runs = 0, *count = NEW(size_t, 1);
    for (size_t i = 0; i < n; i++) runs += starts_run(a, b, i);
    sequence a_out = flat_output(a.type, runs), b_out = flat_output(b.type, runs);
    RUN(unique_copy_p(ZIP(a, b), last_of(a), ZIP(a_out, b_out), TWIN(count), queue));
    *count = 0;
    for (size_t i = 0; i < n; i++)
        if (starts_run(a, b, i)) put(a_out, *count, get(a, i)), put(b_out, (*count)++, get(b, i));
}

static fold sum_in(number_type t) {
    form.user = false;
    return (fold){par_plus, PLUS, t};
}

void try_scan_zip(size_t n) {
    fold f = sum_in(form.type), g = sum_in(form.other);
    sequence a = with_operands(blank_input(f.type, n), f), b = with_operands(blank_input(g.type, n), g);
    sequence a_out = draw_output(f.type, n), b_out = draw_output(g.type, n);
    number a_sum = integer(1), b_sum = a_sum;
    RUN(inclusive_scan_p(ZIP(a, b), last_of(a), ZIP(a_out, b_out), par_plus, 1, queue));
    for (size_t i = 0; i < n; i++) {
        put(a_out, i, a_sum = combine(f, a_sum, get(a, i)));
        put(b_out, i, b_sum = combine(g, b_sum, get(b, i)));
    }
}

/* Two stable sorts, by the second column and then by the first, give the lexicographic order. */
void try_sort_zip(size_t n) {
    form.user = false;
    sequence a = draw_in_place(form.type, n), b = draw_in_place(form.other, n);
    RUN(stable_sort_p(ZIP(a, b), last_of(a), order_functor(), queue));
    for (int pass = 0; pass < 2; pass++) {
        const size_t *order = sorted_order(pass ? a : b);
        permute(a, order);
        permute(b, order);
    }
}

void try_scatter_reduce_zip(size_t n) {
    fold f = sum_in(form.other);
    size_t slots = 1 + random_size(n + 100);
    sequence x = with_operands(blank_input(form.type, n), f), indices = blank_input(index_type(), n);
    sequence counts = flat_output(index_type(), slots), sums = flat_output(f.type, slots);
    for (size_t s = 0; s < slots; s++) put(counts, s, integer(0)), put(sums, s, draw_init(f));
    for (size_t i = 0; i < n; i++) put(indices, i, integer((int64_t)random_below(slots)));
    RUN(scatter_reduce_p(par_zip(1, view_of(x)), last_of(x), view_of(indices), ZIP(counts, sums), slots, par_plus,
                         queue));
    for (size_t i = 0; i < n; i++) {
        size_t s = get_index(indices, i);
        put(counts, s, operate(PLUS, get(counts, s), integer(1)));
        put(sums, s, combine(f, get(sums, s), get(x, i)));
    }
}

/* Whole numbers from 0 to 7, whose sums and products are exact. */
static sequence draw_small(size_t n) { return with_operands(blank_input(form.type, n), sum_in(F64)); }

void try_scan_complex(size_t n) {
    sequence x = draw_small(n);
    float complex *z = NEW(float complex, n);
    double complex *sums = NEW(double complex, n), sum = 0;
    for (size_t i = 0; i < n; i++) z[i] = (float)random_between(1, 9) + (float)random_between(1, 9) * I;
    RUN(inclusive_scan_p(par_map(par_multiplies, TWIN(z), view_of(x)), last_of(x), TWIN(sums), par_plus, queue));
    for (size_t i = 0; i < n; i++) sums[i] = sum += z[i] * (float)get(x, i).value;
}

#ifdef __FLT16_MAX__
/* The running sum is a float, of which each result is rounded. */
void try_scan_halves(size_t n) {
    __extension__ typedef _Float16 half;
    half *x = NEW(half, n), *sums = NEW(half, n);
    float sum = 0;
    for (size_t i = 0; i < n; i++) x[i] = (half)((float)random_between(-9, 9) / 4);
    RUN(inclusive_scan_p(TWIN(x), n, TWIN(sums), par_plus, queue));
    for (size_t i = 0; i < n; i++) sums[i] = (half)(sum += (float)x[i]);
}
#endif
