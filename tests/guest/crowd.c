#include "crowd.h"

#include "support/check.h"

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { MOST_MEMBERS = 16 };

typedef struct {
    void (*work)(int member);
    pthread_barrier_t start;
    atomic_int members;
} crowd;

static void *take_part(void *context) {
    crowd *c = context;
    int member = c->members++;
    pthread_barrier_wait(&c->start);
    c->work(member);
    return NULL;
}

void run_crowd(int count, void (*work)(int member)) {
    pthread_t threads[MOST_MEMBERS];
    crowd c = {.work = work};
    const int together = getenv("PAR_TEST_TURNS") ? 1 : count;
    CHECK(count <= MOST_MEMBERS && pthread_barrier_init(&c.start, NULL, (unsigned)together) == 0);
    for (int done = 0; done < count; done += together) {
        for (int k = 0; k < together; k++) CHECK(pthread_create(&threads[k], NULL, take_part, &c) == 0);
        for (int k = 0; k < together; k++) pthread_join(threads[k], NULL);
    }
    pthread_barrier_destroy(&c.start);
}

int count_entries(const char *folder) {
    DIR *listing = opendir(folder);
    CHECK(listing);
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(listing));) count += entry->d_name[0] != '.';
    closedir(listing);
    return count;
}
