/* The primitives that a backend provides, and from which every algorithm is built.
 *
 * A primitive works in two parts. Its slot in the table prepares a job: it takes all that can fail (scratch, loaded
 * kernels, streams), touches none of the job's arrays, and gives back a step. The step then runs, any number of times,
 * and needs nothing more; only the device itself can make it fail. A CPU step has finished when its run returns, and a
 * CUDA step has enqueued its work. Other steps of the call may be prepared or run in between.
 *
 * The job and its expressions outlive the step, which keeps a pointer to them and reads them anew at each run. Before
 * any run, the job of a primitive that has a `range` may be re-aimed, to serve the next chunk or a length that the data
 * has decided:
 *   - the range may move, and its count may be anything from 1 to what it was when the job was prepared;
 *   - the `base` and `skip` of an array may change, by whole elements or to memory that is as well aligned;
 *   - the pointers to results and carries may change.
 * On CUDA, the arrays with rows in a map or a reduction keep a `skip` of 0 if they were prepared with one.
 * On the CPU, the value of a `late` constant may change before any run of any job.
 *
 * A primitive trusts its job. Every array, table and result in it lies where the backend can reach it: dispatch has
 * staged the rest, which is why a job may be a chunk that starts past element 0. No job is empty.
 *
 * An `op` is a PAR_OPERATOR, a PAR_CALL or a PAR_LET, and an `order` is a PAR_COMPARE or a PAR_CALL that returns bool.
 * Their first two children are operands 0 and 1, perhaps behind a PAR_ADDRESS. A call's other children are constants,
 * tables or, on CUDA alone, an array of step 0 that may be converted. A comparison is PAR_ASCENDING or PAR_DESCENDING.
 */
#ifndef PAR_BACKEND_H
#define PAR_BACKEND_H

#include "core/call.h"
#include "core/device.h"

typedef struct {
    int64_t first, count;
} par_range;

/* An output is a tree too, of the value's type. It is one of:
 *   - a PAR_ARRAY;
 *   - a PAR_ZIP of outputs, each of which gets its own bytes of the value;
 *   - a PAR_CONVERTING;
 *   - a PAR_AT of an output, under which an element of 1, 2, 4 or 8 bytes that is aligned to its size is stored in one
 *     piece. Only a map has these, at the top;
 *   - NULL, to drop the value, which may then be void. */
typedef struct {
    par_expr *out, *value;
} par_store;

typedef struct {
    int count;
    par_store *store;
} par_stores;

/* For each i: evaluates the values, each function exactly once, and then stores them in order. An output may share
 * bytes with its own element of any input. There is at least one store. */
typedef struct {
    par_range range;
    par_stores stores;
    bool bypass_cache; /* a hint: the output is part of something large that the CPU will not read soon */
} par_map_job;

/* *result = op(init, the reduction of value), or the reduction alone if `init` is NULL. A user's op runs exactly once
 * for each pair that it joins, in order, and a function in `value` once per element.
 *
 * A floating-point plus adds along one tree on every backend: of the range's elements, 2k and 2k + 1 are added, then
 * those sums in the same way, and so on. An element without a partner moves up as it is. */
typedef struct {
    par_range range;
    par_expr *value, *op;
    par_expr *init; /* a constant, or on CUDA what a call's other children may be */
    void *result;
} par_reduce_job;

/* The first element that no other comes before in `order` (after, if `reversed`; that is never set with a
 * comparison). *index counts from element 0. */
typedef struct par_extreme_job {
    par_range range;
    par_expr *value, *order;
    bool reversed;
    int64_t *index;
    void *best;                         /* gets the element itself, unless NULL */
    const struct par_extreme_job *also; /* on the CPU, a second search of this range in the same pass; or NULL */
} par_extreme_job;

/* *index = the first i at which the PAR_BOOL `test` holds, or the end of the range. */
typedef struct {
    par_range range;
    par_expr *test;
    int64_t *index;
} par_find_job;

/* Lists, in any order, the positions of the elements that do not come after *bound in the stable `order`, given that it
 * stands at *bound_position. *count says how many there are, and the first `room` of them are stored. Positions are
 * PAR_U64 if `wide`, and else PAR_U32. The job is never re-aimed. */
typedef struct {
    par_range range;
    par_expr *value, *order;
    const void *bound, *bound_position;
    void *positions;
    bool wide;
    int64_t room, *count;
} par_sift_job;

/* For each i, in any order, and for each column: totals[slot[i]] = op(totals[slot[i]], value[i]).
 *
 * Either each column has an `identity`, and its op is a PAR_OPERATOR other than a product, on numbers of 4 or 8 bytes;
 * or there is one column, with any op and no identity. On CUDA, the second kind must pass par_fits_a_block. */
enum { PAR_MAX_COLUMNS = 16, PAR_BLOCK_TOTALS_BYTES = 32 << 10, PAR_ONE_BLOCK_ELEMENTS = 16384 };

typedef struct {
    par_expr *totals; /* a dense array of the value's type, which is never re-aimed */
    par_expr *value, *op;
    par_expr *identity; /* a constant */
} par_scatter_column;

typedef struct {
    par_range range;
    par_expr *slot; /* an unsigned integer */
    int64_t slots;
    int *flag; /* an element whose slot is not below `slots` is dropped, and sets this to PAR_BAD_INDEX unless NULL */
    int columns;
    par_scatter_column *column;
    bool resets; /* the totals start as their identities; only on CUDA, and if par_fits_one_launch */
} par_scatter_job;

/* What a total of the second kind takes in a block of GPU threads: a multiple of 4 bytes, and 4 as its lock. */
static inline int par_locked_bytes(par_type type) { return (type.size + 3) / 4 * 4 + 4; }

static inline bool par_fits_a_block(int64_t slots, par_type type) {
    return slots <= PAR_BLOCK_TOTALS_BYTES / par_locked_bytes(type);
}

/* Whether one block can do all of a job with one column that has an identity, and so may overwrite the totals. */
static inline bool par_fits_one_launch(const par_scatter_job *job) {
    return job->range.count <= PAR_ONE_BLOCK_ELEMENTS && par_fits_a_block(job->slots, job->column->value->type);
}

/* Runs start at element 0 and wherever the PAR_BOOL `heads` holds, if there is one. The running total is
 *     t[i] = a run starts at i ? (init ? op(init, value[i]) : value[i]) : op(t[i - 1], value[i])
 * grouped in a way that depends on the index alone. `op` never joins values from two runs. */
typedef enum {
    PAR_INCLUSIVE, /* out[i] = t[i] */
    PAR_EXCLUSIVE, /* out[i] = a run starts at i ? init : t[i - 1] */
    PAR_RUNS,      /* out[r] = t[the end of run r]; `keys` store their values at its start to r; *runs = how many */
} par_scan_mode;

typedef struct {
    par_range range;
    par_scan_mode mode;
    par_expr *value, *op, *init, *heads;
    par_expr *out;        /* it may overlap the value element for element, but not `heads` */
    const void *carry_in; /* t[range.first - 1], in a chunk that starts past 0 */
    void *carry_out;      /* gets the last t, unless NULL */
    par_stores keys;      /* only with PAR_RUNS, which is never cut into chunks */
    int64_t *runs;
} par_scan_job;

/* The lines of a grid along one axis. The range is whole blocks of `length` rows of `inner` elements, and each column
 * of a block is a line: element k of line b * inner + j is element range.first + (b * length + k) * inner + j. So rows
 * of a matrix have an `inner` of 1, and its columns are one block. `length` is at least 1.
 *
 * A job with one result per line stores that of line l to element first_line + l. When the job is re-aimed, its range
 * stays whole blocks, and `first_line` may change too. Scratch is at most a value for each tile of some thousand
 * elements. */
typedef struct {
    par_range range;
    int64_t inner, length;
    int64_t first_line;
} par_lines;

/* A par_reduce_job on each line, with the same tree for a floating-point plus. `out` is an output of the value's type.
 */
typedef struct {
    par_lines lines;
    par_expr *value, *op, *init;
    par_expr *out;
} par_reduce_along_job;

/* A par_extreme_job on each line. `out` gets the element's k, and may be of any integer type that holds length - 1.
 * `best` gets the element itself, unless it is NULL. */
typedef struct {
    par_lines lines;
    par_expr *value, *order;
    bool reversed;
    par_expr *out, *best;
} par_extreme_along_job;

/* A PAR_INCLUSIVE or PAR_EXCLUSIVE par_scan_job on each line; only the second has an `init`. The carries are dense
 * arrays of `inner` totals, either may be NULL, and they are set only if the range is one block. With a carry_in, the
 * lines go on from those totals, and `init` is not applied again. */
typedef struct {
    par_lines lines;
    par_scan_mode mode;
    par_expr *value, *op, *init;
    par_expr *out; /* it may overlap the value element for element */
    const void *carry_in;
    void *carry_out;
} par_scan_along_job;

/* out[s] = a par_reduce_job on the elements from offsets[s] up to offsets[s + 1], or `init` if there are none, grouped
 * in a way that depends on the job alone. No other element is evaluated. If the offsets decrease or leave [0, count],
 * *flag becomes PAR_BAD_OFFSET, and the outputs get any values. */
typedef struct {
    int64_t count, segments;
    par_expr *offsets; /* a dense array of segments + 1 integers of 4 or 8 bytes */
    par_expr *value, *op, *init;
    par_expr *out;
    int *flag;
} par_segmented_reduce_job;

/* A stable compaction. The PAR_BOOL `test` gets the first value of `kept` as operand 0, and runs once per element.
 * Where it holds, the values of `kept` go to the next places of their outputs; elsewhere that first value goes to the
 * next place of `rejected`. Outputs are filled from their element 0, and any may be NULL. With `in_place`, an output
 * may be the very array that is being read, also through a PAR_PREVIOUS. */
typedef struct {
    par_range range;
    par_stores kept; /* at least one */
    par_expr *test, *rejected;
    bool keep_first; /* element 0 passes, whatever the test says */
    bool in_place;
    int64_t *count;
} par_select_job;

/* Sorts dense keys in place, and the dense values with them. Keys are numbers, or structs of up to PAR_MAX_SORT_KEY
 * bytes. Scratch is at most 1.2 times the keys and values. Any comparator leaves a permutation. */
enum { PAR_MAX_SORT_KEY = 32 };
enum { PAR_VALUES_ALIGNMENT = 256 }; /* where values follow keys in one block of scratch */

typedef struct {
    int64_t count;
    void *keys;
    par_type key_type;
    void *values;        /* or NULL */
    unsigned value_size; /* 4 or 8, aligned to that */
    par_expr *order;
    bool stable;
    bool may_wait; /* the GPU's step may wait for a look at the keys */
    /* If set, the keys are PAR_U32 or PAR_U64 indices into these dense records, there are no values, and `order` is a
     * call that compares the records. */
    par_expr *records;
    /* If set, each of these segments is sorted by itself. The offsets rise from 0 to `count`. */
    const int64_t *offsets;
    int64_t segments, longest_segment; /* that may be 0, for unknown */
    /* Or, if this is set, each run of so many keys is sorted by itself. It is at least 2, and divides `count`. */
    int64_t line;
} par_sort_job;

/* A stable merge of dense keys of one type, of any size; either side may be empty. Values are optional, and dense.
 * Unsorted input gives each element at most one place, or none, and nothing outside the arrays is touched. */
typedef struct {
    int64_t count[2];
    const void *keys[2], *values[2];
    void *keys_out, *values_out;
    par_type key_type;
    unsigned value_size; /* 4 or 8, aligned to that */
    par_expr *order;
} par_merge_job;

/* A set operation on dense keys, as for a merge. The m-th of equivalent keys on one side pairs with the m-th on the
 * other, and `keep` says which go out, in merged order. Nothing is written at or past out[*kept], and *kept is at most
 * `room`, whatever the input. */
enum { PAR_KEEP_FIRST_ONLY = 1, PAR_KEEP_SECOND_ONLY = 2, PAR_KEEP_PAIRED = 4 /* the first side's copy */ };

typedef struct {
    int64_t count[2];
    const void *keys[2];
    void *out; /* or NULL, to count alone */
    int64_t room;
    par_type key_type;
    par_expr *order;
    int keep;
    int64_t *kept;
} par_set_job;

typedef struct par_backend_table {
    par_backend id;
    const par_device_table *device; /* NULL for the CPU backends, and for one that was not built */
    /* NULL if the backend can run here and now, else why not. */
    const char *(*absence)(void);
    /* Runs a step that is made of many others, with one team of threads for them all. NULL if there are no teams. */
    par_status (*run_with_team)(par_call *, par_step *);
    par_status (*map)(par_call *, const par_map_job *, par_step **);
    par_status (*reduce)(par_call *, const par_reduce_job *, par_step **);
    par_status (*extreme)(par_call *, const par_extreme_job *, par_step **);
    par_status (*find)(par_call *, const par_find_job *, par_step **);
    par_status (*sift)(par_call *, const par_sift_job *, par_step **);
    par_status (*scatter)(par_call *, const par_scatter_job *, par_step **);
    par_status (*scan)(par_call *, const par_scan_job *, par_step **);
    par_status (*reduce_along)(par_call *, const par_reduce_along_job *, par_step **);
    par_status (*extreme_along)(par_call *, const par_extreme_along_job *, par_step **);
    par_status (*scan_along)(par_call *, const par_scan_along_job *, par_step **);
    par_status (*segmented_reduce)(par_call *, const par_segmented_reduce_job *, par_step **);
    par_status (*select)(par_call *, const par_select_job *, par_step **);
    par_status (*sort)(par_call *, const par_sort_job *, par_step **);
    par_status (*merge)(par_call *, const par_merge_job *, par_step **);
    par_status (*set)(par_call *, const par_set_job *, par_step **);
} par_backend_table;

extern const par_backend_table par_serial_backend, par_omp_backend, par_cuda_backend;

/* How many threads the multi-core backend uses unless a queue says otherwise: 1 if it is absent. */
int par_default_threads(void);

#endif
