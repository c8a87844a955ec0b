/* How close USING_FASTEST comes to the best named backend on host data: call by call once warm, and as a whole process
 * with a cold kernel cache. */
#include "measure.h"

#include <math.h>
#include <parallel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LEAST_POWER = 10, MOST_POWER = 26 };

/* ---- The calls ---- */

PAR_CODE(static float normal_below(float x) { return erfcf(-x * 0.70710678f) / 2; });

PAR_FUNCTION(float, saxpy, (float x, float y, float a), { return a * x + y; });

PAR_FUNCTION(float, black_scholes, (float x), {
    float spot = 50 + 100 * x, years = 0.25f + x, spread = 0.2f * sqrtf(years), strike = 100 * expf(-0.05f * years);
    float d = logf(spot / strike) / spread + spread / 2;
    return spot * normal_below(d) - strike * normal_below(d - spread);
});

PAR_FUNCTION(float, sines, (float x), {
    for (int k = 0; k < 200; k++) x = sinf(x) + 0.25f;
    return x;
});

/* The bodies lie along a curve. */
PAR_FUNCTION(float, pull, (float here, const float *bodies, size_t n), {
    float sum = 0;
    for (size_t j = 0; j < n; j++) {
        float dx = bodies[j] - here, dy = bodies[j] * bodies[j] - here * here, squared = dx * dx + dy * dy + 0.01f;
        sum += fabsf(dx) / (squared * sqrtf(squared));
    }
    return sum;
});

typedef struct {
    size_t n;
    float *x, *y;
    par_backend backend;
} arrays;

static par_status call_saxpy(arrays *a) { return transform_p(a->x, a->n, a->x, a->y, par_bind(saxpy, 2), a->backend); }
static par_status call_sum(arrays *a) { return reduce_p(a->x, a->n, 0, par_plus, a->y, a->backend); }
static par_status call_black_scholes(arrays *a) { return transform_p(a->x, a->n, a->y, black_scholes, a->backend); }
static par_status call_sines(arrays *a) { return transform_p(a->x, a->n, a->y, sines, a->backend); }
static par_status call_sort(arrays *a) { return sort_p(a->y, a->n, a->backend); }
static par_status call_nbody(arrays *a) {
    return transform_p(a->x, a->n, a->y, par_bind(pull, par_table(a->x, a->n), a->n), a->backend);
}

typedef struct {
    const char *name;
    par_status (*call)(arrays *);
    int growth; /* the cost is n to this power */
    bool consumes;
} workload;

static const workload workloads[] = {
    {"saxpy", call_saxpy, 1, false}, {"sum", call_sum, 1, false},      {"black-scholes", call_black_scholes, 1, false},
    {"sines", call_sines, 1, false}, {"n-body", call_nbody, 2, false}, {"sort", call_sort, 1, true}};
enum { SAXPY = 0, SINES = 3, WORKLOADS = sizeof workloads / sizeof *workloads };

static arrays new_arrays(size_t n) {
    arrays a = {n, malloc(n * sizeof(float)), malloc(n * sizeof(float)), USING_MULTI_CORE};
    if (a.x && a.y && generate_p(a.x, n, par_bind(par_random_uniformf, 1), USING_MULTI_CORE) == PAR_OK) return a;
    fputs("fastest: there is no room for the arrays\n", stderr);
    exit(EXIT_FAILURE);
}

/* ---- Warm calls ---- */

typedef struct {
    const workload *work;
    arrays arrays;
} cell;

static void reset(void *context) {
    const arrays *a = &((cell *)context)->arrays;
    copy_p(a->x, a->n, a->y, USING_MULTI_CORE);
}

static bool run(void *context) {
    cell *c = context;
    return c->work->call(&c->arrays) == PAR_OK;
}

/* Of some elements from all over the output. */
static double checksum(const arrays *a) {
    double sum = 0;
    for (size_t k = 0; k < 1024; k++) sum += a->y[k * (a->n - 1) / 1023] * (double)(1 + k % 7);
    return sum;
}

/* Long enough for a trial of the GPU, whose kernel USING_CUDA has compiled by now. */
static void settle(cell *c) {
    double spent = 0;
    for (int calls = 0; spent < 0.04 || (calls < 5 && spent < 0.4); calls++) {
        if (c->work->consumes) reset(c);
        double start = bench_seconds();
        run(c);
        spent += bench_seconds() - start;
    }
}

static double time_on(cell *c, par_backend backend) {
    c->arrays.backend = backend;
    if (backend == USING_FASTEST) settle(c);
    return bench_median(&(bench_task){reset, run, c, c->work->consumes, .hasty = true}, 0.012);
}

/* `expected` has each named backend's time as the row before foretells it, and gets this row's. Returns the best. */
static double warm_row(cell *c, double expected[USING_FASTEST], bool *all_right) {
    double best = INFINITY, wanted = NAN, least = INFINITY;
    bool right = true;
    printf("%-14s %-5s", c->work->name, bench_count_text(c->arrays.n).text);
    for (par_backend b = USING_SERIAL; b <= USING_CUDA; b++)
        if (par_backend_available(b)) least = fmin(least, expected[b]);
    for (par_backend b = USING_SERIAL; b <= USING_CUDA; b++) {
        bool is_skipped = !par_backend_available(b) || (expected[b] > 0.03 && expected[b] > 5 * least);
        if (!is_skipped) {
            expected[b] = time_on(c, b);
            right &= expected[b] >= 0;
            best = fmin(best, expected[b]);
            wanted = checksum(&c->arrays);
        }
        printf(" %10s", is_skipped ? "-" : bench_time_text(expected[b]).text);
    }
    double fastest = time_on(c, USING_FASTEST);
    right &= fastest >= 0 && fabs(checksum(&c->arrays) - wanted) <= 1e-4 * fabs(wanted);
    bool met = fastest <= fmax(1.25 * best, best + 200e-9);
    printf(" %10s  %-10s %5.2f  %s\n", bench_time_text(fastest).text, par_backend_name(par_last_backend()),
           fastest / best,
           !right ? "FAILED"
           : met  ? "met"
                  : "MISSED");
    *all_right &= right;
    return best;
}

static bool warm_table(int step) {
    const double longest_call = 0.5;
    bool all_right = true;
    cell c = {.arrays = new_arrays((size_t)1 << MOST_POWER)};
    puts("Once warm. The target is 1.25 times the best, or 200 ns more. A backend that is far behind is left out.");
    printf("%-20s %10s %10s %10s %10s  %-10s %5s\n", "", "serial", "multi_core", "cuda", "fastest", "went to", "ratio");
    for (c.work = workloads; c.work < workloads + WORKLOADS; c.work++) {
        double expected[USING_FASTEST] = {0}, growth = exp2(step * c.work->growth), best = 0;
        for (int power = LEAST_POWER; power <= MOST_POWER && best * growth < longest_call; power += step) {
            c.arrays.n = (size_t)1 << power;
            best = warm_row(&c, expected, &all_right);
            for (par_backend b = USING_SERIAL; b <= USING_CUDA; b++) expected[b] *= growth;
        }
    }
    free(c.arrays.x), free(c.arrays.y);
    return all_right;
}

/* ---- Whole processes ---- */

typedef struct {
    const char *name;
    int workload, power, calls;
    int shortened; /* multi-core does this many times less, and its time is scaled up */
} job;

static const job jobs[] = {
    {"start and compile", SINES, 4, 1, 1},          {"one short call", SINES, 16, 1, 1},
    {"a loop of light calls", SAXPY, 24, 200, 1},   {"one call of 2^21 sines", SINES, 21, 1, 1},
    {"a loop of heavy calls", SINES, 14, 1600, 16}, {"one call of 2^26 sines", SINES, 26, 1, 32},
};
enum { JOBS = sizeof jobs / sizeof *jobs };

static int do_job(const job *j, par_backend backend) {
    int less = backend == USING_MULTI_CORE ? j->shortened : 1, calls = j->calls > 1 ? j->calls / less : 1;
    arrays a = new_arrays(((size_t)1 << j->power) / (size_t)(j->calls > 1 ? 1 : less));
    par_status status = PAR_OK;
    a.backend = backend;
    for (int k = 0; k < calls && status == PAR_OK; k++) status = workloads[j->workload].call(&a);
    free(a.x), free(a.y);
    return status;
}

/* From before the fork to after the exit; NaN if it failed. */
static double time_process(int number, par_backend backend) {
    char digit[] = {(char)('0' + number), '\0'};
    int status;
    double start = bench_seconds();
    pid_t child = fork();
    if (child == 0) {
        setenv("PAR_CACHE_SIZE", "0", 1);
        execl("/proc/self/exe", "fastest", "--job", digit, par_backend_name(backend), (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0 ? bench_seconds() - start : NAN;
}

static bool process_table(void) {
    double allowance = time_process(0, USING_CUDA);
    bool all_right = true;
    if (isnan(allowance)) allowance = 0; /* there is no GPU */
    printf("Whole processes, with a cold cache. The target is 1.1 times multi-core, plus %.2f s to %s,\n"
           "and 3 s for a job of 20 s. A time with ~ is scaled up from a part of the job.\n",
           allowance, jobs[0].name);
    printf("%-24s %11s %10s\n", "", "multi_core", "fastest");
    for (int k = 1; k < JOBS; k++) {
        double cpu = time_process(k, USING_MULTI_CORE) * jobs[k].shortened, fastest = time_process(k, USING_FASTEST);
        double target = 1.1 * cpu + allowance;
        if (k == JOBS - 1 && allowance > 0) target = fmin(target, 3 * fmax(cpu / 20, 1));
        all_right &= !isnan(cpu + fastest);
        printf("%-24s %c%8.3f s %8.3f s  %s\n", jobs[k].name, jobs[k].shortened > 1 ? '~' : ' ', cpu, fastest,
               isnan(cpu + fastest) ? "FAILED"
               : fastest <= target  ? "met"
                                    : "MISSED");
    }
    return all_right;
}

int main(int argc, char **argv) {
    par_backend backend;
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (argc == 4 && !strcmp(argv[1], "--job") && par_backend_parse(argv[3], &backend) == PAR_OK) {
        par_set_fallback(backend != USING_CUDA);
        return do_job(&jobs[(unsigned)(*argv[2] - '0') % JOBS], backend);
    }
    long step = argc == 3 ? strtol(argv[2], NULL, 10) : 2;
    if (argc == 2 && !strcmp(argv[1], "processes")) return !process_table();
    if (argc >= 2 && argc <= 3 && !strcmp(argv[1], "warm") && step >= 1 && step <= 4) return !warm_table((int)step);
    fprintf(stderr, "usage: %s processes | warm [STEP]\nSizes grow by 2^STEP, where STEP is 1 to 4, or else 2.\n",
            argv[0]);
    return EXIT_FAILURE;
}
