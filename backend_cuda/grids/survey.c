/* Reading a job's expressions, to choose its kernel. */
#include "backend_cuda/grids/grids.h"

enum { LARGEST_HELD_RADIUS = 2, CACHED_BYTES = 4 << 20 };

static void note_width(par_survey *s, int64_t width) {
    if (!width || width == s->width) return;
    int64_t other = s->width && s->width < width ? width : s->width;
    if (other != width) s->width = width;
    if (other && (!s->next_width || other < s->next_width)) s->next_width = other;
}

static void note_array(par_survey *s, const par_expr *e, bool written) {
    const par_layout *l = &e->layout;
    bool contiguous = l->step == e->type.size && par_alignment_of(l, e->type) == e->type.align;
    if (!par_stands_still(l)) s->array_size = (int)par_max64(s->array_size, e->type.size);
    s->has_contiguous |= contiguous;
    s->has_gaps |= !contiguous && l->step;
    int64_t repeated = !l->pitch ? l->width : !l->slice ? l->width * l->height : 0;
    s->repeats_much |= contiguous && repeated * e->type.size > CACHED_BYTES;
    if (!written || !l->width) return;
    int64_t vector = PAR_VECTOR(s->size), bytes = vector * e->type.size;
    s->writes_unaligned |= (l->width | l->skip) % vector || ((intptr_t)l->base | l->pitch | l->slice) % bytes;
}

static void note_node(void *survey, const par_expr *e, const par_lattice *of_window, bool written) {
    par_survey *s = survey;
    if ((e->kind == PAR_ARRAY || e->kind == PAR_COORDINATE) && !of_window) {
        note_width(s, e->layout.width);
        note_width(s, e->layout.width * e->layout.height);
    }
    if (e->kind == PAR_ARRAY) note_array(s, e, written);
    s->has_coordinates |= e->kind == PAR_COORDINATE;
    s->has_tables |= e->kind == PAR_TABLE;
    s->has_segments |= e->kind == PAR_SEGMENT;
    if (e->kind == PAR_TABLE && e->writable) s->written_table = e;
    if (e->kind != PAR_AROUND) return;
    s->window = e->window;
    s->window_bytes += e->type.size;
    s->window_registers += (int)par_ceil_div(e->type.size, sizeof(uint32_t));
    for (int k = 0; k < 3; k++) s->reach[k] = (int)par_max64(s->reach[k], e->window->radius[k]);
}

par_survey par_survey_stores(par_stores stores) {
    par_survey s = {.stores = stores, .size = par_widest_of_stores(0, stores)};
    if (!s.size) s.size = sizeof(int64_t);
    par_visit_stores(stores, NULL, note_node, &s);
    return s;
}

par_lattice par_lattice_of(const par_survey *s) {
    if (s->window) return (par_lattice){.extent = {s->window->extent[0], s->window->extent[1], s->window->extent[2]}};
    if (s->next_width && s->next_width % s->width == 0)
        return (par_lattice){.extent = {s->width, s->next_width / s->width, PAR_ENDLESS}};
    return (par_lattice){.extent = {s->width, PAR_ENDLESS, 1}};
}

typedef struct {
    int vector;
    bool turns;
} vector_search;

static void shorten_vector(void *search, const par_expr *e, const par_lattice *lattice, bool written) {
    vector_search *v = search;
    int64_t stride[3];
    (void)written;
    if (e->kind != PAR_ARRAY || !e->layout.step) return;
    if (!par_strides_on(lattice, &e->layout, stride)) {
        v->vector = 1;
        return;
    }
    if (v->turns && par_is_turned(stride)) par_turn(stride);
    while (v->vector > 1 && !par_has_vectors(lattice, e, stride, v->vector)) v->vector /= 2;
}

int par_common_vector(const par_survey *s, const par_lattice *lattice, int most, bool turns) {
    vector_search search = {most, turns};
    while (search.vector > lattice->extent[0]) search.vector /= 2;
    par_visit_stores(s->stores, lattice, shorten_vector, &search);
    return search.vector;
}

bool par_windows_fit_a_thread(const par_survey *s, int vector, int groups) {
    const int *r = s->reach;
    int cells = (vector + 2 * r[0]) * (groups + 2 * r[1]) * (1 + 2 * r[2]);
    return r[0] <= LARGEST_HELD_RADIUS && r[1] <= LARGEST_HELD_RADIUS && r[2] <= LARGEST_HELD_RADIUS &&
           cells * s->window_registers <= PAR_WINDOW_REGISTERS && s->window_registers <= PAR_WINDOW_REGISTERS / 8;
}

int par_patch_vector(const par_survey *s, const par_lattice *lattice) {
    /* A function reads its tables one element at a time, so neighbouring threads should have neighbouring elements. */
    if (!s->window && s->has_tables) return 1;
    int vector = par_common_vector(s, lattice, (int)par_min64(PAR_VECTOR(s->size), PAR_PATCH_VECTOR), false);
    while (vector > 1 && !par_windows_fit_a_thread(s, vector, 1)) vector /= 2;
    return vector;
}
