/* The disk cache, as processes meet it. */
#include "child.h"

#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* With the mock NVRTC, and again from end to end. */
#define TEST_BOTH_WAYS(name)                \
    static void name(void);                 \
    CPU_TEST(name##_mocked) { name(); }     \
    GPU_TEST(name##_on_the_gpu) { name(); } \
    static void name(void)

static char found[PATH_MAX];

/* The first of them is left in `found`. */
static size_t count_files(const char *pattern) {
    glob_t files;
    if (glob(pattern, 0, NULL, &files) != 0) return 0;
    size_t count = files.gl_pathc;
    snprintf(found, sizeof found, "%s", files.gl_pathv[0]);
    globfree(&files);
    return count;
}

static struct stat status_of(const char *path) {
    struct stat status;
    CHECK(stat(path, &status) == 0);
    return status;
}

TEST_BOTH_WAYS(a_warm_cache_needs_no_nvrtc) {
    enter_new_folder();
    CHILD_SAYS("compiled: plus_0", AS_USUAL);
    CHILD_SAYS("cache hit: plus_0", "NO_NVRTC=/nowhere");
    EQUAL(run_child("NO_NVRTC=/nowhere", "FUNCTION=1"), PAR_ERROR_UNAVAILABLE);
    CHECK_OUTPUT("/nowhere");
    CHECK_OUTPUT("PAR_NVRTC");
}

TEST_BOTH_WAYS(a_damaged_entry_is_rebuilt) {
    enter_new_folder();
    CHILD_SAYS("compiled", AS_USUAL);
    EQUAL(count_files("cache/*"), 1);
    for (int damage = 0; damage < 3; damage++) {
        size_t size;
        char *bytes = read_file(found, &size);
        bytes[size - 40] ^= 1;
        write_file(found, bytes, size * (size_t)damage / 2);
        CHILD_SAYS("compiled", AS_USUAL);
        CHILD_SAYS("cache hit", AS_USUAL);
    }
    EQUAL(count_files("cache/*"), 1);
}

TEST_BOTH_WAYS(racing_processes_leave_one_whole_entry) {
    bool gpu = target.backend == USING_CUDA;
    int rounds = gpu ? 1 : 20, count = gpu ? 8 : 64;
    pid_t children[64];
    for (int round = 0; round < rounds; round++) {
        enter_new_folder();
        for (int k = 0; k < count; k++) children[k] = start_child(round % 2 ? "TWIST=no-links" : AS_USUAL);
        int failures = 0;
        for (int k = 0; k < count; k++) failures += wait_for(children[k]) != 0;
        EQUAL(failures, 0);
        EQUAL(count_files("cache/*"), 1);
        CHILD_SAYS("cache hit", AS_USUAL);
    }
}

CPU_TEST(an_entry_serves_only_its_own_function_and_gpu) {
    char first[PATH_MAX];
    enter_new_folder();
    CHILD_SAYS("compiled", "FUNCTION=1", "PAR_CACHE_DIR=other");
    EQUAL(count_files("other/*"), 1);
    memcpy(first, found, sizeof first);
    CHILD_SAYS("compiled", AS_USUAL);
    EQUAL(count_files("cache/*"), 1);
    CHECK(rename(first, found) == 0);
    CHILD_SAYS("compiled", AS_USUAL);
    CHILD_SAYS("compiled", "GPU=80");
    CHILD_SAYS("-arch=sm_90", AS_USUAL);
    CHECK_OUTPUT("cache hit");
}

CPU_TEST(the_cache_is_private) {
    enter_new_folder();
    CHILD_SAYS("compiled", "PAR_CACHE_DIR=cache/below");
    EQUAL(count_files("cache/below/*"), 1);
    EQUAL(status_of("cache/below").st_mode & 0777, 0700);
    EQUAL(status_of(found).st_mode & 0777, 0600);
    CHECK(chmod(found, 0666) == 0);
    CHILD_SAYS("compiled", "PAR_CACHE_DIR=cache/below");
    CHILD_SAYS("cache hit", "PAR_CACHE_DIR=cache/below");
    CHECK(chmod("cache/below", 0777) == 0);
    CHILD_SAYS("could not be saved", "PAR_CACHE_DIR=cache/below");
}

CPU_TEST(the_folder_follows_the_environment) {
    enter_new_folder();
    CHILD_SAYS("compiled", "PAR_CACHE_DIR=", "XDG_CACHE_HOME=xdg", "HOME=home");
    EQUAL(count_files("xdg/parallel/*"), 1);
    CHILD_SAYS("compiled", "PAR_CACHE_DIR=", "XDG_CACHE_HOME=", "HOME=home");
    EQUAL(count_files("home/.cache/parallel/*"), 1);
}

TEST_BOTH_WAYS(no_folder_costs_only_speed) {
    enter_new_folder();
    CHILD_SAYS("could not be saved", "PAR_CACHE_DIR=", "XDG_CACHE_HOME=", "HOME=");
    CHILD_SAYS("could not be saved", "PAR_CACHE_DIR=output/cache");
}

CPU_TEST(a_read_only_home_costs_only_speed) {
    enter_new_folder();
    CHECK(chmod(".", 0755) == 0 && mkdir("home", 0555) == 0);
    CHILD_SAYS("could not be saved", "PAR_CACHE_DIR=", "XDG_CACHE_HOME=", "HOME=home", "TWIST=nobody");
    EQUAL(count_files("home/.cache"), 0);
}

CPU_TEST(the_least_recently_used_entry_goes_first) {
    char limit[40];
    enter_new_folder();
    CHILD_SAYS("compiled", "FUNCTION=1");
    count_files("cache/*");
    snprintf(limit, sizeof limit, "PAR_CACHE_SIZE=%ld", status_of(found).st_size * 5 / 2);
    write_file("cache/notes", "mine", 4);
    CHILD_SAYS("compiled", limit, "FUNCTION=0");
    CHILD_SAYS("cache hit", limit, "FUNCTION=1");
    CHILD_SAYS("compiled", limit, "FUNCTION=2");
    EQUAL(count_files("cache/*.kernel"), 2);
    EQUAL(count_files("cache/notes"), 1);
    CHILD_SAYS("cache hit", limit, "FUNCTION=1");
    CHILD_SAYS("compiled", limit, "FUNCTION=0");
    CHILD_SAYS("compiled", "PAR_CACHE_SIZE=0", "FUNCTION=0");
}

CPU_TEST(a_full_disk_leaves_nothing_behind) {
    static const char *const twists[] = {"TWIST=full-disk", "TWIST=full-disk no-links", "TWIST=small-files"};
    enter_new_folder();
    for (size_t k = 0; k < LENGTH(twists); k++) {
        CHILD_SAYS("could not be saved", twists[k]);
        EQUAL(count_files("cache/*"), 0);
    }
}

CPU_TEST(a_killed_writer_leaves_no_entry) {
    enter_new_folder();
    EQUAL(run_child("TWIST=killed"), 128 + SIGKILL);
    EQUAL(count_files("cache/*.kernel"), 0);
    CHILD_SAYS("compiled", AS_USUAL);
}

CPU_TEST(an_abandoned_draft_is_swept_up) {
    enter_new_folder();
    CHECK(mkdir("cache", 0700) == 0);
    write_file("cache/0123456789abcdef0123456789abcdef.draft1-0", "half", 4);
    CHILD_SAYS("compiled", AS_USUAL);
    EQUAL(count_files("cache/*.draft*"), 1);
    CHECK(utimensat(AT_FDCWD, found, (struct timespec[]){{1, 0}, {1, 0}}, 0) == 0);
    CHILD_SAYS("compiled", "FUNCTION=1");
    EQUAL(count_files("cache/*.draft*"), 0);
}
