/* SELECT shop, COUNT(*), SUM(cents), MAX(cents) FROM sales GROUP BY shop: a sort on a field, then a keyed reduction. */
#include "example.h"

#include <inttypes.h>
#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    enum { SHOPS = 8 };
    typedef struct { uint32_t shop, day, cents; } sale;
    typedef struct { uint64_t sales, cents, largest; } totals;
);

PAR_FUNCTION(sale, invent, (uint64_t i), {
    uint64_t shop = par_random_bits(i, 1) % SHOPS, cents = par_random_bits(i, 2) % 100000;
    return (sale){.shop = (uint32_t)shop, .day = (uint32_t)(i % 365), .cents = (uint32_t)cents};
});

PAR_FUNCTION(totals, tally, (sale s), { return (totals){1, s.cents, s.cents}; });
PAR_FUNCTION(totals, combine, (totals a, totals b), {
    uint64_t largest = a.largest > b.largest ? a.largest : b.largest;
    return (totals){a.sales + b.sales, a.cents + b.cents, largest};
});

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[sales]");
    size_t n = example_count(argc, argv, 2, 5000000, (size_t)1 << 40), groups;
    sale *sales = par_alloc(n * sizeof *sales, backend);
    generate_p(sales, n, invent, backend);

    uint32_t shops[SHOPS];
    totals of[SHOPS];
    double start = example_seconds();
    sort_on_p(sales, n, par_field(sales, shop), backend);
    reduce_by_key_p(par_field(sales, shop), n, par_map(tally, sales), shops, of, combine, &groups, backend);
    example_report(start);

    for (size_t g = 0; g < groups; g++)
        printf("shop %" PRIu32 ": %" PRIu64 " sales, %" PRIu64 " cents, largest %" PRIu64 "\n", shops[g], of[g].sales,
               of[g].cents, of[g].largest);
    par_free(sales);
    return 0;
}
