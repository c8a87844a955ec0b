/* SELECT shop, COUNT(*), SUM(cents), MAX(cents) FROM sales GROUP BY shop, in one pass and with no sort; and then the
 * largest sales. */
#include "example.h"

#include <inttypes.h>
#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    enum { SHOPS = 8, LISTED = 3 };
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
    size_t n = example_count(argc, argv, 2, 5000000, (size_t)1 << 40);
    sale *sales = par_alloc(n * sizeof *sales, backend);
    generate_p(sales, n, invent, backend);

    totals of[SHOPS] = {0};
    uint32_t cents[LISTED];
    size_t numbers[LISTED], listed = n < LISTED ? n : LISTED;
    double start = example_seconds();
    scatter_reduce_p(par_map(tally, sales), n, par_field(sales, shop), of, SHOPS, combine, backend);
    top_k_p(par_field(sales, cents), n, listed, cents, numbers, par_greater, backend);
    example_report(start);

    for (int shop = 0; shop < SHOPS; shop++)
        if (of[shop].sales)
            printf("shop %d: %" PRIu64 " sales, %" PRIu64 " cents, largest %" PRIu64 "\n", shop, of[shop].sales,
                   of[shop].cents, of[shop].largest);
    for (size_t k = 0; k < listed; k++) printf("sale %zu: %" PRIu32 " cents\n", numbers[k], cents[k]);
    par_free(sales);
    return 0;
}
