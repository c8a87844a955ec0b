/* The function reads the interior of a dense image where it lies. All else is first copied to a tile with its halo. */
#include "backend_serial/tasks.h"

typedef struct {
    par_task task;
    const par_stencil_job *job;
    const par_term *in;
    par_outlet outlet;
    int64_t reach;              /* in rows */
    int64_t border_x, border_y; /* that `in` has around the output */
    bool direct;                /* the interior can be read where it lies... */
    int64_t row;                /* ...with rows this many elements apart */
    int64_t tile_width, tile_height;
    size_t tile;
} stencil_task;

/* The columns [left, right) of the rows [top, bottom). */
typedef struct {
    int64_t left, right, top, bottom;
} area;

/* The row or column that stands for number i of `length`, or -1 for zeros. */
static int64_t past_edge(par_edge edge, int64_t i, int64_t length) {
    if (i >= 0 && i < length) return i;
    if (edge == PAR_EDGE_ZERO) return -1;
    if (edge == PAR_EDGE_CLAMP) return i < 0 ? 0 : length - 1;
    int64_t period = edge == PAR_EDGE_WRAP ? length : 2 * length;
    i = (i % period + period) % period;
    return i < length ? i : period - 1 - i;
}

static int64_t input_width(const stencil_task *t) { return t->job->width + 2 * t->border_x; }

static void fetch(const stencil_task *t, const par_worker *w, int64_t first, int64_t count, char *to) {
    for (int64_t done = 0; done < count; done += (int64_t)w->block) {
        par_batch batch = {.first = first + done, .count = (size_t)par_min64(count - done, (int64_t)w->block)};
        par_evaluate_to(t->in, w, &batch, to + (size_t)done * t->in->size);
    }
}

/* Copies the columns [left, right) of row y, in the coordinates of `in`. */
static void stage_row(const stencil_task *t, const par_worker *w, int64_t y, int64_t left, int64_t right, char *to) {
    size_t size = t->in->size;
    int64_t width = input_width(t);
    y = past_edge(t->job->edge, y, t->job->height + 2 * t->border_y);
    if (y < 0) {
        memset(to, 0, (size_t)(right - left) * size);
        return;
    }
    for (int64_t x = left, count; x < right; x += count, to += (size_t)count * size) {
        int64_t from = past_edge(t->job->edge, x, width);
        count = from == x && x >= 0 ? par_min64(right, width) - x : 1;
        if (from < 0)
            memset(to, 0, size);
        else
            fetch(t, w, y * width + from, count, to);
    }
}

static void compute_row(const stencil_task *t, const par_worker *w, area a, int64_t y, const char *at, int64_t row) {
    par_batch batch = {.first = y * t->job->width + a.left, .count = (size_t)(a.right - a.left), .operand = {at, &row}};
    par_outlet_fill(&t->outlet, &t->task.plan, w, &batch, t->in->size);
}

/* A line's zero rows never change, so its tile is in the worker's state and they are not staged. */
static bool is_padded_line(const par_stencil_job *job) { return job->height == 1 && job->edge == PAR_EDGE_ZERO; }

static void compute_tile(const stencil_task *t, const par_worker *w, area a) {
    int64_t radius = t->job->radius, size = (int64_t)t->in->size;
    bool padded = is_padded_line(t->job);
    int64_t row = (padded ? t->tile_width : a.right - a.left) + 2 * radius;
    char *tile = padded ? w->state + t->tile + radius * row * size : w->room + t->tile;
    for (int64_t y = a.top - t->reach; y < a.bottom + t->reach; y++)
        stage_row(t, w, y + t->border_y, a.left - radius + t->border_x, a.right + radius + t->border_x,
                  tile + (y - a.top + t->reach) * row * size);
    for (int64_t y = a.top; y < a.bottom; y++)
        compute_row(t, w, a, y, tile + ((y - a.top + t->reach) * row + radius) * size, t->reach || padded ? row : 0);
}

static void compute_staged(const stencil_task *t, const par_worker *w, area a) {
    if (a.top >= a.bottom) return;
    for (int64_t x = a.left; x < a.right; x += t->tile_width)
        compute_tile(t, w, (area){x, par_min64(x + t->tile_width, a.right), a.top, a.bottom});
}

/* An area that is no higher than a tile. */
static void compute_band(const stencil_task *t, const par_worker *w, area a) {
    int64_t margin_x = t->job->radius - t->border_x, margin_y = t->reach - t->border_y;
    area inner = {par_max64(a.left, margin_x), par_min64(a.right, t->job->width - margin_x), par_max64(a.top, margin_y),
                  par_min64(a.bottom, t->job->height - margin_y)};
    if (!t->direct || inner.left >= inner.right || inner.top >= inner.bottom) {
        compute_staged(t, w, a);
        return;
    }
    const par_layout *in = &t->job->in->layout;
    for (int64_t y = inner.top; y < inner.bottom; y++)
        compute_row(t, w, inner, y, par_address_of(in, (y + t->border_y) * input_width(t) + inner.left + t->border_x),
                    t->row);
    compute_staged(t, w, (area){a.left, a.right, a.top, inner.top});
    compute_staged(t, w, (area){a.left, inner.left, inner.top, inner.bottom});
    compute_staged(t, w, (area){inner.right, a.right, inner.top, inner.bottom});
    compute_staged(t, w, (area){a.left, a.right, inner.bottom, a.bottom});
}

static bool stencil(par_task *task, const par_worker *w, par_range piece) {
    const stencil_task *t = (stencil_task *)task;
    int64_t width = t->job->width;
    for (int64_t i = piece.first, end = par_end_of(piece); i < end;) {
        int64_t y = i / width, x = i % width, rows = x ? 0 : par_min64((end - i) / width, t->tile_height);
        area a = rows ? (area){0, width, y, y + rows} : (area){x, par_min64(width, x + end - i), y, y + 1};
        compute_band(t, w, a);
        i += (a.right - a.left) * (a.bottom - a.top);
    }
    if (t->outlet.out && t->outlet.out->streaming) par_end_streaming();
    return true;
}

static void look_for_rows(stencil_task *t) {
    const par_expr *in = t->job->in;
    const par_layout *l = &in->layout;
    int64_t size = in->type.size;
    t->direct = in->kind == PAR_ARRAY && l->step == size && par_alignment_of(l, in->type) == in->type.align &&
                (!l->width || (l->width == input_width(t) && !l->skip && l->pitch % size == 0)) &&
                !is_padded_line(t->job) && (t->border_x || t->job->width >= PAR_STENCIL_DIRECT_WIDTH);
    t->row = !t->direct || !t->reach ? 0 : l->width ? l->pitch / size : input_width(t);
}

static void plan_tile(stencil_task *t, par_cpu_plan *plan) {
    const par_stencil_job *job = t->job;
    par_type type = job->in->type;
    int64_t halo = 2 * (int64_t)job->radius;
    t->tile_height = par_min64(job->height, par_max64(PAR_STENCIL_TILE_ROWS, halo));
    int64_t rows = t->tile_height + (is_padded_line(job) ? halo : 2 * t->reach);
    t->tile_width = par_min64(job->width, par_max64(PAR_STENCIL_TILE_BYTES / (rows * type.size), par_max64(halo, 1)));
    size_t bytes = (size_t)(rows * (t->tile_width + halo) * type.size);
    t->tile =
        is_padded_line(job) ? par_reserve_state(plan, bytes, type.align) : par_reserve_room(plan, bytes, type.align);
}

par_status par_prepare_stencil_task(par_call *call, const par_stencil_job *job, par_step **step) {
    static const par_task_parts parts = {.work = stencil};
    stencil_task *t = PAR_NEW_TASK(stencil_task, call, &parts, &job->range);
    if (!t) return PAR_ERROR_MEMORY;
    par_cpu_plan *plan = &t->task.plan;
    t->job = job;
    t->reach = job->height > 1 ? job->radius : 0;
    t->border_x = job->edge == PAR_EDGE_NONE ? job->radius : 0;
    t->border_y = job->edge == PAR_EDGE_NONE ? t->reach : 0;
    t->in = par_add_term(plan, job->in);
    plan->rows = NULL; /* the input's need not be the output's */
    plan->stencil = true;
    par_outlet_init(&t->outlet, plan, job->store,
                    par_streaming_pays(job->store.out, job->range.count, job->store.value));
    look_for_rows(t);
    plan_tile(t, plan);
    par_choose_block(plan, job->width);
    return par_task_to_step(&t->task, step);
}
