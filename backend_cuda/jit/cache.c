#include "backend_cuda/jit/cache.h"

#include "backend_cuda/jit/entry.h"
#include "backend_cuda/jit/hash.h"
#include "core/settings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* An entry is named by the hash of its key. A draft is one being written, where files cannot be nameless. */
#define ENTRY_SUFFIX ".kernel"
#define DRAFT_SUFFIX ".draft"
enum { HASH_DIGITS = 32, NAME_SIZE = 80, ABANDONED_SECONDS = 600, LARGEST_ENTRY = 1 << 28 };

static bool find_folder(char path[PATH_MAX]) {
    static const char *const places[][2] = {
        {"PAR_CACHE_DIR", ""}, {"XDG_CACHE_HOME", "/parallel"}, {"HOME", "/.cache/parallel"}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        const char *root = secure_getenv(places[i][0]);
        if (root && *root) return snprintf(path, PATH_MAX, "%s%s", root, places[i][1]) < PATH_MAX;
    }
    return false;
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        (void)mkdir(path, 0700);
    }
    (void)mkdir(path, 0700);
}

/* The cache holds code that will be run, so no other user may own it or be able to write it. */
static bool is_private(int file, mode_t forbidden, struct stat *status) {
    return fstat(file, status) == 0 && status->st_uid == geteuid() && !(status->st_mode & forbidden);
}

static int open_folder(bool create) {
    char path[PATH_MAX];
    struct stat status;
    if (!par_get_settings()->cache_size || !find_folder(path)) return -1;
    if (create) make_folders(path);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0 || is_private(folder, S_IWOTH, &status)) return folder;
    close(folder);
    errno = EPERM;
    return -1;
}

static void name_entry(const char *key, char name[NAME_SIZE]) {
    par_hash hash = par_hash_more(PAR_EMPTY_HASH, key, strlen(key));
    snprintf(name, NAME_SIZE, "%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX, (uint64_t)(hash >> 64), (uint64_t)hash);
}

/* The time of last use is kept as the modification time, by a clock finer than the file system's own. */
static void mark_used(int file) {
    struct timespec now[2];
    clock_gettime(CLOCK_REALTIME, &now[0]);
    now[1] = now[0];
    (void)futimens(file, now);
}

bool par_cache_load(const char *key, int driver_version, par_kernel_image *image) {
    char name[NAME_SIZE];
    struct stat status;
    int folder = open_folder(false);
    if (folder < 0) return false;
    name_entry(key, name);
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    close(folder);
    if (file < 0) return false;
    bool found = false;
    if (is_private(file, S_IWGRP | S_IWOTH, &status) && status.st_size > 0 && status.st_size <= LARGEST_ENTRY) {
        size_t size = (size_t)status.st_size;
        char *bytes = malloc(size);
        found = bytes && read(file, bytes, size) == status.st_size &&
                par_decode_entry(bytes, size, key, driver_version, image);
        free(bytes);
    }
    if (found) mark_used(file);
    close(file);
    return found;
}

static bool write_all(int file, const par_text *entry) {
    for (size_t done = 0; done < entry->length;) {
        ssize_t step = write(file, entry->data + done, entry->length - done);
        if (step > 0) done += (size_t)step;
        if (step == 0 || (step < 0 && errno != EINTR)) return false;
    }
    mark_used(file);
    return true;
}

/* The file gets a name only once it is whole, so a killed writer leaves nothing. */
static bool write_nameless(int folder, const char *name, const par_text *entry) {
    char self[40];
    int file = openat(folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0) return false;
    snprintf(self, sizeof self, "/proc/self/fd/%d", file);
    bool written = write_all(file, entry);
    if (written) (void)unlinkat(folder, name, 0); /* a damaged entry */
    written = written && (linkat(AT_FDCWD, self, folder, name, AT_SYMLINK_FOLLOW) == 0 || errno == EEXIST);
    close(file);
    return written;
}

/* For file systems such as NFS. A later writer sweeps up the draft of one that was killed. */
static bool write_draft(int folder, const char *name, const par_text *entry) {
    static atomic_uint drafts;
    char draft[NAME_SIZE];
    snprintf(draft, sizeof draft, "%.*s" DRAFT_SUFFIX "%d-%u", HASH_DIGITS, name, getpid(), drafts++);
    int file = openat(folder, draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0600);
    if (file < 0) return false;
    bool written = write_all(file, entry);
    written = close(file) == 0 && written && renameat(folder, draft, folder, name) == 0;
    if (!written) (void)unlinkat(folder, draft, 0);
    return written;
}

typedef struct {
    char name[HASH_DIGITS + sizeof ENTRY_SUFFIX];
    size_t size;
    struct timespec used;
} listed;

/* Appends a `listed` for each entry, and returns their total size. Files of other names are not ours to touch. */
static size_t list_entries(int folder, par_text *list) {
    size_t total = 0;
    int copy = openat(folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = copy < 0 ? NULL : fdopendir(copy);
    if (!stream) {
        if (copy >= 0) close(copy);
        return 0;
    }
    for (const struct dirent *file; (file = readdir(stream));) {
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") != HASH_DIGITS ||
            fstatat(folder, file->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        const char *suffix = file->d_name + HASH_DIGITS;
        if (strcmp(suffix, ENTRY_SUFFIX) == 0) {
            listed entry = {.size = (size_t)status.st_size, .used = status.st_mtim};
            memcpy(entry.name, file->d_name, sizeof entry.name);
            par_text_add(list, (const char *)&entry, sizeof entry);
            total += entry.size;
        } else if (strstr(suffix, DRAFT_SUFFIX) == suffix && time(NULL) - status.st_mtime > ABANDONED_SECONDS) {
            (void)unlinkat(folder, file->d_name, 0);
        }
    }
    closedir(stream);
    return total;
}

static int by_last_use(const void *left, const void *right) {
    struct timespec a = ((const listed *)left)->used, b = ((const listed *)right)->used;
    if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static void evict(int folder, size_t limit) {
    par_text list = {0};
    size_t total = list_entries(folder, &list), count = list.length / sizeof(listed);
    listed *entries = (listed *)(void *)list.data;
    if (total > limit && count && !list.failed) {
        qsort(entries, count, sizeof *entries, by_last_use);
        for (size_t i = 0; i < count && total > limit; total -= entries[i++].size)
            (void)unlinkat(folder, entries[i].name, 0);
    }
    par_text_free(&list);
}

/* Writing past RLIMIT_FSIZE would kill the process with SIGXFSZ. */
static bool may_write(size_t size) {
    struct rlimit limit;
    return size <= par_get_settings()->cache_size && (getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur);
}

void par_cache_store(const char *key, int oldest_driver, const par_kernel_image *image) {
    char name[NAME_SIZE];
    par_text entry = {0};
    name_entry(key, name);
    par_encode_entry(key, oldest_driver, image, &entry);
    int folder = !entry.failed && may_write(entry.length) ? open_folder(true) : -1;
    if (folder < 0 || !(write_nameless(folder, name, &entry) || write_draft(folder, name, &entry)))
        par_log("the kernel could not be saved in the disk cache; see PAR_CACHE_DIR and PAR_CACHE_SIZE");
    if (folder >= 0) {
        evict(folder, par_get_settings()->cache_size);
        close(folder);
    }
    par_text_free(&entry);
}

bool par_describe_cache(char *text, size_t size) {
    char path[PATH_MAX];
    size_t limit = par_get_settings()->cache_size;
    if (!limit || !find_folder(path)) {
        snprintf(text, size, "%s", limit ? "no home folder; set PAR_CACHE_DIR" : "off, because PAR_CACHE_SIZE is 0");
        return false;
    }
    int folder = open_folder(false);
    if (folder < 0 && errno != ENOENT) {
        snprintf(text, size, "%s is not a folder private to this user; set PAR_CACHE_DIR to one", path);
        return false;
    }
    par_text list = {0};
    size_t total = folder < 0 ? 0 : list_entries(folder, &list);
    snprintf(text, size, "%s, %zu kernels, %zu of %zu KiB", path, list.length / sizeof(listed), total >> 10,
             limit >> 10);
    par_text_free(&list);
    if (folder >= 0) close(folder);
    return true;
}
