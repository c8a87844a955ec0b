#include "core/arena.h"

#include <stdlib.h>

enum { PAGE_BYTES = 32 << 10 };

typedef struct par_page {
    struct par_page *next;
} par_page;

bool par_arena_grow(par_arena *arena, size_t bytes) {
    par_page *page = bytes < PTRDIFF_MAX / 2 ? malloc(sizeof *page + bytes + PAGE_BYTES) : NULL;
    if (!page) return false;
    page->next = arena->pages;
    *arena = (par_arena){(char *)(page + 1), (char *)(page + 1) + bytes + PAGE_BYTES, page};
    return true;
}

void par_arena_free(par_arena *arena) {
    for (par_page *next; arena->pages; arena->pages = next) {
        next = arena->pages->next;
        free(arena->pages);
    }
    arena->free = arena->end = NULL;
}
