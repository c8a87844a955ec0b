#include "shared.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

PAR_FUNCTION(int, nothing_special, (int x), { return x; });

void need_nvrtc(void) {
    if (par_compile_check(nothing_special) == PAR_ERROR_UNAVAILABLE) skip_test();
}

static char folder[PATH_MAX];

static int remove_one(const char *path, const struct stat *status, int kind, struct FTW *position) {
    (void)status, (void)kind, (void)position;
    return remove(path);
}

__attribute__((destructor)) static void remove_folder(void) {
    if (*folder) nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

void enter_new_folder(void) {
    const char *root = getenv("TMPDIR");
    remove_folder();
    snprintf(folder, sizeof folder, "%s/parallel-test-XXXXXX", root ? root : "/tmp");
    CHECK(mkdtemp(folder) && chdir(folder) == 0);
}

const char *beside_this_program(const char *name) {
    static char path[PATH_MAX + NAME_MAX + 1];
    if (!realpath("/proc/self/exe", path)) return "";
    snprintf(strrchr(path, '/') + 1, NAME_MAX, "%s", name);
    return path;
}

void write_file(const char *path, const void *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    CHECK(file);
    size_t written = fwrite(bytes, 1, size, file);
    CHECK(fclose(file) == 0 && written == size);
}

char *read_file(const char *path, size_t *size) {
    static char bytes[(1 << 16) + 1];
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t length = fread(bytes, 1, sizeof bytes - 1, file);
    fclose(file);
    bytes[length] = '\0';
    if (size) *size = length;
    return bytes;
}

void clear_output(void) { write_file("output", "", 0); }
const char *output(void) { return read_file("output", NULL); }

pid_t start_program(const char *const *words) {
    pid_t child = fork();
    CHECK(child >= 0);
    if (child) return child;
    int file = open("output", O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    dup2(file, STDOUT_FILENO);
    dup2(file, STDERR_FILENO);
    for (const char *equals; (equals = strchr(*words, '=')); words++) {
        char name[64];
        snprintf(name, sizeof name, "%.*s", (int)(equals - *words), *words);
        if (equals[1])
            setenv(name, equals + 1, 1);
        else
            unsetenv(name);
    }
    execvp(*words, (char *const *)words);
    _exit(127);
}

int wait_for(pid_t child) {
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}
