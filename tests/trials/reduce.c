#include "trials/draw.h"

/* A pointer's type cannot be chosen at run time. */
#define RESULT_CASE(id, T, call) \
    case id: {                   \
        T *result = twin;        \
        return call;             \
    }
#define WITH_RESULT(type, call)             \
    switch (type) {                         \
        RESULT_CASE(BOOL, bool, call)       \
        RESULT_CASE(I8, int8_t, call)       \
        RESULT_CASE(U8, uint8_t, call)      \
        RESULT_CASE(I16, int16_t, call)     \
        RESULT_CASE(U16, uint16_t, call)    \
        RESULT_CASE(I32, int32_t, call)     \
        RESULT_CASE(U32, uint32_t, call)    \
        RESULT_CASE(I64, int64_t, call)     \
        RESULT_CASE(U64, uint64_t, call)    \
        RESULT_CASE(F32, float, call)       \
        RESULT_CASE(F64, double, call)      \
    default: FAIL("there is no such type"); \
    }

static par_status reduce_into(void *twin, fold f, par_view x, par_shape last, par_view init) {
    WITH_RESULT(f.type, reduce_p(x, last, init, f.functor, result, queue))
}

static par_status reduce_absolutes_into(void *twin, fold f, par_view x, par_shape last, par_view init) {
    WITH_RESULT(f.type, transform_reduce_p(x, last, init, f.functor, par_abs, result, queue))
}

static par_status multiply_into(void *twin, fold f, par_view x, par_shape last, par_view y, par_view init) {
    WITH_RESULT(f.type, inner_product_p(x, last, y, init, result, queue))
}

void try_reduce(size_t n) {
    fold f = draw_fold();
    sequence x = with_terms(blank_input(form.type, n), f), result = new_sequence(f.type, 1, DENSE);
    number init = draw_init(f);
    par_view v = scalar(init);
    RUN(reduce_into(twin_of(result.first), f, view_of(x), last_of(x), v));
    put(result, 0, reduction(f, init, values_of(x), n));
}

void try_transform_reduce(size_t n) {
    fold f = draw_fold();
    sequence x = with_terms(blank_input(form.type, n), f), result = new_sequence(f.type, 1, DENSE);
    number init = draw_init(f), *terms = values_of(x);
    par_view v = scalar(init);
    RUN(reduce_absolutes_into(twin_of(result.first), f, view_of(x), last_of(x), v));
    for (size_t i = 0; i < n; i++) terms[i] = operate(ABS, terms[i], terms[i]);
    put(result, 0, reduction(f, init, terms, n));
}

void try_inner_product(size_t n) {
    form.user = false;
    fold sum = {par_plus, PLUS, form.other};
    number_type second = form.pick % 3 ? form.type : form.other;
    sequence x = with_terms(blank_input(form.type, n), sum), y = with_terms(blank_input(second, n), sum);
    sequence result = new_sequence(sum.type, 1, DENSE);
    number init = draw_init(sum), *terms = values_of(x);
    par_view v = scalar(init);
    RUN(multiply_into(twin_of(result.first), sum, view_of(x), last_of(x), view_of(y), v));
    /* The types are listed by rank, so the later one is the common one. */
    number_type common = form.type > sum.type ? form.type : sum.type;
    if (common < I32) common = I32;
    for (size_t i = 0; i < n; i++)
        terms[i] = operate(MULTIPLIES, convert(terms[i], common), convert(get(y, i), common));
    put(result, 0, reduction(sum, init, terms, n));
}

void try_count(size_t n) {
    sequence x = draw_input(form.type, n);
    number value = convert(draw_value_like(x), form.other);
    par_view v = scalar(value);
    size_t *count = NEW(size_t, 1);
    RUN(count_p(view_of(x), last_of(x), v, TWIN(count), queue));
    *count = 0;
    for (size_t i = 0; i < n; i++) *count += compare(EQUAL_TO, get(x, i), value);
}

void try_count_if(size_t n) {
    sequence x = draw_input(form.type, n);
    predicate p = draw_predicate(x);
    size_t *count = NEW(size_t, 1);
    RUN(count_if_p(view_of(x), last_of(x), p.functor, TWIN(count), queue));
    *count = 0;
    for (size_t i = 0; i < n; i++) *count += holds(p, get(x, i));
}

void try_min_element(size_t n) {
    sequence x = draw_input(form.type, n);
    size_t *index = NEW(size_t, 1);
    RUN(min_element_p(view_of(x), last_of(x), order_functor(), TWIN(index), queue));
    *index = first_smallest(values_of(x), n);
}

void try_max_element(size_t n) {
    sequence x = draw_input(form.type, n);
    size_t *index = NEW(size_t, 1);
    RUN(max_element_p(view_of(x), last_of(x), order_functor(), TWIN(index), queue));
    *index = first_largest(values_of(x), n);
}

void try_minmax_element(size_t n) {
    sequence x = draw_input(form.type, n);
    size_t *indices = NEW(size_t, 2);
    RUN(minmax_element_p(view_of(x), last_of(x), order_functor(), TWIN(indices), TWIN(indices) + 1, queue));
    indices[0] = first_smallest(values_of(x), n);
    indices[1] = first_largest(values_of(x), n);
}

/* For floats the span is a power of two and the values are quarters, so that every formula gives the same bin. */
void try_histogram(size_t n) {
    bool floats = is_float(form.type);
    int low = random_between(-150, 100), span = floats ? 1 << random_below(9) : random_between(1, 400);
    size_t bins = 1 + random_size(random_below(4) ? 300 : 20000);
    sequence x = draw_input(form.type, n), counts = flat_output(index_type(), bins);
    for (size_t i = 0; i < n; i++)
        if (fabsl(get(x, i).value) < 1000 || random_below(8))
            put(x, i, (number){F64, low + random_between(-8, 4 * span + 8) / 4.0});
    RUN(histogram_p(view_of(x), last_of(x), low, low + span, view_of(counts), bins, queue));
    for (size_t bin = 0; bin < bins; bin++) put(counts, bin, integer(0));
    for (size_t i = 0; i < n; i++) {
        long double past = get(x, i).value - low;
        if (!(past >= 0 && past < span)) continue;
        size_t bin = (size_t)(past * 4) * bins / (4 * (size_t)span);
        put(counts, bin, operate(PLUS, get(counts, bin), integer(1)));
    }
}
