#include "backend_serial/along/lines.h"

static int64_t slabs_of(const par_line_cut *cut) { return cut->lines->range.count / (cut->inner * cut->length); }

par_line_cut par_cut_lines(const par_cpu_plan *plan, const par_lines *lines, int64_t widest, int64_t band) {
    int64_t block = (int64_t)plan->block, inner = lines->inner, length = lines->length;
    par_line_cut cut = {lines,      inner,       length,    block / (inner * length), .band = inner, .chunk = length,
                        .bands = 1, .chunks = 1, .batch = 1};
    cut.prefetches = lines->range.count >= PAR_PREFETCHED_ELEMENTS;
    if (cut.slabs) {
        cut.turned = cut.slabs > 1 && inner < PAR_VECTOR_ROW && cut.slabs * inner >= PAR_VECTOR_ROW;
    } else if (inner > par_min64(widest, block)) {
        cut.band = par_max64(par_min64(band, block), 1);
        cut.bands = par_ceil_div(inner, cut.band);
    } else {
        cut.batch = par_floor_power(block / inner);
    }
    return cut;
}

void par_cut_into_chunks(par_line_cut *cut, int64_t rows) {
    cut->chunk = par_min64(rows, cut->length);
    cut->chunks = par_ceil_div(cut->length, rows);
}

par_lines *par_cut_for_threads(par_line_cut *cut, par_cpu_plan *plan, int threads) {
    if (cut->slabs) return NULL;
    int64_t slabs = slabs_of(cut), rows = PAR_LONGEST_CHUNK;
    if (threads > 1) {
        int64_t chunks = par_ceil_div((int64_t)threads * PAR_UNITS_PER_THREAD, slabs * cut->bands);
        int64_t fewest = par_max64(PAR_FEWEST_CHUNK_ROWS, PAR_SMALLEST_CHUNK / cut->band);
        rows = par_min64(rows, par_ceil_power(par_max64(par_ceil_div(cut->length, chunks), fewest)));
    }
    par_cut_into_chunks(cut, rows);
    if (cut->chunks == 1) return NULL;
    par_lines *partial = par_plan_memory(plan, sizeof *partial, alignof(par_lines));
    if (partial) *partial = (par_lines){{0, slabs * cut->chunks * cut->inner}, cut->inner, cut->chunks, 0};
    return partial;
}

par_expr *par_partial_results(par_cpu_plan *plan, const par_lines *partial, par_type type) {
    par_expr *array = par_plan_memory(plan, sizeof *array, alignof(par_expr));
    char *memory =
        array ? par_scratch(plan->call, PAR_HOST, (size_t)partial->range.count * type.size + type.align) : NULL;
    if (!memory) return plan->failed = true, NULL;
    memory += -(uintptr_t)memory & (type.align - 1U);
    *array = (par_expr){PAR_ARRAY, type, .writable = true, .layout = par_dense_layout(memory, type)};
    return array;
}

void par_begin_lines(par_task *task, const par_line_cut *cut, par_lines *partial) {
    int64_t slabs = slabs_of(cut);
    if (cut->slabs)
        par_work_in_units(task, par_ceil_div(slabs, cut->slabs), cut->slabs * cut->length * cut->inner);
    else
        par_work_in_units(task, slabs * cut->bands * cut->chunks, cut->chunk * cut->band);
    if (!partial) return;
    partial->range.count = slabs * cut->chunks * cut->inner;
    partial->first_line = cut->lines->first_line;
}

par_line_unit par_line_unit_at(const par_line_cut *cut, int64_t number) {
    par_line_unit u = {.slabs = 1, .columns = cut->inner, .rows = cut->length};
    if (cut->slabs) {
        u.slab = number * cut->slabs;
        u.slabs = par_min64(cut->slabs, slabs_of(cut) - u.slab);
    } else {
        int64_t band = number % cut->bands;
        u.chunk = number / cut->bands % cut->chunks;
        u.slab = number / cut->bands / cut->chunks;
        u.column = band ? band * cut->band - cut->shift : 0;
        u.columns = (band + 1 < cut->bands ? (band + 1) * cut->band - cut->shift : cut->inner) - u.column;
        u.row = u.chunk * cut->chunk;
        u.rows = par_min64(cut->chunk, cut->length - u.row);
    }
    u.first = cut->lines->range.first + (u.slab * cut->length + u.row) * cut->inner + u.column;
    return u;
}

void par_prefetch_after(const par_cpu_plan *plan, const par_line_cut *cut, int64_t first, int64_t count) {
    if (!cut->prefetches) return;
    for (int k = 0; k < plan->input_count; k++) {
        const par_layout *input = plan->inputs[k];
        int64_t ahead = cut->bands > 1 ? PAR_BAND_ROWS_AHEAD * cut->inner : PAR_LINE_BYTES_AHEAD / input->step;
        int64_t bytes = par_min64(count * input->step, PAR_BAND_BYTES);
        const char *start = par_address_of(input, first + ahead);
        for (int64_t done = 0; done < bytes; done += PAR_LINE) __builtin_prefetch(par_moved(start, done), 0, 2);
    }
}
