#include "backend_omp/quota.h"

#include "core/call.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A file that cannot be read is empty. */
static char *read_text(const char *path, char *text, size_t room) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : read(file, text, room - 1);
    if (file >= 0) close(file);
    text[length > 0 ? length : 0] = '\0';
    return text;
}

/* The first two numbers in folder/name; 0 stands for anything else, such as "max". */
static void read_numbers(const char *folder, const char *name, int64_t numbers[2]) {
    char path[PATH_MAX + 32], text[64], *rest;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    numbers[0] = strtoll(read_text(path, text, sizeof text), &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
}

static int64_t quota_of_group(const char *folder, bool version_2) {
    int64_t share[2], period[2];
    read_numbers(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", share);
    if (version_2)
        period[0] = share[1];
    else
        read_numbers(folder, "cpu.cfs_period_us", period);
    return share[0] > 0 && period[0] > 0 ? (share[0] - 1) / period[0] + 1 : INT_MAX;
}

/* A container often sees its own group at the root, while `group` is the host's name for it. Going up finds it. */
static int64_t quota_of_ancestry(const char *root, const char *group, bool version_2) {
    char folder[PATH_MAX];
    int top = snprintf(folder, sizeof folder, "%s%s", root, version_2 ? "" : "/cpu");
    if (top < 0 || (size_t)top + strlen(group) >= sizeof folder) return INT_MAX;
    memcpy(folder + top, group, strlen(group) + 1);
    for (int64_t cpus = INT_MAX;;) {
        cpus = par_min64(cpus, quota_of_group(folder, version_2));
        char *slash = strrchr(folder + top, '/');
        if (!slash) return cpus;
        *slash = '\0';
    }
}

static bool lists_cpu(char *controllers) {
    for (char *name; (name = strsep(&controllers, ","));)
        if (strcmp(name, "cpu") == 0) return true;
    return false;
}

int par_cpu_quota(const char *membership, const char *root) {
    char text[4096], *lines = read_text(membership, text, sizeof text);
    int64_t cpus = INT_MAX;
    /* Each line is "number:controllers:group", with no controllers in version 2. */
    for (char *line; (line = strsep(&lines, "\n"));) {
        strsep(&line, ":");
        char *controllers = strsep(&line, ":");
        if (!line) continue;
        bool version_2 = !*controllers;
        if (version_2 || lists_cpu(controllers)) cpus = par_min64(cpus, quota_of_ancestry(root, line, version_2));
    }
    return (int)cpus;
}
