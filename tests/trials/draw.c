#include "trials/draw.h"

static size_t layouts_used;
static grid main_grid;

size_t start_drawing(size_t n) {
    layouts_used = 0;
    main_grid = form.axes > 1 ? random_grid(form.axes, n) : GRID(n);
    return size_of(main_grid);
}

static layout next_layout(void) { return form.layouts[layouts_used++ % LENGTH(form.layouts)]; }

/* A second range of another length gets the nearest extents that divide it. */
static grid grid_of_length(size_t n) {
    if (n == size_of(main_grid)) return main_grid;
    grid g = main_grid;
    for (int axis = 0; axis + 1 < g.axes; axis++) {
        if (!g.extent[axis]) g.extent[axis] = 1;
        while (n % g.extent[axis]) g.extent[axis]--;
        n /= g.extent[axis];
    }
    return with_extent(g, g.axes - 1, n);
}

grid draw_grid(size_t n) { return form.axes > 1 ? main_grid : random_grid(1 + (int)(form.pick % 5 + 1) / 2, n); }

sequence grid_input(number_type t, grid g) { return new_grid(t, g, next_layout()); }

sequence grid_output(number_type t, grid g) {
    layout l = next_layout();
    return new_grid(t, g, l == COMPUTED ? DENSE : l);
}

sequence blank_input(number_type t, size_t n) { return grid_input(t, grid_of_length(n)); }
sequence draw_output(number_type t, size_t n) { return grid_output(t, grid_of_length(n)); }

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
    sequence offsets = new_sequence(index_type(), count, next_layout());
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

void find_order(const number *x, size_t n, size_t *order) {
    for (size_t i = 0; i < n; i++) order[i] = i;
    qsort_r(order, n, sizeof *order, by_value_then_index, (void *)x);
}

size_t *sorted_order(sequence x) {
    size_t *order = SCRATCH(size_t, x.n);
    find_order(values_of(x), x.n, order);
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

sequence with_terms(sequence x, fold f) {
    if (f.op != PLUS || !is_float(x.type) || random_below(4) == 0) return with_operands(x, f);
    for (size_t i = 0; i < x.n; i++) put(x, i, (number){F64, ldexp(random_between(-999999, 999999), -(int)(i % 30))});
    return x;
}

number reduction(fold f, number init, number *x, size_t n) {
    for (size_t i = 0; i < n; i++) x[i] = convert(x[i], f.type);
    if (f.op == PLUS && is_float(f.type) && n) return combine(f, init, pairwise_sum(x, n));
    for (size_t i = 0; i < n; i++) init = combine(f, init, x[i]);
    return init;
}

size_t first_smallest(const number *x, size_t n) {
    size_t best = 0;
    for (size_t i = 1; i < n; i++)
        if (comes_before(x[i], x[best])) best = i;
    return best;
}

/* NaNs come last in the built-in orders, and yet are not the largest. */
size_t first_largest(const number *x, size_t n) {
    size_t best = 0;
    for (size_t i = 1; i < n; i++) {
        number a = x[best], b = x[i];
        if (form.user ? comes_before(a, b) : precedes(builtin_order() == LESS ? GREATER : LESS, b.value, a.value))
            best = i;
    }
    return best;
}

sequence draw_scan_output(sequence x, fold f) {
    return x.type == f.type && x.layout != COMPUTED && form.pick % 7 < 2 ? x : grid_output(f.type, x.grid);
}
