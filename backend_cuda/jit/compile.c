#include "backend_cuda/jit/compile.h"

#include "backend_cuda/jit/bundle.h"
#include "backend_cuda/jit/cache.h"
#include "backend_cuda/jit/hash.h"
#include "backend_cuda/jit/large_stack.h"
#include "backend_cuda/jit/name_list.h"
#include "backend_cuda/jit/nvrtc.h"
#include "backend_cuda/jit/write.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

static par_status out_of_memory(const par_call *call) {
    return par_fail(call, PAR_ERROR_MEMORY, "there is no memory left to compile for the GPU; free some and try again");
}

typedef struct {
    const par_definition *function;
    int index;
    par_text *source;
    par_refusal *refusal;
    par_status status;
} writing;

static void *write_function(void *argument) {
    writing *w = argument;
    w->status = par_write_function(w->function, w->index, w->source, w->refusal);
    return NULL;
}

static par_status translate(const par_definition *function, int index, par_text *source, par_refusal *refusal) {
    writing w = {function, index, source, refusal, PAR_OK};
    par_run_on_large_stack(write_function, &w);
    return w.status;
}

static par_status add_function(const par_call *call, const par_definition *function, int index, par_text *source) {
    par_refusal refusal;
    par_status status = translate(function, index, source, &refusal);
    if (status == PAR_OK) return PAR_OK;
    if (status == PAR_ERROR_MEMORY) return out_of_memory(call);
    const par_source *own = &function->source;
    if (refusal.where == own)
        return par_fail(call, status, "`%s` (%s:%u) cannot run on the GPU: %s", function->name, own->file, own->line,
                        refusal.text);
    return par_fail(call, status, "`%s` (%s:%u) cannot run on the GPU: at %s:%u, %s", function->name, own->file,
                    own->line, refusal.where->file, refusal.where->line, refusal.text);
}

/* Leaves out where the text came from, so that moving a function does not recompile it. */
static void add_without_line_directives(par_text *out, const par_text *source) {
    out->failed |= source->failed;
    for (const char *line = source->data; !out->failed && *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (strncmp(line, "#line ", 6) != 0) par_text_add(out, line, length);
        line += length;
    }
}

/* The first error of an NVRTC log. Later ones usually follow from it. */
static const char *first_error(par_text *log) {
    char *line = strstr(log->data, "error");
    if (!line) line = log->data;
    while (line > log->data && line[-1] != '\n') line--;
    line[strcspn(line, "\n")] = '\0';
    return line;
}

/* Lists each name that an NVRTC log quotes between `before` and `after`. */
static void list_quoted(const char *log, const char *before, const char *after, const char *prefix,
                        par_name_list *list) {
    for (const char *at = log; (at = strstr(at, before));) {
        at += strlen(before);
        size_t length = strcspn(at, "\"\n");
        if (strncmp(at + length, after, strlen(after)) == 0) par_list_name(list, prefix, at, length);
    }
}

/* Says which names a C++ function lacks, all at once. Returns false if the log names none. */
static bool describe_missing_names(const char *log, char *text, size_t size) {
    par_name_list own = {0}, standard = {0};
    list_quoted(log, "error: identifier \"", "\" is undefined", "", &own);
    list_quoted(log, "::std\" has no member \"", "\"", "std::", &standard);
    size_t used = 0;
    if (standard.count)
        used = (size_t)snprintf(text, size, "the GPU's C++ library has no %s; write that part in plain C++%s",
                                standard.text, own.count ? ". Also, " : "");
    if (own.count) par_describe_undefined(&own, text + used, size - used);
    return own.count || standard.count;
}

/* Reports a failure of NVRTC, on `function` or, if that is NULL, on the library's own code. */
static par_status report(const par_call *call, par_status status, const par_definition *function, par_text *log) {
    if (status == PAR_ERROR_MEMORY || log->failed) return out_of_memory(call);
    if (status != PAR_ERROR_COMPILE) return par_fail(call, status, "%s", log->data);
    char missing[2 * sizeof(par_name_list) + 300];
    if (function && describe_missing_names(log->data, missing, sizeof missing))
        return par_fail(call, status, "`%s` (%s:%u) cannot run on the GPU: %s", function->name, function->source.file,
                        function->source.line, missing);
    const char *error = first_error(log);
    if (!function)
        return par_fail(call, status, "NVRTC refused the library's kernel: %.600s; use a CPU backend for this call",
                        error);
    const char *remedy = "; rewrite that part, or use a CPU backend";
    if (strstr(error, "static assertion")) remedy = "";
    if (strstr(error, "incomplete") || strstr(error, "Unresolved extern"))
        remedy = "; define it in a PAR_CODE above the function";
    return par_fail(call, status, "`%s` (%s:%u) cannot run on the GPU: %.600s%s", function->name, function->source.file,
                    function->source.line, error, remedy);
}

static par_status write_kernel(const par_call *call, const par_kernel_request *request, par_text *source) {
    par_text_printf(source, "#include \"%s\"\n", request->header);
    for (int k = 0; k < request->function_count; k++) {
        par_status status = add_function(call, request->functions[k], k, source);
        if (status != PAR_OK) return status;
    }
    /* A constexpr function gives each address. If a variable held it, NVRTC would emit the user's code twice. */
    for (int k = 0; k < request->function_count; k++) par_text_printf(source, "#define f%d f%d()\n", k, k);
    par_text_printf(source, "#line 1 \"kernel.cu\"\nnamespace par { constexpr auto instance() { return &%s; } }\n",
                    request->kernel);
    return source->failed ? out_of_memory(call) : PAR_OK;
}

par_status par_compile_function(const par_call *call, par_definition *function) {
    const par_kernel_request request = {"check.cuh", "check<f0>", &function, 1, 0, 0};
    par_text source = {0}, log = {0};
    par_kernel_image image = {0};
    int oldest_driver;
    par_status status = write_kernel(call, &request, &source);
    if (status == PAR_OK) {
        const par_nvrtc_job job = {.source = source.data, .kernel = "par::instance()"};
        status = par_nvrtc_compile(&job, &image, &oldest_driver, &log);
        if (status != PAR_OK) status = report(call, status, function, &log);
    }
    par_free_image(&image);
    par_text_free(&source);
    par_text_free(&log);
    return status;
}

static bool may_contract(const par_kernel_request *request) {
    for (int k = 0; k < request->function_count; k++)
        if (!(request->functions[k]->source.flags & PAR_DEFINED_FAST_MATH_)) return false;
    return request->function_count > 0;
}

/* The cache's key leaves out NVRTC's version, so that a warm cache works where there is no NVRTC. */
static void write_key(const par_nvrtc_job *job, const par_text *source, par_text *key) {
    par_text_printf(key, "libparallel %s %s sm_%d fmad=%d", PAR_VERSION_STRING, par_bundle_digest, job->architecture,
                    job->contract);
    for (int i = 0; i < PAR_NVRTC_OPTIONS; i++) par_text_printf(key, " %s", par_nvrtc_options[i]);
    par_text_put(key, "\n");
    add_without_line_directives(key, source);
}

static long milliseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void log_kernel(const char *event, const par_kernel_request *request, long start) {
    par_log("%s: %s for sm_%d in %ld ms: %s", event, request->function_count ? request->functions[0]->name : "built-in",
            request->architecture, milliseconds() - start, request->kernel);
}

/* Compiling each function alone finds the one to blame. */
static par_status report_kernel(const par_call *call, const par_kernel_request *request, par_status status,
                                par_text *log) {
    for (int k = 0; status == PAR_ERROR_COMPILE && k < request->function_count; k++) {
        par_status alone = par_compile_function(call, request->functions[k]);
        if (alone != PAR_OK) return alone;
    }
    return report(call, status, NULL, log);
}

static par_status load_or_compile(const par_call *call, const par_kernel_request *request, const par_text *source,
                                  par_kernel_image *image) {
    const par_nvrtc_job job = {source->data, "par::instance()", may_contract(request), request->architecture,
                               request->driver_version};
    par_text key = {0}, log = {0};
    par_status status = PAR_OK;
    long start = milliseconds();
    int oldest_driver;
    write_key(&job, source, &key);
    if (key.failed) {
        status = out_of_memory(call);
    } else if (par_cache_load(key.data, request->driver_version, image)) {
        log_kernel("cache hit", request, start);
    } else if ((status = par_nvrtc_compile(&job, image, &oldest_driver, &log)) == PAR_OK) {
        log_kernel("compiled", request, start);
        par_cache_store(key.data, oldest_driver, image);
    } else {
        status = report_kernel(call, request, status, &log);
    }
    par_text_free(&key);
    par_text_free(&log);
    return status;
}

par_status par_compile_kernel(const par_call *call, const par_kernel_request *request, par_kernel_image *image) {
    par_text source = {0};
    *image = (par_kernel_image){0};
    par_status status = write_kernel(call, request, &source);
    if (status == PAR_OK) status = load_or_compile(call, request, &source, image);
    par_text_free(&source);
    return status;
}

/* Returns false if memory ran out. A function that is refused has no code, so its refusal is hashed instead. */
static bool hash_function(const par_definition *function, par_hash *hash) {
    par_text source = {0}, key = {0};
    par_refusal refusal;
    par_status status = translate(function, 0, &source, &refusal);
    par_text_printf(&key, "%u\n", function->source.flags & PAR_DEFINED_FAST_MATH_);
    if (status == PAR_OK)
        add_without_line_directives(&key, &source);
    else if (status != PAR_ERROR_MEMORY)
        par_text_printf(&key, "%s:%u %s %s", function->source.file, function->source.line, function->name,
                        refusal.text);
    bool whole = status != PAR_ERROR_MEMORY && !key.failed;
    *hash = par_hash_more(PAR_EMPTY_HASH, key.data, key.length);
    par_text_free(&source);
    par_text_free(&key);
    return whole;
}

void par_function_digest(par_definition *function, uint64_t digest[2]) {
    static atomic_uint_fast64_t failures;
    uint64_t *saved = function->state.digest;
    par_hash hash;
    if ((digest[0] = __atomic_load_n(&saved[0], __ATOMIC_ACQUIRE))) {
        digest[1] = __atomic_load_n(&saved[1], __ATOMIC_RELAXED);
    } else if (hash_function(function, &hash)) {
        digest[0] = (uint64_t)hash | 1, digest[1] = (uint64_t)(hash >> 64);
        __atomic_store_n(&saved[1], digest[1], __ATOMIC_RELAXED);
        __atomic_store_n(&saved[0], digest[0], __ATOMIC_RELEASE);
    } else {
        digest[1] = failures++; /* out of memory: a digest that equals no other, and is not saved */
    }
}
