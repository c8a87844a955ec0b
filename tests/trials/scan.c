/* Scans and reductions over a whole range, over runs of keys, and over segments. */
#include "trials/draw.h"

static bool starts_run(const sequence *keys, size_t i) {
    return i == 0 || (keys && !are_equal(get(*keys, i - 1), get(*keys, i)));
}

static void scan_inclusively(const sequence *keys, sequence x, sequence out, fold f) {
    for (size_t i = 0; i < x.n; i++)
        put(out, i, starts_run(keys, i) ? get(x, i) : combine(f, get(out, i - 1), get(x, i)));
}

static void scan_exclusively(const sequence *keys, sequence x, sequence out, number init, fold f) {
    const number *old = values_of(x);
    for (size_t i = 0; i < x.n; i++) put(out, i, starts_run(keys, i) ? init : combine(f, get(out, i - 1), old[i - 1]));
}

void try_inclusive_scan(size_t n) {
    fold f = draw_fold();
    sequence x = with_operands(blank_input(form.type, n), f), out = draw_scan_output(x, f);
    RUN(inclusive_scan_p(view_of(x), last_of(x), view_of(out), f.functor, queue));
    scan_inclusively(NULL, x, out, f);
}

void try_inclusive_scan_from(size_t n) {
    fold f = draw_fold();
    sequence x = with_operands(blank_input(form.type, n), f), out = draw_scan_output(x, f);
    number total = draw_init(f);
    par_view v = scalar(total);
    RUN(inclusive_scan_p(view_of(x), last_of(x), view_of(out), f.functor, v, queue));
    for (size_t i = 0; i < n; i++) put(out, i, total = combine(f, total, get(x, i)));
}

void try_exclusive_scan(size_t n) {
    fold f = draw_fold();
    sequence x = with_operands(blank_input(form.type, n), f), out = draw_scan_output(x, f);
    number init = draw_init(f);
    par_view v = scalar(init);
    RUN(exclusive_scan_p(view_of(x), last_of(x), view_of(out), v, f.functor, queue));
    scan_exclusively(NULL, x, out, init, f);
}

void try_inclusive_scan_by_key(size_t n) {
    fold f = draw_fold();
    sequence keys = with_runs(blank_input(form.type, n));
    sequence x = with_operands(blank_input(form.other, n), f), out = draw_scan_output(x, f);
    RUN(inclusive_scan_by_key_p(view_of(keys), last_of(keys), view_of(x), view_of(out), equality_functor(), f.functor,
                                queue));
    scan_inclusively(&keys, x, out, f);
}

void try_exclusive_scan_by_key(size_t n) {
    fold f = draw_fold();
    sequence keys = with_runs(blank_input(form.type, n));
    sequence x = with_operands(blank_input(form.other, n), f), out = draw_scan_output(x, f);
    number init = draw_init(f);
    par_view v = scalar(init);
    RUN(exclusive_scan_by_key_p(view_of(keys), last_of(keys), view_of(x), view_of(out), v, equality_functor(),
                                f.functor, queue));
    scan_exclusively(&keys, x, out, init, f);
}

void try_reduce_by_key(size_t n) {
    fold f = draw_fold();
    sequence keys = with_runs(blank_input(form.type, n)), x = with_operands(blank_input(form.type, n), f);
    size_t runs = 0, *count = NEW(size_t, 1);
    for (size_t i = 0; i < n; i++) runs += starts_run(&keys, i);
    sequence keys_out = flat_output(form.type, runs), out = flat_output(f.type, runs);
    RUN(reduce_by_key_p(view_of(keys), last_of(keys), view_of(x), view_of(keys_out), view_of(out), equality_functor(),
                        f.functor, TWIN(count), queue));
    *count = 0;
    for (size_t i = 0; i < n; i++) {
        bool starts = starts_run(&keys, i);
        if (starts) put(keys_out, (*count)++, get(keys, i));
        put(out, *count - 1, starts ? get(x, i) : combine(f, get(out, *count - 1), get(x, i)));
    }
}

/* `terms` are the elements of the range. */
static void reduce_segments(par_view range, sequence shaped_like, const number *terms, fold f) {
    sequence offsets = draw_offsets(shaped_like.n), out = flat_output(f.type, offsets.n - 1);
    number init = draw_init(f);
    par_view v = scalar(init);
    RUN(segmented_reduce_p(range, last_of(shaped_like), view_of(offsets), out.n, view_of(out), v, f.functor, queue));
    for (size_t s = 0; s < out.n; s++) {
        number total = init;
        for (size_t i = get_index(offsets, s); i < get_index(offsets, s + 1); i++) total = combine(f, total, terms[i]);
        put(out, s, total);
    }
}

void try_segmented_reduce(size_t n) {
    fold f = draw_fold();
    sequence x = with_operands(blank_input(form.type, n), f);
    reduce_segments(view_of(x), x, values_of(x), f);
}

/* No element is gathered twice, which could make a product round. */
void try_segmented_reduce_gather(size_t n) {
    fold f = draw_fold();
    sequence indices = blank_input(index_type(), n);
    sequence source = with_operands(grid_input(form.type, GRID(n + 1 + random_size(n))), f);
    const int *places = shuffled_ints(source.n);
    number *terms = SCRATCH(number, n);
    for (size_t i = 0; i < n; i++) put(indices, i, integer(places[i])), terms[i] = get(source, (size_t)places[i]);
    reduce_segments(case_view(par_keep(par_gather(view_of(source), source.n, view_of(indices)))), indices, terms, f);
}
