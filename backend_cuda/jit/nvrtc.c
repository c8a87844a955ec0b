#include "backend_cuda/jit/nvrtc.h"

#include "backend_cuda/build_facts.h"
#include "backend_cuda/jit/bundle.h"
#include "backend_cuda/jit/large_stack.h"
#include "backend_cuda/jit/nvrtc_guard.h"
#include "backend_cuda/runtime/driver.h"

#include <dlfcn.h>
#include <fenv.h>
#include <limits.h>
#include <locale.h>
#include <nvrtc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// clang-format off
#define FUNCTIONS(X)                                                                                                   \
    X(Version) X(GetNumSupportedArchs) X(GetSupportedArchs) X(CreateProgram) X(DestroyProgram) X(AddNameExpression)    \
    X(CompileProgram) X(GetProgramLogSize) X(GetProgramLog) X(GetLoweredName) X(GetCUBINSize) X(GetCUBIN)              \
    X(GetPTXSize) X(GetPTX) X(GetErrorString)
// clang-format on

/* Versions are written as the driver writes them: 12040 is 12.4. */
enum { OLDEST_VERSION = 12040, FIRST_WITH_OWN_CACHE = 12090 };
enum { OLDEST_GPU = 75, MAX_ARCHITECTURES = 128 };

const char *const par_nvrtc_options[] = {"-std=c++20", "-default-device", "--device-int128",
                                         "--modify-stack-limit=false", "-w"};

static struct {
#define MEMBER(name) __typeof__(nvrtc##name) *(name);
    FUNCTIONS(MEMBER)
    int version; /* 0 if it is missing */
    int architectures[MAX_ARCHITECTURES], architecture_count;
    char path[PATH_MAX];
    char tried[600];
} nvrtc;

static int major_of(int version) { return version / 1000; }
static int minor_of(int version) { return version % 1000 / 10; }

static void note_place(const char *place, const char *remark) {
    size_t used = strlen(nvrtc.tried);
    if (!place || strstr(nvrtc.tried, place)) return;
    snprintf(nvrtc.tried + used, sizeof nvrtc.tried - used, "%s%.200s%s", used ? ", " : "", place, remark);
}

/* NVRTC opens libnvrtc-builtins by its bare name, which fails if their folder is not on the loader's path. */
static void preload_builtins(void) {
    const char *slash = strrchr(nvrtc.path, '/');
    char path[PATH_MAX + 64];
    if (!slash) return;
    snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d", (int)(slash - nvrtc.path), nvrtc.path,
             major_of(nvrtc.version), minor_of(nvrtc.version));
    (void)dlopen(path, RTLD_LAZY | RTLD_LOCAL);
}

static bool try_file(const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library) return false;
    bool usable = true;
    int major = 0, minor = 0;
#define RESOLVE(name) usable &= (*(void **)&nvrtc.name = dlsym(library, "nvrtc" #name)) != NULL;
    FUNCTIONS(RESOLVE)
    usable = usable && nvrtc.Version(&major, &minor) == NVRTC_SUCCESS && major * 1000 + minor * 10 >= OLDEST_VERSION &&
             nvrtc.GetNumSupportedArchs(&nvrtc.architecture_count) == NVRTC_SUCCESS &&
             nvrtc.architecture_count <= MAX_ARCHITECTURES &&
             nvrtc.GetSupportedArchs(nvrtc.architectures) == NVRTC_SUCCESS;
    if (!usable) {
        note_place(path, " (not NVRTC 12.4 or later)");
        dlclose(library);
        return false;
    }
    Dl_info info;
    snprintf(nvrtc.path, sizeof nvrtc.path, "%s", dladdr(*(void **)&nvrtc.Version, &info) ? info.dli_fname : path);
    nvrtc.version = major * 1000 + minor * 10;
    preload_builtins();
    return true;
}

/* A place is a toolkit's root, a folder of libraries, or "" for the loader's path. */
static bool try_place(const char *place, const char *name) {
    static const char *const below[] = {"/", "/lib64/", "/lib/"};
    char path[PATH_MAX];
    if (!*place) return try_file(name);
    for (size_t k = 0; k < sizeof below / sizeof *below; k++)
        if (snprintf(path, sizeof path, "%s%s%s", place, below[k], name) < PATH_MAX && try_file(path)) return true;
    return false;
}

/* The newest major version wins, wherever it is, unless the driver may be too old for its code. */
static void search(const char *const *places, size_t count) {
    bool takes_13 = (par_driver_version() ? par_driver_version() : CUDA_VERSION) >= 13000;
    const char *const names[] = {takes_13 ? "libnvrtc.so.13" : "libnvrtc.so.12",
                                 takes_13 ? "libnvrtc.so.12" : "libnvrtc.so.13", "libnvrtc.so"};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++)
        for (size_t p = 0; p < count; p++)
            if (places[p] && try_place(places[p], names[n])) return;
    for (size_t p = 0; p < count; p++) note_place(places[p] && !*places[p] ? "the loader's path" : places[p], "");
}

static void load(void) {
    const char *chosen = secure_getenv("PAR_NVRTC");
    const char *const usual[] = {"", secure_getenv("CUDA_HOME"), PAR_BUILD_TOOLKIT, "/usr/local/cuda"};
    struct stat status;
    char path[PATH_MAX];
    if (!chosen || !*chosen)
        search(usual, sizeof usual / sizeof *usual);
    else if (!realpath(chosen, path) || stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        search(&chosen, 1);
    else if (!try_file(path))
        note_place(chosen, "");
    (void)dlerror(); /* clears the errors of the files that were tried, which are not the caller's */
}

bool par_describe_nvrtc(char *text, size_t size) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (nvrtc.version)
        snprintf(text, size, "%d.%d, %s", major_of(nvrtc.version), minor_of(nvrtc.version), nvrtc.path);
    else
        snprintf(text, size,
                 "NVRTC, which compiles functions for the GPU, was not found in %s; install it (it is part of the "
                 "CUDA Toolkit), or set PAR_NVRTC to libnvrtc.so or its folder",
                 nvrtc.tried);
    return nvrtc.version != 0;
}

typedef struct {
    int architecture, oldest_driver;
    bool native;
} target;

/* Native code loads on any driver of NVRTC's major version; PTX needs a driver as new as NVRTC. */
static bool choose_target(const par_nvrtc_job *job, target *to, par_text *log) {
    int wanted = job->architecture ? job->architecture : (int)par_max64(nvrtc.architectures[0], OLDEST_GPU);
    *to = (target){0};
    for (int i = 0; i < nvrtc.architecture_count; i++)
        if (nvrtc.architectures[i] <= wanted && nvrtc.architectures[i] > to->architecture)
            to->architecture = nvrtc.architectures[i];
    to->native = to->architecture == wanted;
    to->oldest_driver = to->native ? major_of(nvrtc.version) * 1000 : nvrtc.version;
    if (to->architecture && (!job->driver_version || job->driver_version >= to->oldest_driver)) return true;
    par_text_printf(log,
                    "NVRTC %d.%d (%s) cannot compile for an sm_%d GPU under a driver for CUDA %d.%d; %s PAR_NVRTC to "
                    "an NVRTC that suits both",
                    major_of(nvrtc.version), minor_of(nvrtc.version), nvrtc.path, wanted, major_of(job->driver_version),
                    minor_of(job->driver_version), to->architecture ? "update the driver, or set" : "set");
    return false;
}

typedef struct {
    nvrtcProgram program;
    const char *options[PAR_NVRTC_OPTIONS + 4];
    int count;
    nvrtcResult result;
} compilation;

/* Some versions call setlocale, and none should read or round numbers the caller's way. */
static void *compile_in_c_locale(void *argument) {
    compilation *c = argument;
    char *before = strdup(setlocale(LC_ALL, NULL));
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    c->result = NVRTC_ERROR_OUT_OF_MEMORY;
    if (before && plain) {
        locale_t own = uselocale(plain);
        fenv_t rounding;
        fegetenv(&rounding);
        fesetenv(FE_DFL_ENV);
        c->result = nvrtc.CompileProgram(c->program, c->count, c->options);
        fesetenv(&rounding);
        uselocale(own);
        if (strcmp(before, setlocale(LC_ALL, NULL)) != 0) (void)setlocale(LC_ALL, before);
    }
    if (plain) freelocale(plain);
    free(before);
    return NULL;
}

static nvrtcResult compile(nvrtcProgram program, const par_nvrtc_job *job, const target *to) {
    compilation c = {.program = program, .count = PAR_NVRTC_OPTIONS};
    char architecture[32];
    memcpy(c.options, par_nvrtc_options, sizeof par_nvrtc_options);
    snprintf(architecture, sizeof architecture, "-arch=%s_%d", to->native ? "sm" : "compute", to->architecture);
    c.options[c.count++] = architecture;
    c.options[c.count++] = job->contract ? "--fmad=true" : "--fmad=false";
    /* Leaving out the declarations of textures and of the CUDA runtime saves a sixth of an empty compilation. */
    c.options[c.count++] = "--minimal";
    /* NVRTC's own cache would start the CUDA driver. */
    if (nvrtc.version >= FIRST_WITH_OWN_CACHE) c.options[c.count++] = "--no-cache";
    c.result = nvrtc.AddNameExpression(program, job->kernel);
    if (c.result == NVRTC_SUCCESS) par_run_loader_work_on_large_stack(compile_in_c_locale, &c);
    return c.result;
}

static nvrtcResult take_image(nvrtcProgram program, const char *kernel, bool native, par_kernel_image *image) {
    const char *symbol;
    nvrtcResult result = nvrtc.GetLoweredName(program, kernel, &symbol);
    if (result == NVRTC_SUCCESS) result = (native ? nvrtc.GetCUBINSize : nvrtc.GetPTXSize)(program, &image->size);
    if (result != NVRTC_SUCCESS) return result;
    image->symbol = strdup(symbol);
    image->code = malloc(image->size);
    result = image->symbol && image->code ? (native ? nvrtc.GetCUBIN : nvrtc.GetPTX)(program, image->code)
                                          : NVRTC_ERROR_OUT_OF_MEMORY;
    if (result != NVRTC_SUCCESS) par_free_image(image);
    return result;
}

static void take_log(nvrtcProgram program, nvrtcResult result, par_text *log) {
    size_t size = 0;
    if (!program || nvrtc.GetProgramLogSize(program, &size) != NVRTC_SUCCESS || size <= 1) {
        par_text_put(log, nvrtc.GetErrorString(result));
        return;
    }
    char *text = calloc(size, 1);
    if (text && nvrtc.GetProgramLog(program, text) == NVRTC_SUCCESS)
        par_text_put(log, text);
    else
        log->failed = true;
    free(text);
}

static par_status load_and_compile(const par_nvrtc_job *job, par_kernel_image *image, int *oldest_driver,
                                   par_text *log) {
    char description[sizeof nvrtc.tried + 200];
    target to;
    if (!par_describe_nvrtc(description, sizeof description)) {
        par_text_put(log, description);
        return PAR_ERROR_UNAVAILABLE;
    }
    if (!choose_target(job, &to, log)) return PAR_ERROR_UNAVAILABLE;
    *oldest_driver = to.oldest_driver;

    nvrtcProgram program = NULL;
    nvrtcResult result =
        nvrtc.CreateProgram(&program, job->source, "kernel.cu", par_bundle_count, par_bundle_texts, par_bundle_names);
    if (result == NVRTC_SUCCESS) result = compile(program, job, &to);
    if (result == NVRTC_SUCCESS) result = take_image(program, job->kernel, to.native, image);
    if (result != NVRTC_SUCCESS) take_log(program, result, log);
    if (program) nvrtc.DestroyProgram(&program);
    switch (result) {
    case NVRTC_SUCCESS: return PAR_OK;
    case NVRTC_ERROR_OUT_OF_MEMORY: return PAR_ERROR_MEMORY;
    case NVRTC_ERROR_BUILTIN_OPERATION_FAILURE:
        par_text_printf(log, "; NVRTC %s needs its libnvrtc-builtins beside it", description);
        return PAR_ERROR_UNAVAILABLE;
    default: return PAR_ERROR_COMPILE;
    }
}

par_status par_nvrtc_compile(const par_nvrtc_job *job, par_kernel_image *image, int *oldest_driver, par_text *log) {
    const char *absence = par_enter_nvrtc();
    if (absence) {
        par_text_put(log, absence);
        return PAR_ERROR_UNAVAILABLE;
    }
    par_status status = load_and_compile(job, image, oldest_driver, log);
    par_leave_nvrtc();
    return status;
}
