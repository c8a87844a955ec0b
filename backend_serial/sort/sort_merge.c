/* The stable merge sort, for a user's comparator. */
#include "backend_serial/sort/sort.h"
#include "backend_serial/tuning.h"

static bool is_sorted(const par_comparer *comparer, par_items items, size_t count) {
    for (size_t i = 1; i < count; i++)
        if (par_precedes(comparer, items, i, items, i - 1)) return false;
    return true;
}

/* Copies items that never rise in reverse, but with ties in their order. Gives up at the first rise. */
static bool copy_if_reversed(const par_comparer *comparer, par_items from, size_t count, par_items to) {
    par_item_sizes sizes = comparer->sizes;
    for (size_t first = 0, last = 1; last <= count; last++) {
        if (last == count || par_precedes(comparer, from, last, from, last - 1)) {
            par_copy_items(sizes, par_items_at(sizes, from, first), last - first,
                           par_items_at(sizes, to, count - last));
            first = last;
        } else if (par_precedes(comparer, from, last - 1, from, last)) {
            return false;
        }
    }
    return true;
}

/* Merges each two neighbouring runs of `width` items. */
static void merge_pass(const par_comparer *comparer, par_items from, size_t count, size_t width, par_items to) {
    par_item_sizes sizes = comparer->sizes;
    size_t rest = count & (2 * width - 1), whole = count - rest;
    struct par_merge_task task = {{from, par_items_at(sizes, from, width)},
                                  to,
                                  {width, width},
                                  whole >> par_bit_width(width),
                                  sizes.value,
                                  comparer->records};
    if (whole) comparer->merge(&task, comparer->args);

    from = par_items_at(sizes, from, whole), to = par_items_at(sizes, to, whole);
    if (rest > width) {
        task = (struct par_merge_task){
            {from, par_items_at(sizes, from, width)}, to, {width, rest - width}, 1, sizes.value, comparer->records};
        comparer->merge(&task, comparer->args);
    } else {
        par_copy_items(sizes, from, rest, to);
    }
}

void par_sort_in_runs(const par_comparer *comparer, par_items home, par_items spare, size_t count, size_t run,
                      bool to_spare) {
    par_items sides[2] = {home, spare};
    bool at = false;
    for (size_t width = 1; width < run && width < count; width *= 2, at = !at)
        merge_pass(comparer, sides[at], count, width, sides[!at]);
    if (at != to_spare) par_copy_items(comparer->sizes, sides[at], count, sides[to_spare]);
}

/* Depth first, so that all but the last few merges stay in the cache. A look for order ends where the order
 * does, so on shuffled items it costs a few comparisons. */
void par_merge_sort(const par_comparer *comparer, par_items home, par_items spare, size_t count, bool to_spare) {
    par_item_sizes sizes = comparer->sizes;
    if (count >= PAR_MERGE_SORT_GLANCE && is_sorted(comparer, home, count)) {
        if (to_spare) par_copy_items(sizes, home, count, spare);
        return;
    }
    if (count >= PAR_MERGE_SORT_GLANCE && copy_if_reversed(comparer, home, count, spare)) {
        if (!to_spare) par_copy_items(sizes, spare, count, home);
        return;
    }
    if (count <= PAR_MERGE_SORT_BLOCK) {
        par_sort_in_runs(comparer, home, spare, count, count, to_spare);
        return;
    }
    size_t half = par_round_up(count / 2, PAR_MERGE_SORT_BLOCK / 2);
    par_merge_sort(comparer, home, spare, half, !to_spare);
    par_merge_sort(comparer, par_items_at(sizes, home, half), par_items_at(sizes, spare, half), count - half,
                   !to_spare);
    par_items from = to_spare ? home : spare;
    par_merge_runs(comparer, (par_stretch){from, half}, (par_stretch){par_items_at(sizes, from, half), count - half},
                   to_spare ? spare : home);
}
