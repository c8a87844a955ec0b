/* par-bench: sweeps algorithms, types, sizes and backends. */
#include "../measure.h"
#include "trial.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    bench_options options;
    FILE *table, *csv; /* either may be NULL */
    bool shows_progress;
    size_t done, total, failures;
    double copy_rates[MOST_TARGETS]; /* bytes a second at the present type and size, or 0 */
} sweep;

static bench_text target_text(bench_target t) {
    bench_text result;
    snprintf(result.text, sizeof result.text, "%s/%s", par_backend_name(t.backend), memory_names[t.memory]);
    return result;
}

static void show_progress(const sweep *s, const bench_trial *trial, bench_target target) {
    if (!s->shows_progress) return;
    fprintf(stderr, "[%zu/%zu] %s, %s, %s, %s\r", s->done + 1, s->total, trial->test->name, trial->type->name,
            bench_count_text(trial->input.n).text, target_text(target).text);
}

static void clear_progress(const sweep *s) {
    if (s->shows_progress) fputs("\033[K", stderr);
}

static void print_result(const sweep *s, const bench_trial *trial, bench_target target, double seconds, double rate,
                         double copy_rate) {
    const char *name = trial->test->name, *type = trial->type->name;
    size_t n = trial->input.n;
    if (s->table) {
        fprintf(s->table, "%-22s %-7s %10s  %-16s %9s %9.2f", name, type, bench_count_text(n).text,
                target_text(target).text, bench_time_text(seconds).text, rate / 1e9);
        fprintf(s->table, copy_rate > 0 ? " %7.0f%%\n" : "\n", 100 * rate / copy_rate);
    }
    if (s->csv) {
        fprintf(s->csv, "%s,%s,%s,%zu,%s,%s,%.4g,%.4g,", name, trial->test->family, type, n,
                par_backend_name(target.backend), memory_names[target.memory], seconds, rate / 1e9);
        fprintf(s->csv, copy_rate > 0 ? "%.3g\n" : "\n", rate / copy_rate);
    }
    fflush(NULL);
}

/* Copy is timed even when it is not wanted, since the others are compared with it. */
static void run_case(sweep *s, const bench_type *type, const bench_case *test, size_t n, bool wanted) {
    bench_trial trial;
    const char *unprepared = prepare_trial(&trial, type, test, n);
    for (size_t t = 0; t < s->options.target_count; t++, s->done++) {
        bench_target target = s->options.targets[t];
        double seconds = 0;
        show_progress(s, &trial, target);
        const char *problem = unprepared ? unprepared : run_trial(&trial, target, s->options.budget, &seconds);
        clear_progress(s);

        double rate = problem ? 0 : test->bytes * (double)n / seconds;
        if (test == type->cases) s->copy_rates[t] = rate;
        if (problem) {
            fprintf(stderr, "par-bench: %s, %s, %s, %s: %s\n", test->name, type->name, bench_count_text(n).text,
                    target_text(target).text, problem);
            s->failures++;
        } else if (wanted) {
            print_result(s, &trial, target, seconds, rate, s->copy_rates[t]);
        }
    }
}

static void open_outputs(sweep *s) {
    const char *path = s->options.csv;
    if (path && !(s->csv = strcmp(path, "-") != 0 ? fopen(path, "w") : stdout))
        give_up("%s: %s", path, strerror(errno));
    s->table = s->csv == stdout ? NULL : stdout;
    if (s->csv) fputs("algorithm,family,type,elements,backend,memory,seconds,gb_per_second,share_of_copy\n", s->csv);
    if (s->table)
        printf("%-22s %-7s %10s  %-16s %9s %9s %8s\n", "algorithm", "type", "elements", "backend/memory", "time",
               "GB/s", "of copy");
}

int main(int argc, char **argv) {
    par_set_error_handler(NULL, NULL);
    par_set_fallback(false);
    sweep s = {.options = parse_options(argc, argv), .shows_progress = isatty(STDERR_FILENO)};
    const bench_options *o = &s.options;
    s.total =
        (size_t)(__builtin_popcountll(o->cases | 1) * __builtin_popcountll(o->types)) * o->size_count * o->target_count;
    open_outputs(&s);

    for (int t = 0; t < TYPES; t++)
        for (size_t i = 0; o->types >> t & 1 && i < o->size_count; i++)
            for (int c = 0; bench_types[t]->cases[c].name; c++)
                if ((o->cases | 1) >> c & 1)
                    run_case(&s, bench_types[t], &bench_types[t]->cases[c], o->sizes[i], o->cases >> c & 1);

    end_trials();
    if (s.csv && (ferror(s.csv) | fclose(s.csv))) give_up("%s could not be written in full", o->csv);
    return s.failures > 0;
}
