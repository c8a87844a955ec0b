#include "core/error.h"

#include "core/lock.h"
#include "core/settings.h"

#include <stdio.h>
#include <string.h>

static _Thread_local struct {
    char text[2048];
    size_t cause;
} last;

static void print_error(par_status status, const char *message, void *context) {
    (void)context;
    fprintf(stderr, "libparallel: %s [%s]\n", message, par_status_name(status));
}

static struct {
    void (*function)(par_status, const char *, void *);
    void *context;
} handler = {print_error, NULL};

void par_set_error(const par_call *call, const char *format, va_list args) {
    if (call && call->site.file)
        snprintf(last.text, sizeof last.text, "%.600s:%u: %s: ", call->site.file, call->site.line, call->algorithm);
    else
        snprintf(last.text, sizeof last.text, "%s: ", call && call->algorithm ? call->algorithm : "libparallel");
    last.cause = strlen(last.text);
    vsnprintf(last.text + last.cause, sizeof last.text - last.cause, format, args);
}

void par_extend_error(const char *more) {
    size_t length = strlen(last.text);
    snprintf(last.text + length, sizeof last.text - length, "%s", more);
}

par_status par_fail(const par_call *call, par_status status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    par_set_error(call, format, args);
    va_end(args);
    return status;
}

par_status par_arena_is_full(const par_call *call) {
    return par_fail(call, PAR_ERROR_MEMORY, "there is no host memory left to describe the call; free some");
}

par_status par_report(par_status status) {
    if (status == PAR_OK) return status;
    par_lock();
    __typeof__(handler) now = handler;
    par_unlock();
    if (now.function) now.function(status, last.text, now.context);
    return status;
}

void par_log(const char *format, ...) {
    if (!par_get_settings()->log) return;
    char line[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    fprintf(stderr, "libparallel: %s\n", line);
}

const char *par_last_error(void) { return last.text; }
const char *par_last_cause(void) { return last.text + last.cause; }

void par_set_error_handler(void (*function)(par_status, const char *, void *), void *context) {
    par_lock();
    handler.function = function;
    handler.context = context;
    par_unlock();
}

const char *par_status_name(par_status status) {
    static const char *const names[] = {"PAR_OK",
                                        "PAR_ERROR_ARGUMENT",
                                        "PAR_ERROR_TYPE",
                                        "PAR_ERROR_OVERLAP",
                                        "PAR_ERROR_UNAVAILABLE",
                                        "PAR_ERROR_COMPILE",
                                        "PAR_ERROR_MEMORY",
                                        "PAR_ERROR_RANGE",
                                        "PAR_ERROR_DEVICE"};
    return status >= PAR_OK && status <= PAR_ERROR_DEVICE ? names[status] : "an unknown status";
}
