/* The mean, deviation and range of some samples in one pass, by reducing into a struct. */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    typedef struct {
        double count, mean, squares; /* squares sums the squared distances from the mean */
        double least, most;
    } summary;
);

PAR_FUNCTION(float, sample, (uint64_t i), { return (float)(1000 + 50 * par_random_uniform(i, 1)); });
PAR_FUNCTION(summary, summarise, (double x), { return (summary){1, x, 0, x, x}; });

/* The pairwise update of Chan, Golub and LeVeque, which stays accurate however far the mean is from zero. */
PAR_FUNCTION(summary, combine, (summary a, summary b), {
    double count = a.count + b.count, gap = b.mean - a.mean, share = b.count / count;
    return (summary){count, a.mean + gap * share, a.squares + b.squares + gap * gap * a.count * share,
                     a.least < b.least ? a.least : b.least, a.most > b.most ? a.most : b.most};
});

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[samples]");
    size_t n = example_count(argc, argv, 2, 10000000, (size_t)1 << 40);
    float *samples = par_alloc(n * sizeof *samples, backend);
    generate_p(samples, n, sample, backend);

    summary none = {0, 0, 0, INFINITY, -INFINITY}, all;
    double start = example_seconds();
    transform_reduce_p(samples, n, none, combine, summarise, &all, backend);
    example_report(start);

    printf("%.0f samples: mean %.6f, deviation %.6f, least %.6f, most %.6f\n", all.count, all.mean,
           sqrt(all.squares / all.count), all.least, all.most);
    par_free(samples);
    return 0;
}
