/* Binary searches of a sorted range, for many queries at once. */
#include "algorithms/algorithm.h"
#include "core/tuning.h"

typedef enum { LOWER, UPPER, PRESENT } question;

typedef struct {
    par_expr *sorted, *queries;
    par_expr *precedes; /* whether an element lies before the answer */
    par_expr *matches;  /* for PRESENT */
} search;

static par_expr *answers_within(par_frame *f, const search *s, par_range part) {
    par_expr *child[] = {par_slice(f, s->sorted, part.first), s->queries, s->precedes, s->matches};
    par_expr *e = par_node(f, PAR_SEARCH, par_number(s->matches ? PAR_BOOL : PAR_I64), s->matches ? 4 : 3, child);
    e->length = part.count;
    return e;
}

/* Stores the last element of each whole stretch of 2^shift. */
static void sample(par_frame *f, par_expr *out, par_expr *sorted, int64_t n, int shift) {
    const int64_t stretch = INT64_C(1) << shift;
    par_expr *start = par_arithmetic(f, PAR_OP_MULTIPLIES_, par_position(f), par_integer(f, PAR_I64, stretch));
    par_expr *last = par_arithmetic(f, PAR_OP_PLUS_, start, par_integer(f, PAR_I64, stretch - 1));
    par_assign(f, out, par_at(f, sorted, n, last), n >> shift);
}

/* Past the caches, most steps of a search wait for memory. A directory that fits the second leads to one short stretch,
 * and its top fits the first. */
static par_expr *with_directory(par_frame *f, par_expr *answers, int64_t queries) {
    par_expr *sorted = answers->child[0];
    const int64_t n = answers->length, size = sorted->type.size;
    if (!par_on_gpu(f) || par_staged_bytes(f, sorted) || n < PAR_LEAST_DIRECTED_BYTES / size) return answers;
    int shift = par_bit_width((uint64_t)((n - 1) / (PAR_DIRECTORY_BYTES / size)));
    const int64_t entries = n >> shift;
    if (queries < entries) return answers;

    par_expr *directory = par_temporary(f, sorted->type, entries + (entries >> PAR_TOP_SHIFT));
    sample(f, directory, sorted, n, shift);
    sample(f, par_slice(f, directory, entries), sorted, n, shift + PAR_TOP_SHIFT);
    answers->guide = PAR_NEW(f, (par_guide){.directory = directory->layout.base, .shift = shift});
    return answers;
}

/* For a range that is larger than the GPU: the answers within its parts add up. */
static par_expr *answers_by_parts(par_frame *f, const search *s, int64_t n, int64_t part, int64_t queries) {
    par_expr *sums = par_temporary_beside(f, s->sorted, par_number(s->matches ? PAR_BOOL : PAR_I64), queries);
    for (int64_t first = 0; first < n; first += part) {
        par_expr *more = answers_within(f, s, (par_range){first, par_min64(part, n - first)});
        par_assign(f, sums, first ? par_arithmetic(f, PAR_OP_PLUS_, sums, more) : more, queries);
    }
    return sums;
}

static void answer(par_frame *f, question asked, par_sequence sorted, par_sequence queries, const par_arg *output,
                   const par_arg *less) {
    int64_t n = sorted.n;
    search s = {sorted.x, queries.x, NULL, NULL};
    par_expr *out = par_read_output(f, output, queries.grid, "the output");
    if (!out || !queries.n) return;
    if (asked != PRESENT) par_require_index_type(f, out, n, "the positions");
    if (!n) {
        par_assign(f, out, par_integer(f, PAR_BOOL, 0), queries.n);
        return;
    }

    par_expr *element = par_operand(f, s.sorted->type, 0), *query = par_operand(f, s.queries->type, 1);
    if (asked != UPPER) s.precedes = par_ordered(f, less, element, query);
    if (asked != LOWER) *(asked == UPPER ? &s.precedes : &s.matches) = par_not(f, par_ordered(f, less, query, element));
    int64_t part = par_room_for(f, par_staged_bytes(f, s.sorted), 2);
    par_expr *answers = n <= part ? with_directory(f, answers_within(f, &s, (par_range){0, n}), queries.n)
                                  : answers_by_parts(f, &s, n, part, queries.n);
    par_assign(f, out, answers, queries.n);
}

#define BINARY_SEARCH(name, asked)                                                                               \
    PAR_ALGORITHM(name) {                                                                                        \
        par_sequence sorted = par_read_sequence(f, a.first, a.last, "the sorted range");                         \
        answer(f, asked, sorted, par_read_sequence(f, a.queries, a.queries_last, "the queries"), a.out, a.less); \
    }

BINARY_SEARCH(lower_bound, LOWER)
BINARY_SEARCH(upper_bound, UPPER)
BINARY_SEARCH(binary_search, PRESENT)
