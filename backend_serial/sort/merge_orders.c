/* The inner loops of merges and set operations, compiled for each built-in order and chosen for a job. */
#include "backend_serial/sort/merge.h"
#include "core/registry.h"

#define INLINE __attribute__((always_inline)) static inline

INLINE bool precedes(par_once *less, void **args, const char *x, const char *y) {
    bool answer = false;
    args[0] = (void *)x, args[1] = (void *)y;
    less(&answer, args);
    return answer;
}

static void bind_args(const par_comparer *comparer, void **args) {
    for (int k = 2; k < comparer->arity; k++) args[k] = comparer->args[k];
}

/* Keys that are not kept go to a dump, so that the loop neither branches on them nor writes past the result. */
INLINE size_t set_with(par_once *less, size_t size, void **args, par_stretch a, par_stretch b, int keep, char *out,
                       size_t room) {
    char dump[PAR_MAX_ELEMENT];
    size_t i = 0, j = 0, kept = 0, storing = out != NULL;
    /* Bit 0 is for a pair, and then come the first's key, the second's key, and an order that claims both. */
    size_t wanted = (keep & PAR_KEEP_PAIRED ? 1U : 0) | (keep & PAR_KEEP_FIRST_ONLY ? 2U : 0) |
                    (keep & PAR_KEEP_SECOND_ONLY ? 4U : 0);
    while (i < a.count && j < b.count && kept < room) {
        const char *x = a.items.keys + i * size, *y = b.items.keys + j * size;
        size_t first = precedes(less, args, x, y), second = precedes(less, args, y, x);
        __asm__("" : "+r"(first), "+r"(second));
        second &= ~first;
        size_t goes = wanted >> (first + 2 * second) & 1;
        uintptr_t to = (uintptr_t)dump + (((uintptr_t)out + kept * size - (uintptr_t)dump) & -(goes & storing));
        memcpy((void *)to, second ? y : x, size);
        kept += goes, i += 1 - second, j += 1 - first;
    }
    bool in_first = i < a.count;
    if (!(keep & (in_first ? PAR_KEEP_FIRST_ONLY : PAR_KEEP_SECOND_ONLY))) return kept;
    size_t rest = in_first ? a.count - i : b.count - j;
    if (rest > room - kept) rest = room - kept;
    if (out && rest)
        memcpy(out + kept * size, in_first ? a.items.keys + i * size : b.items.keys + j * size, rest * size);
    return kept + rest;
}

static size_t set_by_call(const par_comparer *comparer, par_stretch a, par_stretch b, int keep, char *out,
                          size_t room) {
    void *args[PAR_MAX_PARAMETERS];
    bind_args(comparer, args);
    switch (comparer->sizes.key) {
    case 4: return set_with(comparer->less, 4, args, a, b, keep, out, room);
    case 8: return set_with(comparer->less, 8, args, a, b, keep, out, room);
    default: return set_with(comparer->less, comparer->sizes.key, args, a, b, keep, out, room);
    }
}

#define ORDER(name, T, test)                                                                                  \
    INLINE void less_##name(void *answer, void *const *args) {                                                \
        T x = *(const T *)args[0], y = *(const T *)args[1];                                                   \
        *(bool *)answer = (test);                                                                             \
    }                                                                                                         \
    static void merge_##name(struct par_merge_task *task, void *const *args) {                                \
        task->records = NULL; /* lets the compiler drop that case */                                          \
        par_merge_with_(less_##name, sizeof(T), 0, task, args);                                               \
    }                                                                                                         \
    static size_t set_##name(const par_comparer *comparer, par_stretch a, par_stretch b, int keep, char *out, \
                             size_t room) {                                                                   \
        void *args[2];                                                                                        \
        (void)comparer;                                                                                       \
        return set_with(less_##name, sizeof(T), args, a, b, keep, out, room);                                 \
    }
#define INTEGER_ORDERS(name, T) ORDER(name##_up, T, x < y) ORDER(name##_down, T, x > y)
#define FLOAT_ORDERS(name, T) \
    ORDER(name##_up, T, !(x >= y) & !__builtin_isnan(x)) ORDER(name##_down, T, !(x <= y) & !__builtin_isnan(x))

INTEGER_ORDERS(i8, int8_t)
INTEGER_ORDERS(u8, uint8_t)
INTEGER_ORDERS(i16, int16_t)
INTEGER_ORDERS(u16, uint16_t)
INTEGER_ORDERS(i32, int32_t)
INTEGER_ORDERS(u32, uint32_t)
INTEGER_ORDERS(i64, int64_t)
INTEGER_ORDERS(u64, uint64_t)
FLOAT_ORDERS(f32, float)
FLOAT_ORDERS(f64, double)

typedef struct {
    par_once *less;
    par_merge_loop *merge;
    par_set_loop *set;
} order_loops;

#define LOOPS(name)                                                       \
    {                                                                     \
        {less_##name##_up, merge_##name##_up, set_##name##_up},           \
            {less_##name##_down, merge_##name##_down, set_##name##_down}, \
    }

static const order_loops built_in[PAR_STRUCT][2] = {
    [PAR_BOOL] = LOOPS(u8), [PAR_I8] = LOOPS(i8),   [PAR_U8] = LOOPS(u8),   [PAR_I16] = LOOPS(i16),
    [PAR_U16] = LOOPS(u16), [PAR_I32] = LOOPS(i32), [PAR_U32] = LOOPS(u32), [PAR_I64] = LOOPS(i64),
    [PAR_U64] = LOOPS(u64), [PAR_F32] = LOOPS(f32), [PAR_F64] = LOOPS(f64),
};

void par_comparer_init(par_comparer *comparer, const par_expr *order, par_type key_type, size_t value_size,
                       const par_expr *records) {
    order_loops loops = order->kind == PAR_CALL
                            ? (order_loops){order->function->once, order->function->merge, set_by_call}
                            : built_in[key_type.id][order->relations == PAR_DESCENDING];
    comparer->less = loops.less, comparer->merge = loops.merge, comparer->set = loops.set;
    comparer->descend = order->kind == PAR_CALL && !records ? par_descend_loop_of(order->function) : NULL;
    comparer->sizes = records ? (par_item_sizes){0, key_type.size} : (par_item_sizes){key_type.size, value_size};
    comparer->records = records ? records->layout.base : NULL;
    comparer->record_size = records ? records->type.size : 0;
    comparer->arity = order->children;
    comparer->args[0] = comparer->args[1] = NULL;
    for (int k = 2; k < order->children; k++) {
        const par_expr *bound = order->child[k];
        comparer->args[k] = bound->kind == PAR_CONSTANT ? (void *)bound->value : bound->layout.base;
    }
}

void par_comparer_for_merge(par_comparer *comparer, const par_merge_job *job) {
    par_comparer_init(comparer, job->order, job->key_type, job->values_out ? job->value_size : 0, NULL);
}

static const char *key_of(const par_comparer *comparer, par_items items, size_t i) {
    if (!comparer->records) return items.keys + i * comparer->sizes.key;
    uint64_t index = comparer->sizes.value == 8 ? ((uint64_t *)items.values)[i] : ((uint32_t *)items.values)[i];
    return comparer->records + index * comparer->record_size;
}

bool par_precedes(const par_comparer *comparer, par_items a, size_t i, par_items b, size_t j) {
    void *args[PAR_MAX_PARAMETERS];
    bind_args(comparer, args);
    return precedes(comparer->less, args, key_of(comparer, a, i), key_of(comparer, b, j));
}
