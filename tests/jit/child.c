#include "child.h"

#include "backend_cuda/jit/compile.h"
#include "backend_cuda/jit/nvrtc.h"
#include "core/registry.h"

#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { WRONG_RESULT = 100, NOBODY = 65534 };

PAR_FUNCTION(double, plus_0, (double x), { return x * 1.5; });
PAR_FUNCTION(double, plus_1, (double x), { return x * 1.5 + 1; });
PAR_FUNCTION(double, plus_2, (double x), { return x * 1.5 + 2; });

static const char *mock_path(void) { return beside_this_program("mock-nvrtc.so"); }

const char *child_role(void) {
    if (target.backend == USING_CUDA) return "PAR_TEST_ROLE=gpu";
    if (access(mock_path(), R_OK) != 0) skip_test();
    return "PAR_TEST_ROLE=mock";
}

static bool twist(const char *word) {
    const char *words = getenv("TWIST");
    return words && strstr(words, word);
}

/* The linker sends the cache's calls here. */
ssize_t __real_write(int file, const void *bytes, size_t size);
int __real_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags);

static bool link_refused;

int __wrap_linkat(int from_folder, const char *from, int to_folder, const char *to, int flags) {
    if (!(link_refused = twist("no-links"))) return __real_linkat(from_folder, from, to_folder, to, flags);
    errno = EPERM;
    return -1;
}

ssize_t __wrap_write(int file, const void *bytes, size_t size) {
    if (!(twist("full-disk") || twist("killed")) || twist("no-links") != link_refused)
        return __real_write(file, bytes, size);
    if (lseek(file, 0, SEEK_CUR) == 0) return __real_write(file, bytes, size / 2);
    if (twist("killed")) raise(SIGKILL);
    errno = ENOSPC;
    return -1;
}

static double (*chosen_function(void))(double) {
    size_t k = number_from_environment("FUNCTION", 0);
    return k == 0 ? plus_0 : k == 1 ? plus_1 : plus_2;
}

static int run_on_gpu(void) {
    double x[] = {1, 2, 3}, y[3];
    par_set_fallback(false);
    par_status status = transform_p(x, 3, y, chosen_function(), USING_CUDA);
    for (int i = 0; i < 3 && status == PAR_OK; i++)
        if (y[i] != chosen_function()(x[i])) return WRONG_RESULT;
    return status;
}

static int get_kernel(void) {
    const par_call call = {.site = PAR_HERE_, .algorithm = "child"};
    par_definition *function = par_find_function((void (*)(void))chosen_function());
    const par_kernel_request request = {"check.cuh",
                                        "check<f0>",
                                        &function,
                                        1,
                                        (int)number_from_environment("GPU", 90),
                                        (int)number_from_environment("DRIVER", 13000)};
    par_kernel_image image;
    par_status status = par_compile_kernel(&call, &request, &image);
    if (status != PAR_OK) return puts(par_last_error()), status;
    printf("code: %.*s\n", (int)image.size, (const char *)image.code);
    par_free_image(&image);
    return PAR_OK;
}

static void *stall(void *unused) { return get_kernel(), unused; }

/* Returns in a process forked while another thread was inside NVRTC. */
static void fork_in_mid_compile(void) {
    int ends[2];
    char text[16];
    pthread_t thread;
    if (pipe(ends) != 0) _exit(WRONG_RESULT);
    snprintf(text, sizeof text, "%d", ends[1]);
    setenv("MOCK_STALL", text, 1);
    if (pthread_create(&thread, NULL, stall, NULL) != 0 || read(ends[0], text, 1) != 1) _exit(WRONG_RESULT);
    pid_t child = fork();
    if (child) _exit(wait_for(child));
    alarm(20);
}

static void apply_twists(void) {
    char text[1000];
    const char *locale = getenv("LOCALE");
    if (twist("nobody") && par_describe_nvrtc(text, sizeof text) && geteuid() == 0 && setuid(NOBODY) != 0)
        _exit(WRONG_RESULT);
    if (twist("thread-locale"))
        uselocale(newlocale(LC_ALL_MASK, locale, (locale_t)0));
    else if (twist("locale"))
        setlocale(LC_ALL, locale);
    if (twist("fork")) fork_in_mid_compile();
}

__attribute__((constructor)) static void act_as_child(void) {
    const char *role = getenv("PAR_TEST_ROLE");
    if (!role) return;
    if (strcmp(role, "mock") == 0 && !getenv("NO_NVRTC")) setenv("PAR_NVRTC", mock_path(), 1);
    if (getenv("NO_NVRTC")) setenv("PAR_NVRTC", getenv("NO_NVRTC"), 1);
    apply_twists();
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    if (twist("small-files")) setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, limit.rlim_max});
    int status = strcmp(role, "gpu") == 0 ? run_on_gpu() : get_kernel();
    setrlimit(RLIMIT_FSIZE, &limit);
    printf("locale: %s 0%s5\n", nl_langinfo(CODESET), nl_langinfo(RADIXCHAR));
    fflush(stdout);
    _exit(status);
}
