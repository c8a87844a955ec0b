/* Breadth-first search and PageRank on a graph whose degrees follow a power law. Both walk edges rather than vertices,
 * so a vertex with a million links is shared among all threads. */
#include "example.h"

#include <parallel.h>
#include <stdio.h>
#include <stdlib.h>

enum { RANKING_ROUNDS = 20 };
#define DAMPING 0.85

/* The links into vertex v come from source[offsets[v]] up to source[offsets[v + 1]]. */
typedef struct {
    size_t vertices, links, *offsets;
    uint32_t *source;
} graph;

PAR_FUNCTION(size_t, links_into, (size_t v, size_t n), { return n / (v + 1) / 8 + v % 4 + 1; });

/* Every vertex is as likely to be a link's source. */
PAR_FUNCTION(uint32_t, any_vertex, (uint64_t link, uint64_t n), { return (uint32_t)(par_random_bits(link, 1) % n); });

static graph random_graph(size_t n, par_backend backend) {
    graph g = {.vertices = n, .offsets = par_alloc((n + 1) * sizeof *g.offsets, backend)};
    exclusive_scan_p(par_map(links_into, par_index, n), n + 1, g.offsets, 0, par_plus, backend);
    copy_p(g.offsets + n, 1, &g.links, backend);
    g.source = par_alloc(g.links * sizeof *g.source, backend);
    generate_p(g.source, g.links, par_bind(any_vertex, n), backend);
    return g;
}

PAR_FUNCTION(size_t, degree, (uint32_t v, const size_t *offsets), { return offsets[v + 1] - offsets[v]; });

/* Of all the links that reach a new vertex, exactly one finds it unseen. */
PAR_FUNCTION(bool, is_first_visit, (uint32_t v, int *seen), { return !par_atomic_exchange(&seen[v], 1); });

/* Which link of the graph is number k of those into the frontier, given the place there of the vertex that it enters.
 */
PAR_FUNCTION(size_t, link_at, (size_t k, size_t place, const uint32_t *frontier, const size_t *starts, const size_t *offsets),
             { return offsets[frontier[place]] + (k - starts[place]); });

/* Counts the vertices that are no link from vertex 0, those that are one, and so on. */
static void search(graph g, size_t *at_distance, par_backend backend) {
    size_t n = g.vertices, count = 1, links;
    uint32_t *frontier = par_alloc(n * sizeof *frontier, backend), *found = par_alloc(g.links * sizeof *found, backend);
    size_t *starts = par_alloc((n + 1) * sizeof *starts, backend);
    int *seen = par_alloc(n * sizeof *seen, backend);
    par_view offsets = par_table(g.offsets, n + 1);
    transform_p(par_index, n, seen, par_bind(par_equal_to, 0), backend);
    fill_p(frontier, 1, 0, backend);
    fill_p(starts, 1, 0, backend);

    while (count) {
        *at_distance++ = count;
        inclusive_scan_p(par_map(degree, frontier, offsets), count, starts + 1, par_plus, backend);
        copy_p(starts + count, 1, &links, backend);
        copy_if_p(par_gather(g.source, g.links,
                             par_map(link_at, par_index, par_segment(starts, count), par_table(frontier, count),
                                     par_table(starts, count), offsets)),
                  links, found, par_bind(is_first_visit, par_table(seen, n)), &count, backend);
        copy_p(found, count, frontier, backend);
    }
    par_free(frontier), par_free(found), par_free(starts), par_free(seen);
}

/* What a vertex sends along each of its links, and what it gives away because it has none. */
PAR_FUNCTION(double, share_of, (double rank, uint32_t links), { return links ? DAMPING * rank / links : 0; });
PAR_FUNCTION(double, stranded, (double rank, uint32_t links), { return links ? 0 : DAMPING * rank; });

/* Returns the vertex of the highest rank. */
static size_t rank_pages(graph g, double *highest, par_backend backend) {
    size_t n = g.vertices, best;
    uint32_t *links_from = par_alloc(n * sizeof *links_from, backend);
    double *rank = par_alloc(n * sizeof *rank, backend), *share = par_alloc(n * sizeof *share, backend), spare;
    histogram_p(g.source, g.links, 0, n, links_from, n, backend);
    fill_p(rank, n, 1 / (double)n, backend);
    for (int round = 0; round < RANKING_ROUNDS; round++) {
        transform_p(rank, n, links_from, share, share_of, backend);
        reduce_p(par_map(stranded, rank, links_from), n, 1 - DAMPING, par_plus, &spare, backend);
        segmented_reduce_p(par_gather(share, n, g.source), g.links, g.offsets, n, rank, spare / (double)n, par_plus,
                           backend);
    }
    max_element_p(rank, n, &best, backend);
    copy_p(rank + best, 1, highest, backend);
    par_free(links_from), par_free(rank), par_free(share);
    return best;
}

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[vertices]");
    graph g = random_graph(example_count(argc, argv, 2, 500000, INT32_MAX), backend);
    size_t *at_distance = example_alloc(g.vertices + 1, sizeof *at_distance);

    double start = example_seconds(), highest;
    search(g, at_distance, backend);
    size_t best = rank_pages(g, &highest, backend);
    example_report(start);

    printf("vertices by distance:");
    for (const size_t *count = at_distance; *count; count++) printf(" %zu", *count);
    printf("\nvertex %zu ranks highest, with %.6f\n", best, highest);
    free(at_distance);
    par_free(g.offsets), par_free(g.source);
    return 0;
}
