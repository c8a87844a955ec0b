#include "backend_serial/sort/sample.h"
#include "backend_serial/sort/sort.h"

enum { MOST_LEVELS = 8 };
_Static_assert(1 << MOST_LEVELS == PAR_SAMPLE_BUCKETS, "each level doubles the buckets");

bool par_suits_sampling(const par_comparer *comparer, const par_sample_range *range) {
    if (!comparer->descend || !range->rounds || range->count < PAR_SAMPLE_SORT_MIN) return false;
    bool rises = false, falls = false;
    for (size_t stride = range->count / PAR_SAMPLE_GLANCE, i = stride; i < range->count; i += stride) {
        rises = rises || par_precedes(comparer, range->home, i - stride, range->home, i);
        falls = falls || par_precedes(comparer, range->home, i, range->home, i - stride);
        if (rises && falls) return true;
    }
    return false;
}

int par_sample_levels(size_t count) {
    int wanted = par_bit_width((count - 1) / PAR_SAMPLE_LEAF), rounds = 1;
    while (rounds * MOST_LEVELS < wanted) rounds++;
    return (int)par_ceil_div(wanted, rounds);
}

/* Sorts `count` keys from all over the range into the start of the spare. */
static void draw_sample(const par_comparer *comparer, const par_sample_range *range, size_t count) {
    par_comparer keys_alone = *comparer;
    keys_alone.sizes.value = 0;
    size_t size = comparer->sizes.key, stride = range->count / count;
    for (size_t i = 0; i < count; i++) {
        size_t pick = i * stride + par_random_bits(i, range->count) % stride;
        memcpy(range->spare.keys + i * size, range->home.keys + pick * size, size);
    }
    par_items sample = {range->spare.keys, NULL};
    par_merge_sort(&keys_alone, sample, par_items_at(keys_alone.sizes, sample, count), count, false);
}

/* Moves every `gap`th key of the sorted sample to its start, without repeats, and counts them. */
static size_t thin_sample(const par_comparer *comparer, par_items sample, size_t candidates, size_t gap) {
    size_t size = comparer->sizes.key, kept = 0;
    for (size_t k = 1; k <= candidates; k++)
        if (!kept || par_precedes(comparer, sample, kept - 1, sample, k * gap - 1))
            memmove(sample.keys + kept++ * size, sample.keys + (k * gap - 1) * size, size);
    return kept;
}

/* Lays out `count` sorted splitters, with the last repeated to fill the tree. */
static void plant_tree(size_t size, const char *sorted, size_t count, par_splitters *s) {
    size_t leaves = (size_t)1 << s->levels;
    for (size_t node = 1; node < (s->has_ties ? 2 * leaves : leaves); node++) {
        int depth = par_bit_width(node) - 1;
        size_t across = node - ((size_t)1 << depth);
        size_t rank = node >= leaves ? across : ((2 * across + 1) << (s->levels - 1 - depth)) - 1;
        memcpy(s->tree + node * size, sorted + (rank < count ? rank : count - 1) * size, size);
    }
}

void par_choose_splitters(const par_comparer *comparer, const par_sample_range *range, int levels,
                          par_splitters *splitters) {
    size_t size = comparer->sizes.key, candidates = ((size_t)1 << par_min64(par_max64(levels, 1), MOST_LEVELS)) - 1;
    size_t gap =
        (size_t)par_max64(par_min64((int64_t)(range->count / candidates) / PAR_SAMPLE_SHARE, PAR_SAMPLE_GAP), 1);
    draw_sample(comparer, range, (candidates + 1) * gap - 1);

    size_t count = thin_sample(comparer, range->spare, candidates, gap);
    splitters->has_ties = count < candidates;
    if (splitters->has_ties && par_bit_width(count) == MOST_LEVELS) { /* ties take a level of their own */
        count /= 2;
        for (size_t k = 0; k < count; k++)
            memcpy(range->spare.keys + k * size, range->spare.keys + (2 * k + 1) * size, size);
    }
    splitters->levels = par_bit_width(count);
    splitters->buckets = (size_t)1 << (splitters->levels + splitters->has_ties);
    plant_tree(size, range->spare.keys, count, splitters);
}

/* Writes each key's bucket. The last few keys go down the tree with some that have been down already. */
static void classify(const par_comparer *comparer, const par_splitters *s, const char *keys, size_t count,
                     uint8_t *places) {
    size_t rest = count % PAR_KEYS_ABREAST_, last = count - PAR_KEYS_ABREAST_;
    struct par_descend_task task = {keys, s->tree, places, count - rest, s->levels, s->has_ties};
    comparer->descend(&task, comparer->args);
    task.keys += last * comparer->sizes.key, task.places += last, task.count = PAR_KEYS_ABREAST_;
    if (rest) comparer->descend(&task, comparer->args);
}

/* Neighbours that go to one bucket would each wait for the last one's turn at its counter, so they go as a bunch. */
enum { BUNCH = sizeof(uint64_t) };

static bool are_a_bunch(const uint8_t *places) {
    uint64_t word;
    memcpy(&word, places, sizeof word);
    return word == (word << 8 | word >> 56);
}

/* The bits of a place that are not in `mask` are cleared on the way. */
static void count_places(uint8_t *places, size_t count, uint8_t mask, uint16_t *counts) {
    size_t i = 0;
    for (; i + BUNCH <= count; i += BUNCH) {
        for (size_t k = 0; k < BUNCH; k++) places[i + k] &= mask;
        if (are_a_bunch(places + i)) {
            counts[places[i]] += BUNCH;
        } else {
            PAR_UNROLL_FULLY_ for (size_t k = 0; k < BUNCH; k++) counts[places[i + k]]++;
        }
    }
    for (; i < count; i++) counts[places[i] &= mask]++;
}

/* It also prefetches the items that follow, which are the next to be grouped. */
PAR_INLINE_ void scatter_as(size_t size, const char *from, size_t count, const uint8_t *places, uint16_t *next,
                            char *to) {
    size_t i = 0;
    for (; i + BUNCH <= count; i += BUNCH) {
        for (size_t at = 0; at < BUNCH * size; at += 64)
            __builtin_prefetch((void *)((uintptr_t)from + (count + i) * size + at), 0, 2);
        if (are_a_bunch(places + i)) {
            memcpy(to + next[places[i]] * size, from + i * size, BUNCH * size);
            next[places[i]] += BUNCH;
        } else {
            PAR_UNROLL_FULLY_ for (size_t k = i; k < i + BUNCH; k++)
                memcpy(to + next[places[k]]++ * size, from + k * size, size);
        }
    }
    for (; i < count; i++) memcpy(to + next[places[i]]++ * size, from + i * size, size);
}

/* One array of a chunk, given where each bucket starts in it. */
static void scatter(size_t size, const char *from, size_t count, const uint8_t *places, par_chunk_counts starts,
                    char *to) {
#define CASE(bytes) \
    case bytes: scatter_as(bytes, from, count, places, starts.of, to); break
    switch (size) {
        CASE(4);
        CASE(8);
        CASE(12);
        CASE(16);
        CASE(24);
        CASE(32);
    case 0: break;
    default: scatter_as(size, from, count, places, starts.of, to);
    }
}

PAR_INLINE_ void prefetch_items(par_item_sizes sizes, par_items items, size_t count) {
    for (size_t at = 0; at < count * sizes.key; at += 64) __builtin_prefetch(items.keys + at, 1);
    for (size_t at = 0; at < count * sizes.value; at += 64) __builtin_prefetch(items.values + at, 1);
}

/* Not inlined, so that a recursion does not keep `places` on the stack. */
__attribute__((noinline)) void par_group_chunk(const par_comparer *comparer, const par_splitters *s, par_items from,
                                               size_t count, par_items to, par_chunk_counts *counts) {
    uint8_t places[2 * PAR_SAMPLE_CHUNK];
    par_chunk_counts starts;
    classify(comparer, s, from.keys, count, places);
    prefetch_items(comparer->sizes, to, count);
    *counts = (par_chunk_counts){0};
    count_places(places, count, (uint8_t)(s->buckets - 1), counts->of);
    for (size_t b = 0, start = 0; b < s->buckets; start += counts->of[b++]) starts.of[b] = (uint16_t)start;
    scatter(comparer->sizes.key, from.keys, count, places, starts, to.keys);
    scatter(comparer->sizes.value, from.values, count, places, starts, to.values);
}

void par_group_chunks(const par_comparer *comparer, const par_splitters *splitters, const par_sample_range *range,
                      size_t first, size_t end, size_t *totals) {
    for (size_t c = first; c < end; c++) {
        size_t start = c * PAR_SAMPLE_CHUNK;
        size_t count = c + 1 < par_chunk_count(range) ? PAR_SAMPLE_CHUNK : range->count - start;
        par_group_chunk(comparer, splitters, par_items_at(comparer->sizes, range->home, start), count,
                        par_items_at(comparer->sizes, range->spare, start), &range->counts[c]);
        for (size_t b = 0; b < splitters->buckets; b++) totals[b] += range->counts[c].of[b];
    }
}

void par_bring_groups_home(const par_comparer *comparer, const par_sample_range *range, size_t buckets, size_t first,
                           size_t end, size_t *next) {
    par_item_sizes sizes = comparer->sizes;
    for (size_t c = first, at = first * PAR_SAMPLE_CHUNK; c < end; c++)
        for (size_t b = 0; b < buckets; b++) {
            size_t count = range->counts[c].of[b], ahead = (b + PAR_SAMPLE_AHEAD) % buckets;
            prefetch_items(sizes, par_items_at(sizes, range->home, next[ahead]), range->counts[c].of[ahead]);
            par_copy_items(sizes, par_items_at(sizes, range->spare, at), count,
                           par_items_at(sizes, range->home, next[b]));
            at += count, next[b] += count;
        }
}

par_sample_range par_bucket_of(const par_comparer *comparer, const par_sample_range *range, size_t first,
                               size_t count) {
    return (par_sample_range){par_items_at(comparer->sizes, range->home, first),
                              par_items_at(comparer->sizes, range->spare, first),
                              range->counts + first / PAR_SAMPLE_CHUNK, count, range->rounds - 1};
}

/* Merges the parts that [first, end) has of each sorted run. */
static void merge_across_runs(const par_comparer *comparer, par_items home, par_items spare, size_t first, size_t end) {
    const size_t low = first / PAR_SAMPLE_RUN, high = (end - 1) / PAR_SAMPLE_RUN;
    if (low == high) return;
    const par_item_sizes sizes = comparer->sizes;
    const size_t middle = (low + high + 1) / 2 * PAR_SAMPLE_RUN;
    merge_across_runs(comparer, home, spare, first, middle);
    merge_across_runs(comparer, home, spare, middle, end);
    par_copy_items(sizes, par_items_at(sizes, home, first), end - first, spare);
    par_merge_runs(comparer, (par_stretch){spare, middle - first},
                   (par_stretch){par_items_at(sizes, spare, middle - first), end - middle},
                   par_items_at(sizes, home, first));
}

/* Sorts some neighbouring buckets on their way home. Loops whose lengths followed each bucket's would mispredict at
 * every turn, so runs of one length are sorted, whatever buckets they span. No key leaves its bucket by that. */
static void sort_buckets(const par_comparer *comparer, par_items home, par_items spare, const uint16_t *sizes,
                         size_t buckets, size_t count) {
    par_sort_in_runs(comparer, spare, home, count, PAR_SAMPLE_RUN, true);
    for (size_t b = 0, at = 0; b < buckets; at += sizes[b++])
        if (sizes[b]) merge_across_runs(comparer, home, spare, at, at + sizes[b]);
}

/* A range of one chunk needs no second move. A bucket of many ties is only copied. */
__attribute__((noinline)) static void sort_chunk(const par_comparer *comparer, const par_sample_range *range) {
    par_item_sizes sizes = comparer->sizes;
    par_splitters s;
    par_chunk_counts counts;
    par_choose_splitters(comparer, range, par_sample_levels(range->count), &s);
    par_group_chunk(comparer, &s, range->home, range->count, range->spare, &counts);
    for (size_t b = 0, end, at = 0, count; b < s.buckets; b = end, at += count) {
        const par_items from = par_items_at(sizes, range->spare, at), to = par_items_at(sizes, range->home, at);
        for (end = b, count = 0; end < s.buckets; count += counts.of[end++])
            if (counts.of[end] >= PAR_SAMPLE_RUN && par_holds_ties(s.has_ties, s.buckets, end)) break;
        if (count) sort_buckets(comparer, to, from, counts.of + b, end - b, count);
        if (end == s.buckets) break;
        par_copy_items(sizes, par_items_at(sizes, from, count), counts.of[end], par_items_at(sizes, to, count));
        count += counts.of[end++];
    }
}

/* Moves the items into buckets, and gives where each ends. */
__attribute__((noinline)) static size_t divide(const par_comparer *comparer, const par_sample_range *range,
                                               size_t *ends, bool *has_ties) {
    par_splitters s;
    par_choose_splitters(comparer, range, par_sample_levels(range->count), &s);
    memset(ends, 0, s.buckets * sizeof *ends);
    par_group_chunks(comparer, &s, range, 0, par_chunk_count(range), ends);
    for (size_t b = 0, start = 0, count; b < s.buckets; b++, start += count) count = ends[b], ends[b] = start;
    par_bring_groups_home(comparer, range, s.buckets, 0, par_chunk_count(range), ends);
    *has_ties = s.has_ties;
    return s.buckets;
}

void par_sample_sort(const par_comparer *comparer, par_sample_range range) {
    if (!par_suits_sampling(comparer, &range)) {
        par_merge_sort(comparer, range.home, range.spare, range.count, false);
    } else if (range.count < 2 * PAR_SAMPLE_CHUNK) {
        sort_chunk(comparer, &range);
    } else {
        size_t ends[PAR_SAMPLE_BUCKETS];
        bool has_ties;
        size_t buckets = divide(comparer, &range, ends, &has_ties);
        for (size_t b = 0, start = 0; b < buckets; start = ends[b++]) {
            par_sample_range bucket = par_bucket_of(comparer, &range, start, ends[b] - start);
            bucket.spare = range.spare; /* one after another, they find it in the cache */
            if (!par_holds_ties(has_ties, buckets, b)) par_sample_sort(comparer, bucket);
        }
    }
}
