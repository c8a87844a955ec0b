#include "backend_serial/tasks.h"

void par_outlet_init(par_outlet *outlet, par_cpu_plan *plan, par_store store, int64_t count) {
    bool scattered = store.out && store.out->kind == PAR_AT;
    outlet->array = scattered ? store.out->child[0] : store.out;
    par_plan_output(plan, outlet->array);
    outlet->value = par_plan_add(plan, store.value);
    outlet->index = scattered ? par_plan_add(plan, store.out->child[1]) : NULL;
    outlet->streaming = par_streaming_pays(store.out, count, store.value);
    if (scattered) plan->cost += 2 * PAR_COST_SCALAR;
}

static void store_block(const par_outlet *outlet, const par_worker *w, const par_batch *batch, const void *values) {
    if (!outlet->array) return;
    if (outlet->index)
        w->move->scatter_at(batch->count, outlet->value->size, &outlet->array->layout, values,
                            par_evaluate(outlet->index, w, batch, NULL));
    else
        par_write_array(w, outlet->array, batch->first, batch->count, values, outlet->streaming);
}

/* Ends a block at the start of a cache line. Vector stores are fastest from there on, so an output that they write
 * gets there at once. */
static size_t until_aligned(const par_outlet *outlet, const char *out, size_t count, size_t left) {
    size_t size = outlet->value->size, gap = -(uintptr_t)out % PAR_LINE;
    if (count < PAR_ALIGNED_BLOCK || !gap || gap % size) return count;
    if (!outlet->streaming) return gap / size;
    return count < left && PAR_LINE % size == 0 ? count - (uintptr_t)(out + count * size) % PAR_LINE / size : count;
}

/* Hardware prefetchers stop at the end of a page, so this starts them on the pages of the next block. */
static void prefetch_pages(const par_cpu_plan *plan, int64_t first) {
    enum { PAGE = 4096 };
    for (int k = 0; k < plan->input_count; k++) {
        const par_layout *input = plan->inputs[k];
        uintptr_t at = (uintptr_t)par_address_of(input, first), end = at + plan->block * (size_t)input->step;
        for (; at < end; at += PAGE - at % PAGE)
            for (uintptr_t line = at; line < at + PAR_PREFETCH_BYTES; line += PAR_LINE)
                __builtin_prefetch((void *)line, 0, 2);
    }
}

void par_outlet_fill(const par_outlet *outlet, const par_cpu_plan *plan, const par_worker *w, par_batch *batch,
                     size_t operand_size) {
    bool direct = outlet->array && !outlet->index;
    for (int64_t end = batch->first + (int64_t)batch->count; batch->first < end;
         batch->first += (int64_t)batch->count) {
        batch->count = par_block_length(plan, batch->first, end);
        void *out = direct ? par_dense_at(outlet->array, batch->first, batch->count) : NULL;
        if (out) batch->count = until_aligned(outlet, out, batch->count, (size_t)(end - batch->first));
        int64_t next = batch->first + (int64_t)batch->count;
        if (end - next >= (int64_t)plan->block) prefetch_pages(plan, next);
        const void *values = par_evaluate(outlet->value, w, batch, outlet->streaming ? NULL : out);
        if (values != out) store_block(outlet, w, batch, values);
        if (operand_size) batch->operand[0] = (const char *)batch->operand[0] + batch->count * operand_size;
    }
}

static bool map_one(par_task *task, const par_worker *w, par_range piece) {
    const par_outlet *outlet = ((par_map_task *)task)->outlet;
    par_batch batch = {.first = piece.first, .count = (size_t)piece.count};
    if (outlet->value->base && !outlet->index)
        store_block(outlet, w, &batch, par_evaluate(outlet->value, w, &batch, NULL));
    else
        par_outlet_fill(outlet, &task->plan, w, &batch, 0);
    if (outlet->streaming) par_end_streaming();
    return true;
}

/* Either store may overwrite what the other's value is made from, so the second value is set aside first. */
static bool map_two(par_task *task, const par_worker *w, par_range piece) {
    const par_outlet *outlet = ((par_map_task *)task)->outlet;
    void *second = par_lane(w, outlet[1].copy);
    for (par_batch batch = {.first = piece.first}; batch.first < par_end_of(piece);
         batch.first += (int64_t)batch.count) {
        batch.count = par_block_length(&task->plan, batch.first, par_end_of(piece));
        const void *first = par_evaluate(outlet[0].value, w, &batch, NULL);
        par_evaluate_to(outlet[1].value, w, &batch, second);
        store_block(&outlet[0], w, &batch, first);
        store_block(&outlet[1], w, &batch, second);
    }
    return true;
}

par_status par_map_task_init(par_map_task *t, par_call *call, const par_map_job *job) {
    const par_expr *second = job->store[1].value;
    par_cpu_plan *plan = par_task_init(&t->task, call, job->range, second ? map_two : map_one);
    par_outlet_init(&t->outlet[0], plan, job->store[0], job->bypass_cache ? PAR_STREAM_BYTES : job->range.count);
    if (second) {
        par_outlet_init(&t->outlet[1], plan, job->store[1], 0);
        t->outlet[1].copy = par_plan_lane(plan, second->type);
        t->outlet[0].streaming = false;
    }
    par_plan_blocks(plan, job->range.count);
    return par_plan_finish(plan, &t->task.worker);
}
