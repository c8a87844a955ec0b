/* The share of the processors that Linux control groups leave to this process. */
#ifndef PAR_QUOTA_H
#define PAR_QUOTA_H

/* The tightest CPU quota of the process's groups and their ancestors, version 1 or 2, rounded up to whole processors.
 * INT_MAX if there is none. `membership` is /proc/self/cgroup and `root` is /sys/fs/cgroup, except in tests. */
int par_cpu_quota(const char *membership, const char *root);

#endif
