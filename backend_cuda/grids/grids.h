/* The maps and reductions whose kernels work by coordinates. map.c and reduce.c choose among them. */
#ifndef PAR_CUDA_GRIDS_H
#define PAR_CUDA_GRIDS_H

#include "backend_cuda/runtime/launch.h"

/* The least that the cache writes at once. */
enum { PAR_SECTOR_BYTES = 32 };

/* What a job's expressions hold. */
typedef struct {
    par_stores stores;
    int size;                  /* that shapes a tile */
    int array_size;            /* of the widest array's elements; 0 for none */
    int64_t width, next_width; /* the least two among its layouts and their planes; 0 for none */
    bool has_contiguous;       /* an array whose rows have no gaps */
    bool has_gaps;             /* one whose rows have */
    bool writes_unaligned;     /* to rows that do not start on a vector */
    bool repeats_much;         /* it repeats a row or plane that the cache would not keep from one time to the next */
    bool has_coordinates, has_tables;
    bool has_segments;                  /* whose searches wait for memory, so a thread should have several under way */
    const par_expr *written_table;      /* any one of them */
    const par_window *window;           /* any one of them */
    int reach[3];                       /* the largest radii of all */
    int window_bytes, window_registers; /* that one element of each window takes */
} par_survey;

par_survey par_survey_stores(par_stores stores);

/* The lattice of the job's windows, or else of its layouts. It must have one or the other. */
par_lattice par_lattice_of(const par_survey *survey);

/* The longest vector, up to `most`, that all the arrays on the lattice allow. With `turns`, turned ones count along y.
 */
int par_common_vector(const par_survey *survey, const par_lattice *lattice, int most, bool turns);

/* Whether a thread can hold the neighbours of `vector` x `groups` elements. */
bool par_windows_fit_a_thread(const par_survey *survey, int vector, int groups);

/* The longest vector for which it can, and that the arrays allow. */
int par_patch_vector(const par_survey *survey, const par_lattice *lattice);

/* A shorter range keeps a thread for each element, in case the function is costly. It also shares its kernel with as
 * many other shapes as it can, since compiling would take longer than any tuning saves. */
static inline bool par_fills_the_gpu(const par_call *call, par_range range) {
    return range.count > (int64_t)call->lane->context->multiprocessors * 1024;
}

/* Whether patches suit the job better than the flat index does. */
bool par_should_use_patches(const par_call *call, const par_survey *survey, par_range range);

/* Whether the job transposes enough for tiles to pay. If so, the lattice is set up for it. */
bool par_should_turn(const par_survey *survey, par_range range, par_lattice *lattice);

/* Each of these prepares a map on the kernel of its name. */
par_status par_map_patches(par_call *call, const par_map_job *job, const par_survey *survey, par_step **step);
par_status par_map_tiles(par_call *call, const par_map_job *job, const par_survey *survey, par_step **step);

/* With `may_compile` false, *step is NULL unless the kernel is precompiled. */
par_status par_map_turned(par_call *call, const par_map_job *job, const par_survey *survey, const par_lattice *lattice,
                          bool may_compile, par_step **step);

/* For a reduction whose windows do not fit a thread. */
par_status par_reduce_in_pieces(par_call *call, const par_reduce_job *job, par_step **step);

#endif
