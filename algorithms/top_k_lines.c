/* Narrowing many lines down to the elements that may be among their first k.
 *
 * A line is cut into tiles. Each of its first k elements lies in one of the k tiles whose own first elements come
 * first, or in the remainder after the last tile. No size depends on the data, so the host never waits. */
#include "algorithms/algorithm.h"
#include "algorithms/sort.h"
#include "algorithms/top_k.h"
#include "dispatch/lines.h"

#include <math.h>

enum { FEWEST_PER_LEADER = 32 }; /* elements, from which the two sorts have at most half of them */

/* The first `width` elements of each row of a dense array. */
static par_expr *left_part(par_frame *f, const par_expr *array, int64_t width, int64_t pitch, int64_t rows) {
    par_expr *view = par_clone(f, array);
    int64_t size = array->type.size;
    view->layout = par_box_layout(array->layout.base, (int64_t[]){width, rows, 1}, (int64_t[]){size, pitch * size, 0});
    return view;
}

static par_sort_job sorting_rows(par_expr *order, int64_t width, int64_t rows) {
    return (par_sort_job){width * rows, .order = order, .stable = true, .line = rows > 1 ? width : 0};
}

/* The numbers of each line's k best tiles, rising, and counted through all lines. */
static par_expr *best_tiles(par_frame *f, const par_expr *keys, par_lines lines, int64_t tile, int64_t k,
                            par_expr *order) {
    int64_t rows = lines.range.count / lines.length, tiles = lines.length / tile, all = rows * tiles;
    par_type type = par_index_type(all), compared = par_operand_type(order);
    par_expr *chosen = par_temporary(f, type, rows * k);
    par_checkpoint start = par_here(f);
    par_expr *winners = par_temporary(f, compared, all), *ranking = par_temporary(f, type, all);
    par_expr *tiled = par_convert(f, left_part(f, keys, tiles * tile, lines.length, rows), compared, "the comparator");
    par_add_extreme_along(
        f, (par_extreme_along_job){{{0, all * tile}, 1, tile, 0}, tiled, order, false, ranking, winners});
    par_sort_indices(f, sorting_rows(order, tiles, rows), winners, ranking);
    par_assign(f, chosen, left_part(f, ranking, k, tiles, rows), rows * k);
    par_release_since(f, start);
    if (k > 1) par_sort_array(f, sorting_rows(par_order(f, NULL, type), k, rows), chosen, NULL);
    return chosen;
}

/* Candidate j of a line whose tiles are numbered from `first_tile`. The last ones are the remainder. */
PAR_FUNCTION(int64_t, place_in_line,
             (int64_t j, int64_t chosen, int64_t first_tile, int64_t tile, int64_t tiles, int64_t k),
             { return (j < k * tile ? chosen - first_tile : tiles) * tile + (j & (tile - 1)); });

PAR_FUNCTION(int64_t, rank_of_tile, (int64_t j, int64_t first, int shift, int64_t k),
             { return first + (j >> shift < k ? j >> shift : 0); });

par_expr *par_shortlist(par_frame *f, const par_expr *keys, par_lines *lines, int64_t k, par_expr *order) {
    int64_t length = lines->length, rows = lines->range.count / length;
    if (length / k < FEWEST_PER_LEADER) return NULL;
    /* The tiles and the candidates are then about as many. */
    int shift = (ilogb((double)length / (double)k) + 1) / 2;
    int64_t tile = INT64_C(1) << shift, tiles = length / tile, width = k * tile + length % tile;
    par_expr *places = par_temporary(f, par_index_type(lines->range.count), rows * width);
    par_checkpoint start = par_here(f);
    par_expr *chosen = best_tiles(f, keys, *lines, tile, k, order);

    const int64_t extent[] = {width, rows, 1};
    par_expr *j = par_weighted_position(f, extent, (int64_t[]){1, 0, 0}, 0);
    par_expr *rank = PAR_APPLY_OWN(f, rank_of_tile, j, par_weighted_position(f, extent, (int64_t[]){0, k, 0}, 0),
                                   par_integer(f, PAR_I32, shift), par_integer(f, PAR_I64, k));
    par_expr *place =
        PAR_APPLY_OWN(f, place_in_line, j, par_at(f, chosen, rows * k, rank),
                      par_weighted_position(f, extent, (int64_t[]){0, tiles, 0}, 0), par_integer(f, PAR_I64, tile),
                      par_integer(f, PAR_I64, tiles), par_integer(f, PAR_I64, k));
    par_expr *line_start = par_weighted_position(f, extent, (int64_t[]){0, length, 0}, 0);
    par_assign(f, places, par_arithmetic(f, PAR_OP_PLUS_, line_start, place), rows * width);
    par_release_since(f, start);
    lines->length = width, lines->range.count = rows * width;
    return places;
}
