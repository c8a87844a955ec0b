/* par_zip as an input, an output, a value, a result and a key. The plain loops work on records, or column by column. */
#include "support/harness.h"

// clang-format off
PAR_CODE(
    typedef struct { uint8_t shop; int quantity; double price; } sale;
    typedef struct { int whole, rest; } division;
);
PAR_FUNCTION(division, share, (sale s), { return (division){s.quantity / (s.shop + 1), (int)s.price % 3}; });
PAR_FUNCTION(void, restock, (sale *s), { s->quantity += s->shop; s->price /= 2; });
PAR_FUNCTION(bool, is_large, (sale s), { return s.quantity * s.price >= 6; });
PAR_FUNCTION(bool, is_cheaper, (const sale *a, const sale *b), { return a->price < b->price; });
// clang-format on

typedef struct {
    uint8_t *shop;
    int *quantity;
    double *price;
} table;

#define ZIP(t) par_zip(TWIN((t).shop), TWIN((t).quantity), TWIN((t).price))

static const size_t counts[] = {1, 37, 70001};
#define FOR_COUNTS(n) FOR_CASES(k_, LENGTH(counts)) for (size_t n = fit(counts[k_]), once_ = 1; once_; once_ = 0)

static table new_table(size_t n) { return (table){NEW(uint8_t, n), NEW(int, n), NEW(double, n)}; }
static sale row(table t, size_t i) { return (sale){t.shop[i], t.quantity[i], t.price[i]}; }
static void set_row(table t, size_t i, sale s) { t.shop[i] = s.shop, t.quantity[i] = s.quantity, t.price[i] = s.price; }

/* Each column has few values, so that rows often tie and sums are exact. */
static table random_table(size_t n) {
    table t = new_table(n);
    for (size_t i = 0; i < n; i++)
        set_row(t, i, (sale){(uint8_t)(random_below(3) * 100), random_between(-2, 2), random_between(-2, 9) / 2.0});
    return t;
}

static sale *rows_of(table t, size_t n) {
    sale *rows = SCRATCH(sale, n);
    for (size_t i = 0; i < n; i++) rows[i] = row(t, i);
    return rows;
}

/* ---- The built-in order, spelled out ---- */

/* `direction` is 1 or -1. NaNs come last either way. */
static int compare_numbers(double a, double b, int direction) {
    if (isnan(a) || isnan(b)) return !!isnan(a) - !!isnan(b);
    return direction * ((a > b) - (a < b));
}

static int compare_sales(sale a, sale b, int direction) {
    int order = compare_numbers(a.shop, b.shop, direction);
    if (!order) order = compare_numbers(a.quantity, b.quantity, direction);
    return order ? order : compare_numbers(a.price, b.price, direction);
}

typedef struct {
    sale sale;
    int position, direction;
} ranked;

static int compare_ranked(const void *left, const void *right) {
    const ranked *a = left, *b = right;
    int order = compare_sales(a->sale, b->sale, a->direction);
    return order ? order : a->position - b->position;
}

/* Sorts the mirrors stably, and returns where each row came from. */
static int *sort_table(table t, size_t n, int direction) {
    ranked *rows = SCRATCH(ranked, n);
    int *from = SCRATCH(int, n);
    for (size_t i = 0; i < n; i++) rows[i] = (ranked){row(t, i), (int)i, direction};
    qsort(rows, n, sizeof *rows, compare_ranked);
    for (size_t i = 0; i < n; i++) set_row(t, i, rows[i].sale), from[i] = rows[i].position;
    return from;
}

static table sorted_table(size_t n) {
    table t = random_table(n);
    sort_table(t, n, 1);
    return t;
}

/* ---- Element-wise ---- */

TEST(a_function_reads_and_fills_columns) {
    FOR_COUNTS(n) {
        table t = random_table(n);
        int *whole = NEW(int, n), *rest = NEW(int, n);
        RUN(transform_p(ZIP(t), n, par_zip(TWIN(whole), TWIN(rest)), share, queue));
        OK(for_each_p(ZIP(t), n, restock, queue));
        for (size_t i = 0; i < n; i++) {
            sale s = row(t, i);
            whole[i] = share(s).whole, rest[i] = share(s).rest;
            restock(&s);
            set_row(t, i, s);
        }
        VERIFY();
    }
}

TEST(copies_columns_to_records_and_back) {
    FOR_COUNTS(n) {
        table t = random_table(n), back = new_table(n);
        sale *records = NEW(sale, n);
        RUN(copy_p(ZIP(t), n, TWIN(records), queue));
        OK(copy_p(TWIN(records), n, ZIP(back), queue));
        FETCH(records, n); /* their padding may hold anything */
        for (size_t i = 0; i < n; i++) {
            CHECK(!compare_sales(records[i], row(t, i), 1));
            set_row(back, i, row(t, i));
        }
        VERIFY();
    }
}

/* The CPU goes by words where a struct has up to four of its widest member's size, and else member by member. */
// NOLINTBEGIN(bugprone-macro-parentheses): these are types
#define LAYOUT_TEST(name, A, B, C, D)                                                        \
    CPU_TEST(copies_records_of_##name) {                                                     \
        typedef struct {                                                                     \
            A a;                                                                             \
            B b;                                                                             \
            C c;                                                                             \
            D d;                                                                             \
        } record;                                                                            \
        const size_t n = 1003;                                                               \
        record *from = NEW(record, n), *to = NEW(record, n);                                 \
        A *a = NEW(A, n);                                                                    \
        B *b = NEW(B, n);                                                                    \
        C *c = NEW(C, n);                                                                    \
        D *d = NEW(D, n);                                                                    \
        random_bytes(from, n * sizeof *from);                                                \
        RUN(copy_p(TWIN(from), n, par_zip(TWIN(a), TWIN(b), TWIN(c), TWIN(d)), queue));      \
        OK(copy_p(par_zip(TWIN(a), TWIN(b), TWIN(c), TWIN(d)), n, TWIN(to), queue));         \
        FETCH(to, n);                                                                        \
        for (size_t i = 0; i < n; i++) {                                                     \
            a[i] = from[i].a, b[i] = from[i].b, c[i] = from[i].c, d[i] = from[i].d;          \
            CHECK(to[i].a == a[i] && to[i].b == b[i] && to[i].c == c[i] && to[i].d == d[i]); \
        }                                                                                    \
        VERIFY();                                                                            \
    }
// NOLINTEND(bugprone-macro-parentheses)

LAYOUT_TEST(two_short_words, int8_t, int8_t, int16_t, int32_t)
LAYOUT_TEST(three_short_words, int32_t, int8_t, int16_t, int32_t)
LAYOUT_TEST(four_short_words, int32_t, int32_t, int32_t, int16_t)
LAYOUT_TEST(three_long_words, int16_t, int32_t, int64_t, int8_t)
LAYOUT_TEST(four_long_words, int64_t, int64_t, int32_t, int64_t)
LAYOUT_TEST(no_words, int8_t, int16_t, int8_t, int8_t)

TEST(parts_may_be_views_values_and_zips) {
    int *x = ARRAY(int, 3, -4, 5), *squares = NEW(int, 3), *reversed = NEW(int, 3), *sevens = NEW(int, 3);
    int64_t *index = NEW(int64_t, 3);
    RUN(copy_p(par_zip(par_index, par_zip(par_map(par_square, TWIN(x)), TWIN(x)), 7), 3,
               par_zip(TWIN(index), par_zip(TWIN(squares), par_stride(TWIN(reversed) + 2, -1)), TWIN(sevens)), queue));
    for (int i = 0; i < 3; i++) index[i] = i, squares[i] = x[i] * x[i], reversed[2 - i] = x[i], sevens[i] = 7;
    VERIFY();
}

TEST(a_value_is_a_struct_a_zip_or_one_number) {
    table t = new_table(3);
    const sale s = {1, -2, 0.5};
    RUN(fill_p(ZIP(t), 3, s, queue));
    OK(fill_p(ZIP(t), 2, par_zip(4, 5, 6.5), queue));
    OK(fill_p(ZIP(t), 1, 9, queue));
    set_row(t, 0, (sale){9, 9, 9}), set_row(t, 1, (sale){4, 5, 6.5}), set_row(t, 2, s);
    VERIFY();
}

/* ---- Reductions, scans and selections ---- */

TEST(sums_and_scans_go_part_by_part) {
    FOR_COUNTS(n) {
        table t = random_table(n), total = new_table(1);
        RUN(reduce_p(ZIP(t), n, 1, par_plus, ZIP(total), queue));
        OK(inclusive_scan_p(ZIP(t), n, ZIP(t), par_plus, queue));
        sale sum = {0, 0, 0};
        for (size_t i = 0; i < n; i++) {
            sum = (sale){(uint8_t)(sum.shop + t.shop[i]), sum.quantity + t.quantity[i], sum.price + t.price[i]};
            set_row(t, i, sum);
        }
        set_row(total, 0, (sale){(uint8_t)(sum.shop + 1), sum.quantity + 1, sum.price + 1});
        VERIFY();
    }
}

TEST(extremes_are_lexicographic) {
    FOR_COUNTS(n) {
        table t = random_table(n), greatest = new_table(1);
        size_t *where = NEW(size_t, 1), least = 0, most = 0;
        RUN(min_element_p(ZIP(t), n, TWIN(where), queue));
        OK(reduce_p(ZIP(t), n, par_zip(0, -9, 0), par_max, ZIP(greatest), queue));
        for (size_t i = 0; i < n; i++) {
            if (compare_sales(row(t, i), row(t, least), 1) < 0) least = i;
            if (compare_sales(row(t, i), row(t, most), 1) > 0) most = i;
        }
        set_row(greatest, 0, row(t, most));
        EXPECT(where, least);
    }
}

TEST(filters_all_columns_at_once) {
    FOR_COUNTS(n) {
        table t = random_table(n), out = new_table(n);
        size_t count, kept = 0;
        RUN(copy_if_p(ZIP(t), n, ZIP(out), is_large, &count, queue));
        for (size_t i = 0; i < n; i++)
            if (is_large(row(t, i))) set_row(out, kept++, row(t, i));
        EQUAL(count, kept);
        VERIFY();
    }
}

BACKEND_TEST(partitions_stably) {
    FOR_COUNTS(n) {
        table t = random_table(n);
        const sale *rows = rows_of(t, n);
        size_t count, next = 0;
        RUN(partition_p(ZIP(t), n, is_large, &count, queue));
        for (size_t i = 0; i < n; i++)
            if (is_large(rows[i])) set_row(t, next++, rows[i]);
        EQUAL(count, next);
        for (size_t i = 0; i < n; i++)
            if (!is_large(rows[i])) set_row(t, next++, rows[i]);
        VERIFY();
    }
}

TEST(a_run_ends_where_any_part_changes) {
    FOR_COUNTS(n) {
        table t = sorted_table(n), keys = new_table(n);
        int *values = random_ints(n, 100), *sums = NEW(int, n);
        size_t groups, distinct, runs = 0;
        RUN(reduce_by_key_p(ZIP(t), n, TWIN(values), ZIP(keys), TWIN(sums), par_plus, &groups, queue));
        for (size_t i = 0; i < n; i++) {
            if (!i || compare_sales(row(t, i - 1), row(t, i), 1)) set_row(keys, runs, row(t, i)), sums[runs++] = 0;
            sums[runs - 1] += values[i];
        }
        EQUAL(groups, runs);
        VERIFY();

        OK(unique_p(ZIP(t), n, &distinct, queue));
        EQUAL(distinct, runs);
        FETCH(t.shop, n), FETCH(t.quantity, n), FETCH(t.price, n);
        for (size_t i = 0; i < runs; i++) set_row(t, i, row(keys, i));
        VERIFY();
    }
}

/* ---- Sorts and sorted ranges ---- */

BACKEND_TEST(sorts_integers_that_fit_one_word) {
    static const int edges[] = {INT_MIN, -65536, -1, 0, 1, 255, 256, INT_MAX};
    FOR_COUNTS(n) {
        table t = random_table(n);
        for (size_t i = 0; i < n; i++) t.quantity[i] = edges[random_below(LENGTH(edges))], t.price[i] = 0;
        RUN(sort_p(par_zip(TWIN(t.shop), TWIN(t.quantity)), n, queue));
        sort_table(t, n, 1);
        VERIFY();
    }
}

/* Zeros of both signs tie, but each keeps its sign. */
BACKEND_TEST(sorts_floats_that_fit_one_word) {
    int8_t *major = ARRAY(int8_t, 1, -1, 1, 1, -128, 1, 1, -1);
    float *minor = ARRAY(float, NAN, 2, 0.0f, -INFINITY, 5, -0.0f, 0.0f, -3);
    RUN(stable_sort_p(par_zip(TWIN(major), TWIN(minor)), 8, queue));
    memcpy(major, (int8_t[]){-128, -1, -1, 1, 1, 1, 1, 1}, 8);
    EXPECT(minor, 5, -3, 2, -INFINITY, 0.0f, -0.0f, 0.0f, NAN);
}

BACKEND_TEST(sorts_wide_keys_stably_both_ways) {
    static const double edges[] = {-INFINITY, -1e300, -1, -0.0, 0.0, DBL_MIN, 1, 1 + DBL_EPSILON, INFINITY, NAN, -NAN};
    FOR_COUNTS(n) {
        table t = random_table(n);
        int *ids = counting_ints(n);
        for (size_t i = 0; i < n; i++) t.price[i] = edges[random_below(LENGTH(edges))];
        RUN(sort_by_key_p(ZIP(t), n, TWIN(ids), par_greater, queue));
        memcpy(ids, sort_table(t, n, -1), n * sizeof *ids);
        VERIFY();
        OK(stable_sort_p(ZIP(t), n, queue));
        sort_table(t, n, 1);
        VERIFY();
    }
}

BACKEND_TEST(sorts_by_a_comparator) {
    table t = {ARRAY(uint8_t, 1, 2, 3, 4), ARRAY(int, 9, 8, 7, 6), ARRAY(double, 2, 1, 2, -1)};
    RUN(stable_sort_p(ZIP(t), 4, is_cheaper, queue));
    memcpy(t.shop, (uint8_t[]){4, 2, 1, 3}, 4);
    memcpy(t.quantity, (int[]){6, 8, 9, 7}, 4 * sizeof(int));
    EXPECT(t.price, -1, 1, 2, 2);
}

BACKEND_TEST(merges_and_searches_sorted_columns) {
    FOR_COUNTS(n) {
        size_t m = n / 300 + 2;
        table a = sorted_table(n), b = sorted_table(m), out = new_table(n + m);
        size_t *below = NEW(size_t, m);
        RUN(merge_p(ZIP(a), n, ZIP(b), m, ZIP(out), queue));
        OK(lower_bound_p(ZIP(a), n, ZIP(b), m, TWIN(below), queue));
        for (size_t i = 0, j = 0; i + j < n + m;) {
            bool first = j == m || (i < n && compare_sales(row(a, i), row(b, j), 1) <= 0);
            set_row(out, i + j, first ? row(a, i) : row(b, j));
            i += first, j += !first;
        }
        for (size_t i = 0, j = 0; j < m; below[j++] = i)
            while (i < n && compare_sales(row(a, i), row(b, j), 1) < 0) i++;
        VERIFY();
    }
}

/* ---- Mistakes ---- */

TEST(refuses_what_does_not_fit) {
    table t = random_table(4);
    int *x = random_ints(4, 9), *y = NEW(int, 4), *z = NEW(int, 4);
    interval *spans = unit_intervals(4);
    REFUSED(PAR_ERROR_ARGUMENT, "par_discard", transform_p(ZIP(t), 4, par_zip(TWIN(y), par_discard), share, queue));
    REFUSED(PAR_ERROR_ARGUMENT, "is read-only", transform_p(ZIP(t), 4, par_zip(TWIN(y), par_index), share, queue));
    REFUSED(PAR_ERROR_TYPE, "par_zip (size 16, alignment 8)", copy_p(ZIP(t), 4, TWIN(spans), queue));
    REFUSED(PAR_ERROR_TYPE, "par_zip", copy_p(ZIP(t), 4, par_zip(TWIN(y), TWIN(z)), queue));
    REFUSED(PAR_ERROR_TYPE, "par_zip", copy_p(ZIP(t), 4, TWIN(y), queue));
    REFUSED(PAR_ERROR_TYPE, "par_zip", copy_p(TWIN(x), 4, par_zip(TWIN(y), TWIN(z)), queue));
    REFUSED(PAR_ERROR_TYPE, "struct", sort_p(par_zip(TWIN(x), TWIN(spans)), 4, queue));
}
