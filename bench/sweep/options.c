#include "options.h"

#include <fnmatch.h>
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: par-bench [OPTION]...\n"
    "Times libparallel's algorithms on this machine, and verifies each result.\n\n"
    "  -a, --algorithm LIST  algorithms or families, with wildcards if you like (all; see --list)\n"
    "  -t, --type LIST       float, double, uint32, uint64 or all (float)\n"
    "  -n, --size LIST       counts such as 1000, 1e6, 2^20 or 4M; 2^10..2^26 steps by 4 (2^10,2^16,2^22)\n"
    "  -b, --backend LIST    serial, multi_core, cuda or auto (those of the first three that are available)\n"
    "  -m, --memory LIST     for cuda: device, host or pinned (device); the CPU works on host memory\n"
    "      --time MS         how long to repeat each measurement (20)\n"
    "      --csv FILE        also write the results as CSV; \"-\" prints them in place of the table\n"
    "      --list            print the algorithms and their families\n"
    "  -h, --help            print this\n\n"
    "A LIST is separated by commas. A time is the median from call to completion, after a warm-up. GB/s counts the\n"
    "bytes that a call must read and write, once each; \"of copy\" compares that with copy_p at the same size.\n"
    "The exit status is 1 if a call failed or a result was wrong.\n\n"
    "  par-bench -a sorting -t uint32 -n 2^10..2^24 -b multi_core,cuda -m device,host --csv sort.csv\n";

const char *const memory_names[MEMORY_KINDS] = {"host", "pinned", "device"};
const bench_type *const bench_types[TYPES] = {&bench_float, &bench_double, &bench_uint32, &bench_uint64};

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("par-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(2);
}

static uint64_t cases_named(const char *word) {
    uint64_t bits = 0;
    for (const bench_case *cases = bench_float.cases, *c = cases; c->name; c++) {
        char with_suffix[64];
        snprintf(with_suffix, sizeof with_suffix, "%s_p", c->name);
        if (!strcmp(word, "all") || !fnmatch(word, c->name, 0) || !fnmatch(word, c->family, 0) ||
            !strcmp(word, with_suffix))
            bits |= UINT64_C(1) << (c - cases);
    }
    if (!bits) give_up("there is no algorithm or family \"%s\"; --list prints them", word);
    return bits;
}

static uint64_t types_named(const char *word) {
    if (!strcmp(word, "all")) return (1 << TYPES) - 1;
    for (int t = 0; t < TYPES; t++) {
        size_t length = strlen(bench_types[t]->name);
        if (!strncmp(word, bench_types[t]->name, length) && (!word[length] || !strcmp(word + length, "_t")))
            return UINT64_C(1) << t;
    }
    give_up("there is no type \"%s\"; choose from float, double, uint32 and uint64", word);
}

static uint64_t backend_named(const char *word) {
    par_backend backend;
    if (par_backend_parse(word, &backend) != PAR_OK)
        give_up("there is no backend \"%s\"; choose from serial, multi_core, cuda and auto", word);
    if (!par_backend_available(backend)) give_up("the backend %s is not available here; par-info says why", word);
    return UINT64_C(1) << backend;
}

static uint64_t memory_named(const char *word) {
    for (int m = 0; m < MEMORY_KINDS; m++)
        if (!strcmp(word, memory_names[m])) return UINT64_C(1) << m;
    give_up("there is no memory \"%s\"; choose from device, host and pinned", word);
}

static uint64_t choose(char *list, uint64_t (*named)(const char *word)) {
    uint64_t bits = 0;
    for (char *word = strtok(list, ", "); word; word = strtok(NULL, ", ")) bits |= named(word);
    return bits ? bits : named("");
}

static size_t parse_size(const char *word) {
    static const char units[] = "kKmMgG";
    char *end;
    double size = strtod(word, &end);
    if (end > word && *end == '^' && end[1]) size = pow(size, strtod(end + 1, &end));
    const char *unit = *end ? strchr(units, *end) : NULL;
    if (unit) size = ldexp(size, 10 * (1 + (int)(unit - units) / 2)), end++;
    if (*end || !(size >= 1 && size <= 0x1p31) || size != floor(size))
        give_up("\"%s\" is not a size from 1 to 2^31; write 1000, 1e6, 2^20 or 4M, with commas only between sizes",
                word);
    return (size_t)size;
}

static void add_sizes(bench_options *o, char *list) {
    for (char *word = strtok(list, ", "); word; word = strtok(NULL, ", ")) {
        char *dots = strstr(word, "..");
        if (dots) *dots = '\0';
        size_t n = parse_size(word), last = dots ? parse_size(dots + 2) : n;
        if (last < n) give_up("the range %s..%s is empty; put the smaller size first", word, dots + 2);
        for (; n <= last; n *= 4) {
            if (o->size_count == MOST_SIZES) give_up("there are more than %d sizes; run them in two goes", MOST_SIZES);
            o->sizes[o->size_count++] = n;
        }
    }
}

static void add_targets(bench_options *o, uint64_t backends, uint64_t memories) {
    static const par_backend order[] = {USING_SERIAL, USING_MULTI_CORE, USING_AUTO, USING_CUDA};
    for (size_t i = 0; i < sizeof order / sizeof *order; i++) {
        par_backend backend = order[i];
        if (backends ? !(backends >> backend & 1) : backend == USING_AUTO || !par_backend_available(backend)) continue;
        for (memory_kind m = HOST; m < MEMORY_KINDS; m++)
            if (backend == USING_CUDA ? memories >> m & 1 : m == HOST)
                o->targets[o->target_count++] = (bench_target){backend, m};
    }
}

static double parse_milliseconds(const char *text) {
    char *end;
    double milliseconds = strtod(text, &end);
    if (end == text || *end || !(milliseconds >= 0 && milliseconds <= 1e6))
        give_up("\"%s\" is not a number of milliseconds", text);
    return milliseconds / 1000;
}

static _Noreturn void list_cases(void) {
    for (const bench_case *c = bench_float.cases; c->name; c++) printf("%-22s %s\n", c->name, c->family);
    exit(0);
}

bench_options parse_options(int argc, char **argv) {
    static const struct option known[] = {{"algorithm", required_argument, NULL, 'a'},
                                          {"type", required_argument, NULL, 't'},
                                          {"size", required_argument, NULL, 'n'},
                                          {"backend", required_argument, NULL, 'b'},
                                          {"memory", required_argument, NULL, 'm'},
                                          {"time", required_argument, NULL, 'T'},
                                          {"csv", required_argument, NULL, 'c'},
                                          {"list", no_argument, NULL, 'l'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    bench_options o = {.budget = 0.02};
    uint64_t backends = 0, memories = 0;
    for (int letter; (letter = getopt_long(argc, argv, "a:t:n:b:m:h", known, NULL)) != -1;) switch (letter) {
        case 'a': o.cases |= choose(optarg, cases_named); break;
        case 't': o.types |= choose(optarg, types_named); break;
        case 'n': add_sizes(&o, optarg); break;
        case 'b': backends |= choose(optarg, backend_named); break;
        case 'm': memories |= choose(optarg, memory_named); break;
        case 'T': o.budget = parse_milliseconds(optarg); break;
        case 'c': o.csv = optarg; break;
        case 'l': list_cases();
        case 'h': fputs(help, stdout); exit(0);
        default: give_up("--help lists the options");
        }
    if (optind < argc)
        give_up("\"%s\" belongs to no option; for an algorithm, write -a %s", argv[optind], argv[optind]);

    if (!o.cases) o.cases = cases_named("all");
    if (!o.types) o.types = types_named("float");
    if (!o.size_count) add_sizes(&o, (char[]){"2^10,2^16,2^22"});
    add_targets(&o, backends, memories ? memories : 1 << DEVICE);
    return o;
}
