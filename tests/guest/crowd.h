/* Threads, for tests in isolated.h's harness, where a check may fail on any of them. */
#ifndef TESTS_GUEST_CROWD_H
#define TESTS_GUEST_CROWD_H

/* Runs work(0) to work(count - 1) on new threads, which set out together, and waits for them. If
 * PAR_TEST_TURNS is set, for a tool that cannot follow several threads, each ends before the next starts. */
void run_crowd(int count, void (*work)(int member));

/* The entries of a folder such as /proc/self/task. */
int count_entries(const char *folder);

#endif
