/* Spelling expressions for the kernels that work by coordinates. A leaf that does not lie on the lattice, or that is
 * read at other indices than the item's own, keeps its flat spelling. */
#include "backend_cuda/runtime/spell.h"

typedef struct {
    par_kernel *kernel;
    const par_grid_plan *plan;
    size_t copied; /* the bytes of the windows' copies so far */
} speller;

static void spell(speller *s, const par_expr *e, const par_expr *parent, const par_lattice *lattice);

static void take_detailed_words(par_kernel *k, const par_expr *e, size_t words, par_leaf_detail detail) {
    par_leaf_detail *kept = par_arena_alloc(k->name.arena, sizeof *kept, _Alignof(par_leaf_detail));
    if (kept) *kept = detail;
    k->sources.failed |= !kept;
    par_take_words(k, (par_word_source){e, words, kept});
}

static bool spell_box(speller *s, const par_expr *e, const par_lattice *lattice) {
    par_kernel *k = s->kernel;
    par_leaf_detail detail = {.offset = (uintptr_t)lattice->start * e->type.size, .align = 1};
    int64_t *stride = detail.words;
    if (e->type.size > PAR_LARGEST_ON_LATTICE || !par_strides_on(lattice, &e->layout, stride)) return false;
    bool turned = s->plan->turns && par_is_turned(stride);
    if (turned) par_turn(stride), par_spell_text(k, "turned<");
    bool vectors = s->plan->vector > 1 && par_has_vectors(lattice, e, stride, s->plan->vector);
    if (vectors) detail.align = (uintptr_t)s->plan->vector * e->type.size;

    par_spell_text(k, "box<");
    par_spell_type(k, e->type);
    par_spell_text(k, "%u,%s,%s>", par_alignment_of(&e->layout, e->type), par_step_kind(stride[0], e->type),
                   vectors ? "true" : "false");
    if (turned) par_close_template(k);
    take_detailed_words(k, e, 4, detail);
    return true;
}

static bool spell_axis(speller *s, const par_expr *e, const par_lattice *lattice) {
    int64_t stride[3];
    if (!par_strides_on(lattice, &e->layout, stride)) return false;
    for (int axis = 0; axis < 3; axis++) {
        if (stride[axis] != 1 || stride[(axis + 1) % 3] || stride[(axis + 2) % 3]) continue;
        par_spell_text(s->kernel, "axis<%d>", axis);
        par_take_words(s->kernel, (par_word_source){.node = e, .words = 1});
        return true;
    }
    return false;
}

static bool spell_read_table(speller *s, const par_expr *e, const par_lattice *lattice) {
    par_kernel *k = s->kernel;
    bool under_a_window = lattice != &s->plan->lattice;
    if (!s->plan->count || under_a_window || e->writable || !e->length) return false;
    bool sealed = s->plan->seals_tables && k->sealed_count < PAR_MOST_SEALED;
    if (sealed) k->sealed[k->sealed_count++] = e;
    par_spell_text(k, "read_table<%d>", sealed ? k->sealed_count : 0);
    int64_t prefetched = e->length == s->plan->count ? e->length * e->type.size : 0;
    take_detailed_words(k, e, 3, (par_leaf_detail){{prefetched, e->type.size}, .align = 1});
    return true;
}

static void spell_radii(par_kernel *k, const int radius[3]) {
    par_spell_text(k, "radii<%d,%d,%d>", radius[0], radius[1], radius[2]);
}

static void spell_window(speller *s, const par_expr *e) {
    static const char *const modes[] = {[PAR_EDGE_CLAMP] = "clamp",
                                        [PAR_EDGE_WRAP] = "wrap",
                                        [PAR_EDGE_MIRROR] = "mirror",
                                        [PAR_EDGE_ZERO] = "zero",
                                        [PAR_EDGE_NONE] = "none"};
    const par_lattice lattice = par_lattice_of_input(&s->plan->lattice, e->window);
    par_spell_text(s->kernel, "window<");
    spell_radii(s->kernel, e->window->radius);
    par_spell_text(s->kernel, "edge_%s",
                   s->plan->names_edges || e->window->edge == PAR_EDGE_NONE ? modes[e->window->edge] : "any");
    par_take_words(s->kernel, (par_word_source){.node = e, .words = 4});
    spell(s, e->child[0], e, &lattice);
    par_close_template(s->kernel);
}

size_t par_place_copy(size_t *bytes, const par_expr *around, size_t cells) {
    size_t offset = par_round_up(*bytes, around->type.align);
    *bytes = offset + cells * around->type.size;
    return offset;
}

static void spell_around(speller *s, const par_expr *e) {
    par_kernel *k = s->kernel;
    if (s->plan->tile_cells) {
        par_spell_text(k, "tiled<");
        par_spell_type(k, e->type);
        par_spell_text(k, "%u", (unsigned)par_place_copy(&s->copied, e, s->plan->tile_cells));
    } else {
        par_spell_text(k, "around<");
        spell_radii(k, s->plan->reach);
        spell_window(s, e);
    }
    par_close_template(k);
}

static void spell_neighbour_step(speller *s, const par_expr *e) {
    par_spell_text(s->kernel, s->plan->tile_cells ? "tile_step<" : "neighbour_step<");
    if (!s->plan->tile_cells) spell_radii(s->kernel, s->plan->reach);
    par_spell_text(s->kernel, "%d>", e->axis);
}

/* Returns false if the node has no spelling of its own on a lattice. */
static bool spell_on_lattice(speller *s, const par_expr *e, const par_lattice *lattice) {
    switch (e->kind) {
    case PAR_ARRAY: return spell_box(s, e, lattice);
    case PAR_COORDINATE: return spell_axis(s, e, lattice);
    case PAR_TABLE: return spell_read_table(s, e, lattice);
    case PAR_AROUND: spell_around(s, e); return true;
    case PAR_NEIGHBOUR_STEP: spell_neighbour_step(s, e); return true;
    default: return false;
    }
}

/* Whether child c is evaluated for the very items that e is. */
static bool shares_items(const par_expr *e, const par_expr *parent, int c) {
    if (e->kind == PAR_SEARCH) return c == 1;
    if (e->kind == PAR_ADDRESS) return !par_passes_in_place(e, parent);
    return c > 0 || !(par_kinds[e->kind].indexes_first || par_kinds[e->kind].shifts_first);
}

static void spell(speller *s, const par_expr *e, const par_expr *parent, const par_lattice *lattice) {
    if (!e) {
        par_spell(s->kernel, NULL);
    } else if (!spell_on_lattice(s, e, lattice) && par_open_node(s->kernel, e, parent)) {
        for (int c = 0; c < e->children; c++) {
            if (shares_items(e, parent, c))
                spell(s, e->child[c], e, lattice);
            else
                par_spell_child(s->kernel, e->child[c], e);
        }
        par_close_template(s->kernel);
    }
}

void par_spell_stores_on(par_kernel *k, par_stores stores, const par_grid_plan *plan) {
    speller s = {k, plan, 0};
    par_spell_text(k, "stores<");
    for (const par_store *store = stores.store; store < stores.store + stores.count; store++) {
        spell(&s, store->out, store->out, &plan->lattice);
        spell(&s, store->value, store->value, &plan->lattice);
    }
    par_close_template(k);
}

void par_spell_on_grid(par_kernel *k, const par_expr *grid, const par_expr *value, const par_grid_plan *plan) {
    par_spell_text(k, "on_grid<");
    par_take_words(k, (par_word_source){.node = grid, .words = sizeof(par_gpu_grid) / sizeof(uint64_t)});
    spell(&(speller){k, plan, 0}, value, value, &plan->lattice);
    par_close_template(k);
}

static void spell_copy(void *context, const par_expr *e, const par_lattice *lattice, bool written) {
    speller *s = context;
    (void)lattice, (void)written;
    if (e->kind != PAR_AROUND) return;
    par_spell_text(s->kernel, "copy_window<%u", (unsigned)par_place_copy(&s->copied, e, s->plan->tile_cells));
    spell_window(s, e);
    par_close_template(s->kernel);
}

void par_spell_copies(par_kernel *k, par_stores stores, const par_grid_plan *plan) {
    par_visit_stores(stores, NULL, spell_copy, &(speller){k, plan, 0});
}

bool par_vectors_are_aligned(const par_kernel *k) {
    const par_word_source *source = (const par_word_source *)k->sources.data;
    for (size_t left = k->sources.length / sizeof *source; left--; source++)
        if (source->detail && ((uintptr_t)source->node->layout.base + source->detail->offset) % source->detail->align)
            return false;
    return true;
}
