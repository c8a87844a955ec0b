#include "support/check.h"

#include "support/arrays.h"
#include "support/random.h"
#include "support/target.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void (*print_case)(void);

void fail_at(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\n  on %s, ", target_name(target));
    print_seed();
    if (print_case) print_case();
    print_arrays();
    end_failed_test(file, line);
}

void check_equal(const char *file, int line, const char *text, long double got, long double wanted) {
    if (got != wanted && !(isnan(got) && isnan(wanted)))
        fail_at(file, line, "%s is %.21Lg, not %.21Lg", text, got, wanted);
}

void check_ok(const char *file, int line, par_status status) {
    if (status != PAR_OK) fail_at(file, line, "%s: %s", par_status_name(status), par_last_error());
}

static bool is_recording;

void begin_run(void) {
    is_recording = number_from_environment("PAR_TEST_RECORDED", 0);
    if (is_recording)
        OK(par_record(queue));
    else
        upload_arrays();
}

/* The refusals that the manual lists. */
static bool cannot_be_recorded(const char *message) {
    return strstr(message, "this algorithm cannot") || strstr(message, "with a comparator cannot") ||
           strstr(message, "for a count, a radius") || strstr(message, "cannot copy it");
}

/* The twins get their contents only after the recording, and then twice. */
bool end_run(par_status *outcome) {
    if (!is_recording) return true;
    is_recording = false;
    par_recording *recording;
    *outcome = par_record_end(queue, &recording);
    for (int round = 0; round < 2 && *outcome == PAR_OK; round++) {
        upload_arrays();
        *outcome = par_replay(recording, 1);
    }
    par_recording_free(recording);
    if (*outcome != PAR_ERROR_ARGUMENT || !cannot_be_recorded(par_last_error())) return true;
    upload_arrays();
    return false;
}

void check_ran(const char *file, int line, par_status status) {
    check_ok(file, line, status);
    if (target.backend != USING_AUTO && par_last_backend() != target.backend)
        fail_at(file, line, "the call ran on %s", par_backend_name(par_last_backend()));
}

/* Compilers differ on which line of a long call is its own. */
static bool names_site(const char *message, const char *file, int line) {
    const char *found = strstr(message, file);
    return found && labs(strtol(found + strlen(file) + 1, NULL, 10) - line) <= 2;
}

static bool names_algorithm(const char *message, const char *call) {
    const char *end = strstr(call, "_p(");
    return !end || memmem(message, strlen(message), call, (size_t)(end - call) + strlen("_p"));
}

void check_refused(const char *file, int line, const char *call, par_status status, par_status wanted,
                   const char *words) {
    const char *message = status == PAR_OK ? "" : par_last_error();
    if (status != wanted)
        fail_at(file, line, "got %s, not %s: %s", par_status_name(status), par_status_name(wanted), message);
    if (!names_site(message, file, line)) fail_at(file, line, "the message lacks the file or line: %s", message);
    if (!names_algorithm(message, call)) fail_at(file, line, "the message lacks the algorithm: %s", message);
    if (!strstr(message, words)) fail_at(file, line, "the message lacks \"%s\": %s", words, message);
    if (!strstr(message, "; ")) fail_at(file, line, "the message has no remedy: %s", message);
}
