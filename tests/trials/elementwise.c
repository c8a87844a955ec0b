#include "trials/draw.h"

/* Any operator below `end` that the form's types allow. */
static operator_id draw_operator(operator_id end) {
    operator_id op = (operator_id)(form.pick % end);
    return is_bitwise(op) && (is_float(form.type) || is_float(form.other)) ? MINUS : op;
}

static par_functor binary_functor(operator_id op) {
    return form.user ? case_functor(par_keep(compose)) : operator_functor(op);
}

static number apply(operator_id op, number a, number b) {
    return form.user ? combine((fold){.type = U32}, a, b) : operate(op, a, b);
}

/* The operator with its second operand bound, if it takes one. */
static par_functor unary_functor(operator_id op, number b) {
    if (form.user) return case_functor(par_keep(par_bind(compose, scalar(b))));
    return op >= NEGATE ? operator_functor(op) : case_functor(par_keep(par_bind(operator_functor(op), scalar(b))));
}

void try_fill(size_t n) {
    sequence x = draw_output(form.type, n);
    number value = random_number(form.other);
    par_view v = scalar(value);
    RUN(fill_p(view_of(x), last_of(x), v, queue));
    for (size_t i = 0; i < n; i++) put(x, i, value);
}

void try_transform(size_t n) {
    operator_id op = draw_operator(OPERATORS);
    sequence x = draw_input(form.type, n), y = draw_input(form.other, n), out = draw_output(form.other, n);
    if (op >= NEGATE && !form.user)
        RUN(transform_p(view_of(x), last_of(x), view_of(out), operator_functor(op), queue));
    else
        RUN(transform_p(view_of(x), last_of(x), view_of(y), view_of(out), binary_functor(op), queue));
    for (size_t i = 0; i < n; i++) put(out, i, apply(op, get(x, i), get(y, i)));
}

PAR_FUNCTION(void, scramble, (int *x, int mask), { *x = (*x >> 1) ^ mask; });

void try_for_each(size_t n) {
    operator_id op = draw_operator(OPERATORS);
    sequence x = draw_in_place(form.user ? I32 : form.type, n);
    number b = random_number(form.other);
    par_functor fn = form.user ? case_functor(par_keep(par_bind(scramble, scalar(b)))) : unary_functor(op, b);
    RUN(for_each_p(view_of(x), last_of(x), fn, queue));
    for (size_t i = 0; i < n; i++)
        if (form.user)
            scramble(element_of(x, i), (int)convert(b, I32).value);
        else
            put(x, i, operate(op, get(x, i), b));
}

void try_generate(size_t n) {
    operator_id op = draw_operator(OPERATORS);
    sequence x = draw_output(form.type, n);
    number b = random_number(form.other);
    par_functor fn = unary_functor(op, b);
    RUN(generate_p(view_of(x), last_of(x), fn, queue));
    for (size_t i = 0; i < n; i++) put(x, i, apply(op, integer((int64_t)i), b));
}

void try_iota(size_t n) {
    sequence x = draw_output(form.type, n);
    number start = convert(integer(random_between(0, 100)), form.type);
    par_view v = scalar(start);
    RUN(iota_p(view_of(x), last_of(x), v, queue));
    for (size_t i = 0; i < n; i++) put(x, i, operate(PLUS, start, integer((int64_t)i)));
}

void try_copy(size_t n) {
    sequence x = draw_input(form.type, n), out = draw_output(form.other, n);
    RUN(copy_p(view_of(x), last_of(x), view_of(out), queue));
    for (size_t i = 0; i < n; i++) put(out, i, get(x, i));
}

void try_swap_ranges(size_t n) {
    sequence x = draw_in_place(form.type, n), y = draw_in_place(form.other, n);
    RUN(swap_ranges_p(view_of(x), last_of(x), view_of(y), queue));
    for (size_t i = 0; i < n; i++) {
        number old = get(x, i);
        put(x, i, get(y, i));
        put(y, i, old);
    }
}

void try_replace(size_t n) {
    sequence x = draw_in_place(form.type, n);
    number old = convert(draw_value_like(x), form.other), fresh = random_number(form.other);
    par_view old_view = scalar(old), fresh_view = scalar(fresh);
    RUN(replace_p(view_of(x), last_of(x), old_view, fresh_view, queue));
    for (size_t i = 0; i < n; i++)
        if (compare(EQUAL_TO, get(x, i), old)) put(x, i, fresh);
}

void try_replace_if(size_t n) {
    sequence x = draw_in_place(form.type, n);
    predicate p = draw_predicate(x);
    number fresh = random_number(form.other);
    par_view v = scalar(fresh);
    RUN(replace_if_p(view_of(x), last_of(x), p.functor, v, queue));
    for (size_t i = 0; i < n; i++)
        if (holds(p, get(x, i))) put(x, i, fresh);
}

void try_adjacent_difference(size_t n) {
    operator_id op = draw_operator(NEGATE);
    sequence x = draw_input(form.type, n), out = draw_output(form.other, n);
    RUN(adjacent_difference_p(view_of(x), last_of(x), view_of(out), binary_functor(op), queue));
    for (size_t i = 0; i < n; i++) put(out, i, i ? apply(op, get(x, i), get(x, i - 1)) : get(x, 0));
}
