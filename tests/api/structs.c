/* Elements of awkward sizes, up to the largest, in the algorithms that move or accumulate them. */
#include "support/harness.h"

/* An element's first byte is its key. */
typedef struct {
    size_t size;
    par_view (*each)(void *p), (*key)(void *p);
    par_functor (*marked)(void), (*less)(void);
} blob_kind;

// clang-format off
#define BLOB(size)                                                                                                     \
    PAR_CODE(typedef struct { uint8_t key, rest[size - 1]; } blob##size;);                                             \
    PAR_FUNCTION(bool, marked##size, (const blob##size *b), { return b->key & 2; });                                   \
    PAR_FUNCTION(bool, less##size, (const blob##size *a, const blob##size *b), { return a->key < b->key; });           \
    static par_view each##size(void *p) { return par_each((blob##size *)p); }                                          \
    static par_view key##size(void *p) { return par_field((blob##size *)p, key); }                                     \
    static par_functor keep_marked##size(void) { return case_functor(par_keep(marked##size)); }                        \
    static par_functor keep_less##size(void) { return case_functor(par_keep(less##size)); }
BLOB(3)
BLOB(36)
BLOB(384)
BLOB(4096)

#define BLOB_SUM(size)                                                                                                 \
    PAR_CODE(typedef struct { uint8_t bytes[size]; } sum##size;);                                                      \
    PAR_FUNCTION(sum##size, add##size, (sum##size a, sum##size b), {                                                   \
        for (int k = 0; k < size; k++) a.bytes[k] = (uint8_t)(a.bytes[k] + b.bytes[k]);                                \
        return a;                                                                                                      \
    });                                                                                                                \
    TEST(accumulates_##size##_bytes) {                                                                                 \
        FOR_CASES(k, LENGTH(counts)) {                                                                                 \
            size_t n = counts[k];                                                                                      \
            sum##size *x = NEW(sum##size, n), *out = NEW(sum##size, n), *total = NEW(sum##size, 1), zero = {{0}};      \
            random_bytes(x, n * size);                                                                                 \
            RUN(reduce_p(TWIN(x), n, zero, add##size, TWIN(total), queue));                                            \
            OK(inclusive_scan_p(TWIN(x), n, TWIN(out), add##size, queue));                                             \
            for (size_t i = 0; i < n; i++) *total = out[i] = i ? add##size(out[i - 1], x[i]) : x[0];                   \
            VERIFY();                                                                                                  \
        }                                                                                                              \
    }

static const size_t counts[] = {8, 1000};

BLOB_SUM(3)
BLOB_SUM(128)
BLOB_SUM(256)

#define KIND(size) {size, each##size, key##size, keep_marked##size, keep_less##size}
static const blob_kind kinds[] = {KIND(3), KIND(36), KIND(384), KIND(4096)};
// clang-format on

typedef struct {
    const blob_kind *kind;
    size_t n;
    uint8_t *bytes;
    par_view view;
} blobs;

#define FOR_BLOBS(x) FOR_CASES(k, LENGTH(kinds) * LENGTH(counts)) for (blobs x = first_blobs(k); x.kind; x.kind = NULL)

static blobs new_blobs(const blob_kind *kind, size_t n) {
    uint8_t *bytes = new_array("blob", kind->size, 1, n);
    random_bytes(bytes, n * kind->size);
    return (blobs){kind, n, bytes, kind->each(TWIN(bytes))};
}

static blobs first_blobs(int k) {
    const blob_kind *kind = &kinds[(size_t)k / LENGTH(counts)];
    size_t n = counts[(size_t)k % LENGTH(counts)];
    return new_blobs(kind, kind->size > 1000 && n > 300 ? 300 : n);
}

static uint8_t *at(blobs x, size_t i) { return x.bytes + i * x.kind->size; }
static void assign(blobs to, size_t i, blobs from, size_t j) { memmove(at(to, i), at(from, j), to.kind->size); }

static blobs saved(blobs x) {
    x.bytes = SAVED(x.bytes, x.n * x.kind->size);
    return x;
}

static void sort_by_first_byte(blobs x) {
    blobs old = saved(x);
    for (size_t key = 0, next = 0; key < 256; key++)
        for (size_t i = 0; i < x.n; i++)
            if (*at(old, i) == key) assign(x, next++, old, i);
}

TEST(reverses) {
    FOR_BLOBS(x) {
        blobs old = saved(x);
        RUN(reverse_p(x.view, x.n, queue));
        for (size_t i = 0; i < x.n; i++) assign(x, i, old, x.n - 1 - i);
        VERIFY();
    }
}

TEST(gathers_and_scatters) {
    FOR_BLOBS(x) {
        blobs gathered = new_blobs(x.kind, x.n), scattered = new_blobs(x.kind, x.n);
        int *indices = shuffled_ints(x.n);
        RUN(gather_p(TWIN(indices), x.n, x.view, x.n, gathered.view, queue));
        OK(scatter_p(x.view, x.n, TWIN(indices), scattered.view, x.n, queue));
        for (size_t i = 0; i < x.n; i++)
            assign(gathered, i, x, (size_t)indices[i]), assign(scattered, (size_t)indices[i], x, i);
        VERIFY();
    }
}

TEST(selects) {
    FOR_BLOBS(x) {
        blobs out = new_blobs(x.kind, x.n), old = saved(x);
        size_t marked = 0, *found = NEW(size_t, 2);
        RUN(copy_if_p(x.view, x.n, out.view, x.kind->marked(), TWIN(found), queue));
        OK(partition_p(x.view, x.n, x.kind->marked(), TWIN(found) + 1, queue));
        for (size_t i = 0; i < x.n; i++)
            if (*at(old, i) & 2) assign(out, marked, old, i), assign(x, marked++, old, i);
        for (size_t i = 0, next = marked; i < x.n; i++)
            if (!(*at(old, i) & 2)) assign(x, next++, old, i);
        EXPECT(found, marked, marked);
    }
}

TEST(finds_the_smallest) {
    FOR_BLOBS(x) {
        size_t best = 0, *found = NEW(size_t, 1);
        RUN(min_element_p(x.view, x.n, x.kind->less(), TWIN(found), queue));
        for (size_t i = 0; i < x.n; i++)
            if (*at(x, i) < *at(x, best)) best = i;
        EXPECT(found, best);
    }
}

TEST(sorts_with_a_comparator) {
    FOR_BLOBS(x) {
        RUN(stable_sort_p(x.view, x.n, x.kind->less(), queue));
        sort_by_first_byte(x);
        VERIFY();
    }
}

TEST(sorts_by_key_and_on_a_field) {
    FOR_BLOBS(x) {
        blobs y = new_blobs(x.kind, x.n);
        uint8_t *keys = NEW(uint8_t, x.n);
        for (size_t i = 0; i < x.n; i++) keys[i] = *at(x, i);
        RUN(sort_by_key_p(TWIN(keys), x.n, x.view, queue));
        OK(sort_on_p(y.view, y.n, y.kind->key(TWIN(y.bytes)), queue));
        sort_by_first_byte(x), sort_by_first_byte(y);
        for (size_t i = 0; i < x.n; i++) keys[i] = *at(x, i);
        VERIFY();
    }
}

TEST(merges_and_intersects) {
    FOR_BLOBS(x) {
        blobs y = new_blobs(x.kind, x.n), out = new_blobs(x.kind, 2 * x.n), same = new_blobs(x.kind, x.n);
        sort_by_first_byte(x), sort_by_first_byte(y);
        RUN(merge_p(x.view, x.n, y.view, y.n, out.view, x.kind->less(), queue));
        OK(set_intersection_p(x.view, x.n, out.view, out.n, same.view, x.kind->less(), par_discard, queue));
        for (size_t i = 0; i < x.n; i++) assign(out, i, x, i), assign(out, x.n + i, y, i), assign(same, i, x, i);
        sort_by_first_byte(out);
        VERIFY();
    }
}
