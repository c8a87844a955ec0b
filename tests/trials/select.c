#include "trials/draw.h"

typedef struct {
    bool *passes;
    size_t count;
} selection;

static selection where(sequence x, predicate p, bool wanted) {
    selection s = {SCRATCH(bool, x.n), 0};
    for (size_t i = 0; i < x.n; i++) s.count += s.passes[i] = holds(p, get(x, i)) == wanted;
    return s;
}

static selection run_starts(sequence x) {
    selection s = {SCRATCH(bool, x.n), 0};
    for (size_t i = 0; i < x.n; i++) s.count += s.passes[i] = i == 0 || !are_equal(get(x, i - 1), get(x, i));
    return s;
}

/* Gives the count. */
static size_t compact(sequence x, selection s, sequence out) {
    size_t count = 0;
    for (size_t i = 0; i < x.n; i++)
        if (s.passes[i]) put(out, count++, get(x, i));
    return count;
}

/* What lies past the count is unspecified, as in the STL. */
static size_t compact_in_place(sequence x, selection s) {
    size_t count = compact(x, s, x);
    fetch_elements(x, count);
    return count;
}

void try_copy_if(size_t n) {
    sequence x = draw_input(form.type, n);
    predicate p = draw_predicate(x);
    selection s = where(x, p, true);
    sequence out = flat_output(form.other, s.count);
    size_t *count = NEW(size_t, 1);
    RUN(copy_if_p(view_of(x), last_of(x), view_of(out), p.functor, TWIN(count), queue));
    *count = compact(x, s, out);
}

void try_remove(size_t n) {
    form.user = false;
    sequence x = draw_in_place(form.type, n);
    predicate p = {.comparison = EQUAL_TO, .bound = convert(draw_value_like(x), form.other)};
    par_view v = scalar(p.bound);
    size_t *count = NEW(size_t, 1);
    RUN(remove_p(view_of(x), last_of(x), v, TWIN(count), queue));
    *count = compact_in_place(x, where(x, p, false));
}

void try_remove_if(size_t n) {
    sequence x = draw_in_place(form.type, n);
    predicate p = draw_predicate(x);
    size_t *count = NEW(size_t, 1);
    RUN(remove_if_p(view_of(x), last_of(x), p.functor, TWIN(count), queue));
    *count = compact_in_place(x, where(x, p, false));
}

void try_unique(size_t n) {
    sequence x = with_runs(draw_output(form.type, n));
    size_t *count = NEW(size_t, 1);
    RUN(unique_p(view_of(x), last_of(x), equality_functor(), TWIN(count), queue));
    *count = compact_in_place(x, run_starts(x));
}

void try_unique_copy(size_t n) {
    sequence x = with_runs(blank_input(form.type, n));
    selection s = run_starts(x);
    sequence out = flat_output(form.other, s.count);
    size_t *count = NEW(size_t, 1);
    RUN(unique_copy_p(view_of(x), last_of(x), view_of(out), equality_functor(), TWIN(count), queue));
    *count = compact(x, s, out);
}

void try_unique_by_key(size_t n) {
    sequence keys = with_runs(draw_output(form.type, n)), values = draw_in_place(form.other, n);
    selection s = run_starts(keys);
    size_t *count = NEW(size_t, 1);
    RUN(unique_by_key_p(view_of(keys), last_of(keys), view_of(values), equality_functor(), TWIN(count), queue));
    compact_in_place(keys, s);
    *count = compact_in_place(values, s);
}

void try_partition(size_t n) {
    sequence x = draw_in_place(form.type, n);
    predicate p = draw_predicate(x);
    size_t *count = NEW(size_t, 1);
    RUN(partition_p(view_of(x), last_of(x), p.functor, TWIN(count), queue));
    selection s = where(x, p, true);
    const number *old = values_of(x);
    for (size_t i = 0, front = 0, back = s.count; i < n; i++) put(x, s.passes[i] ? front++ : back++, old[i]);
    *count = s.count;
}

void try_partition_copy(size_t n) {
    sequence x = draw_input(form.type, n);
    predicate p = draw_predicate(x);
    selection yes = where(x, p, true), no = where(x, p, false);
    sequence out_true = flat_output(form.type, yes.count), out_false = flat_output(form.other, no.count);
    size_t *count = NEW(size_t, 1);
    RUN(partition_copy_p(view_of(x), last_of(x), view_of(out_true), view_of(out_false), p.functor, TWIN(count), queue));
    compact(x, no, out_false);
    *count = compact(x, yes, out_true);
}
