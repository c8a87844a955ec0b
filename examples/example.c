#include "example.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const char *program = "example";

void example_fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

static void fail_on_error(par_status status, const char *message, void *context) {
    (void)status, (void)context;
    example_fail("%s", message);
}

par_backend example_start(int argc, char **argv, int most, const char *usage) {
    const char *slash = strrchr(argv[0], '/');
    program = slash ? slash + 1 : argv[0];

    par_backend backend = USING_AUTO;
    bool help = argc > 1 && (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h"));
    if (help || argc > most + 2 || (argc > 1 && par_backend_parse(argv[1], &backend) != PAR_OK)) {
        fprintf(help ? stdout : stderr, "usage: %s [auto|serial|multi_core|cuda|fastest %s]\n", program, usage);
        exit(help ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    par_set_error_handler(fail_on_error, NULL);
    return backend;
}

size_t example_count(int argc, char **argv, int position, size_t otherwise, size_t most) {
    if (position >= argc) return otherwise;
    char *end;
    long long count = strtoll(argv[position], &end, 10);
    if (*end || count < 1 || (size_t)count > most)
        example_fail("\"%s\" is not a whole number from 1 to %zu", argv[position], most);
    return (size_t)count;
}

void *example_alloc(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) example_fail("no memory for %zu elements of %zu bytes", count, size);
    return memory;
}

unsigned char *example_read(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    if (!file) example_fail("%s: %s", path, strerror(errno));
    unsigned char *bytes = NULL;
    *size = 0;
    for (size_t room = 1 << 16; !bytes || !feof(file); room *= 2) {
        unsigned char *larger = realloc(bytes, room);
        if (!larger) example_fail("%s: too large for memory", path);
        bytes = larger;
        *size += fread(bytes + *size, 1, room - *size, file);
        if (ferror(file)) example_fail("%s: %s", path, strerror(errno));
    }
    fclose(file);
    bytes[*size] = 0; /* the last read fell short, so there is room */
    return bytes;
}

double example_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void example_report(double start) {
    par_backend backend = par_last_backend();
    printf("ran on %s in %.3f ms%s\n", par_backend_name(backend), (example_seconds() - start) * 1e3,
           backend == USING_CUDA ? ", counting what first calls spend on starting and compiling" : "");
}
