/* Sorting, merging and set operations on all cores. Small jobs stay on the calling thread. */
#ifndef PAR_OMP_SORT_H
#define PAR_OMP_SORT_H

#include "backend_omp/team.h"
#include "backend_serial/sort/sort.h"

par_status par_omp_sort(par_call *call, const par_sort_job *job, par_step **step);
par_status par_omp_merge(par_call *call, const par_merge_job *job, par_step **step);
par_status par_omp_set(par_call *call, const par_set_job *job, par_step **step);

/* A team, and the memory in which it plans the sort of one range at a time. */
typedef struct {
    par_call *call;
    const par_sorter *sorter;
    int threads;
    void *memory;
} par_sort_team;

/* Each sorts the items at `home`, given as much memory as the function above it asks for. */
size_t par_omp_radix_bytes(const par_sort_team *team, size_t count);
void par_omp_radix_sort(const par_sort_team *team, par_items home, par_items spare, size_t count);
size_t par_omp_sample_bytes(const par_sort_team *team, size_t count);
void par_omp_sample_sort(const par_sort_team *team, par_items home, par_items spare, size_t count);
size_t par_omp_merge_bytes(const par_sort_team *team, size_t count);
void par_omp_merge_sort(const par_sort_team *team, par_items home, par_items spare, size_t count);

/* A part of a merge that one thread does. */
typedef struct {
    par_stretch a, b;
    par_items to;
} par_merge_part;

/* Cuts a merge into `count` even parts. */
void par_divide_merge(const par_comparer *comparer, const par_stretch runs[2], par_items to, par_merge_part *parts,
                      size_t count);
void par_omp_merge_parts(par_call *call, int threads, const par_comparer *comparer, const par_merge_part *parts,
                         size_t count);

/* Where part i starts, of `parts` even parts of `count` things. */
static inline size_t par_part_start(size_t count, size_t parts, size_t i) {
    return count / parts * i + count % parts * i / parts;
}

#endif
