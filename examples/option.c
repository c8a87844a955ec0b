/* Prices a European call by Monte Carlo, and checks it against Black and Scholes. No path is ever stored.
 *
 * Under `fastest` a long run, such as `option fastest 10000000000`, begins on the CPU and hands the remaining paths to
 * the GPU as soon as CUDA has started and the kernel is compiled. */
#include "example.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>

PAR_CODE(
    typedef struct { double spot, strike, rate, volatility, years; } option;
    typedef struct { double sum, squares; } moments;
);

PAR_FUNCTION(moments, payoff, (uint64_t path, option o), {
    double spread = o.volatility * sqrt(o.years);
    double price = o.spot * exp(o.rate * o.years - spread * spread / 2 + spread * par_random_normal(path, 1));
    double today = fmax(price - o.strike, 0) * exp(-o.rate * o.years);
    return (moments){today, today * today};
});

PAR_FUNCTION(moments, add, (moments a, moments b), { return (moments){a.sum + b.sum, a.squares + b.squares}; });

static double normal_below(double x) { return erfc(-x / sqrt(2)) / 2; }

static double closed_form(option o) {
    double spread = o.volatility * sqrt(o.years), discounted = o.strike * exp(-o.rate * o.years);
    double d = log(o.spot / discounted) / spread + spread / 2;
    return o.spot * normal_below(d) - discounted * normal_below(d - spread);
}

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[paths]");
    size_t paths = example_count(argc, argv, 2, 4000000, (size_t)1 << 48);
    if (paths < 100) example_fail("%zu paths are too few to estimate the error; ask for 100 or more", paths);
    option call = {.spot = 100, .strike = 100, .rate = 0.05, .volatility = 0.2, .years = 1};

    moments none = {0, 0}, total;
    double start = example_seconds();
    transform_reduce_p(par_index, paths, none, add, par_bind(payoff, call), &total, backend);
    example_report(start);

    double n = (double)paths, price = total.sum / n, error = sqrt((total.squares / n - price * price) / (n - 1));
    printf("price %.5f, standard error %.5f, closed form %.5f\n", price, error, closed_form(call));
    if (!(fabs(price - closed_form(call)) < 5 * error)) example_fail("the two differ by over five standard errors");
    return 0;
}
