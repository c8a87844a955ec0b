#include "trials/draw.h"

static size_t shapes_used;

void rewind_shapes(void) { shapes_used = 0; }

static shape next_shape(void) { return form.shapes[shapes_used++ % LENGTH(form.shapes)]; }

sequence blank_input(number_type t, size_t n) { return new_sequence(t, n, next_shape()); }

sequence draw_output(number_type t, size_t n) {
    shape s = next_shape();
    return new_sequence(t, n, s == COMPUTED ? DENSE : s);
}

sequence with_values(sequence x) {
    number pool[40];
    size_t kind = random_below(4), distinct = 1 + random_below(kind ? LENGTH(pool) : 3);
    for (size_t k = 0; k < distinct; k++) pool[k] = random_number(x.type);
    for (size_t i = 0; i < x.n; i++) put(x, i, kind < 2 ? pool[random_below(distinct)] : random_number(x.type));
    return x;
}

sequence with_runs(sequence x) {
    const size_t lengths[] = {1, 2, 9, 300, 5000};
    size_t length = lengths[random_below(LENGTH(lengths))];
    number value = random_number(x.type);
    for (size_t i = 0; i < x.n; i++) {
        if (random_below(length) == 0) value = random_number(x.type);
        put(x, i, value);
    }
    return x;
}

size_t draw_position(size_t n) {
    const size_t positions[] = {0, n ? 1 : 0, n ? n - 1 : 0, n, n};
    return random_below(2) ? positions[random_below(LENGTH(positions))] : random_below(n + 1);
}

number_type index_type(void) { return form.other >= I32 && form.other <= U64 ? form.other : I32; }

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

sequence draw_offsets(size_t n) {
    size_t count = 1 + random_size(2 * n + 2), crowded = random_below(2) ? n : n / 8;
    int *cuts = SCRATCH(int, count);
    for (size_t k = 0; k < count; k++) cuts[k] = (int)random_below(crowded + 1);
    if (random_below(4)) cuts[0] = 0;
    if (random_below(4)) cuts[count - 1] = (int)n;
    qsort(cuts, count, sizeof *cuts, ascending);
    sequence offsets = blank_input(index_type(), count);
    for (size_t k = 0; k < count; k++) put(offsets, k, integer(cuts[k]));
    return offsets;
}

number draw_value_like(sequence x) {
    return x.n && random_below(8) ? get(x, random_below(x.n)) : random_number(x.type);
}

par_view scalar(number value) {
    sequence s = new_sequence(value.type, 1, DENSE);
    put(s, 0, value);
    return form.twin_scalars ? scalar_of(s) : traits[s.type].scalar(s.first);
}

/* What a user's function of an int receives. */
static int as_int(number x) { return (int)convert(x, I32).value; }

predicate draw_predicate(sequence x) {
    if (form.user) return (predicate){.functor = case_functor(par_keep(is_marked))};
    predicate p = {.comparison = (operator_id)(LESS + form.pick % (NEGATE - LESS)), .bound = draw_value_like(x)};
    p.functor = case_functor(par_keep(par_bind(operator_functor(p.comparison), scalar(p.bound))));
    return p;
}

bool holds(predicate p, number x) { return form.user ? is_marked(as_int(x)) != 0 : compare(p.comparison, x, p.bound); }

operator_id builtin_order(void) { return form.pick % 2 ? GREATER : LESS; }

par_functor order_functor(void) {
    return form.user ? case_functor(par_keep(coarse_less)) : operator_functor(builtin_order());
}

bool comes_before(number a, number b) {
    return form.user ? coarse_less(as_int(a), as_int(b)) : precedes(builtin_order(), a.value, b.value);
}

static int by_value_then_index(const void *left, const void *right, void *context) {
    size_t i = *(const size_t *)left, j = *(const size_t *)right;
    const number *x = context;
    return comes_before(x[i], x[j]) ? -1 : comes_before(x[j], x[i]) ? 1 : (i > j) - (i < j);
}

size_t *sorted_order(sequence x) {
    size_t *order = SCRATCH(size_t, x.n);
    for (size_t i = 0; i < x.n; i++) order[i] = i;
    qsort_r(order, x.n, sizeof *order, by_value_then_index, values_of(x));
    return order;
}

void permute(sequence x, const size_t *order) {
    const number *old = values_of(x);
    for (size_t i = 0; i < x.n; i++) put(x, i, old[order[i]]);
}

sequence sorted(sequence x) {
    permute(x, sorted_order(x));
    return x;
}

par_functor equality_functor(void) { return form.user ? case_functor(par_keep(coarse_equal)) : par_equal_to; }

bool are_equal(number a, number b) { return form.user ? coarse_equal(as_int(a), as_int(b)) : compare(EQUAL_TO, a, b); }

fold draw_fold(void) {
    if (form.user) return (fold){.functor = case_functor(par_keep(compose)), .op = OPERATORS, .type = U32};
    const operator_id ops[] = {PLUS, MIN, MAX, MULTIPLIES, PLUS, BIT_AND, BIT_OR, BIT_XOR};
    operator_id op = ops[form.pick % (is_float(form.other) ? 5 : LENGTH(ops))];
    return (fold){operator_functor(op), op, form.other};
}

static bool rounds(fold f) { return is_float(f.type) && (f.op == PLUS || f.op == MULTIPLIES); }

sequence with_operands(sequence x, fold f) {
    if (f.op != MULTIPLIES && !rounds(f)) return with_values(x);
    for (size_t i = 0; i < x.n; i++) put(x, i, integer(f.op == PLUS ? random_between(0, 7) : 1));
    for (int k = 0; k < 10 && x.n; k++) put(x, random_below(x.n), integer(3));
    return x;
}

number draw_init(fold f) { return rounds(f) ? convert(integer(random_between(1, 9)), f.type) : random_number(f.type); }

number combine(fold f, number a, number b) {
    a = convert(a, f.type), b = convert(b, f.type);
    if (form.user) return (number){U32, compose((uint32_t)a.value, (uint32_t)b.value)};
    return convert(operate(f.op, a, b), f.type);
}
