/* What spell.c, which spells expressions by the flat index, shares with spell_grid.c, which spells them on a lattice.
 */
#ifndef PAR_CUDA_SPELL_H
#define PAR_CUDA_SPELL_H

#include "backend_cuda/runtime/launch.h"

/* What a leaf on a lattice passes after its address. */
typedef struct {
    int64_t words[3];
    uintptr_t offset, align; /* the address plus the offset must be a multiple of that, for its vectors */
} par_leaf_detail;

/* A node that gives a kernel words, and how many. Without a node, they are zero. */
typedef struct {
    const par_expr *node;
    size_t words;
    const par_leaf_detail *detail;
} par_word_source;

void par_take_words(par_kernel *k, par_word_source source);

/* Starts a template argument. The format is par_name_kernel's. */
__attribute__((format(printf, 2, 3))) void par_spell_text(par_kernel *k, const char *format, ...);

static inline void par_close_template(par_kernel *k) { par_text_put(&k->name, ">"); }

/* Writes e's template and its own arguments, up to its children. Returns false if that is all of it. */
bool par_open_node(par_kernel *k, const par_expr *e, const par_expr *parent);

/* Spells all of e by the flat index. */
void par_spell_child(par_kernel *k, const par_expr *e, const par_expr *parent);

/* Whether a PAR_ADDRESS passes the element's own address to that call, rather than a copy's. */
bool par_passes_in_place(const par_expr *address, const par_expr *call);

static inline const char *par_step_kind(int64_t step, par_type type) {
    return step == type.size ? "unit_step" : step ? "any_step" : "no_step";
}

#endif
