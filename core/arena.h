/* An arena: many small allocations that are all freed together. */
#ifndef PAR_ARENA_H
#define PAR_ARENA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { PAR_ARENA_WORD = 8 };

/* It starts as {0}, or with `free` and `end` around some aligned memory of the owner's, which is used first. */
typedef struct {
    char *free, *end;
    struct par_page *pages;
} par_arena;

/* Makes room for at least `bytes` more. Returns false if there is no memory. */
__attribute__((cold)) bool par_arena_grow(par_arena *arena, size_t bytes);

/* Uninitialised memory, or NULL if there is none. `align` is a power of two. */
static inline void *par_arena_alloc(par_arena *arena, size_t bytes, size_t align) {
    /* `free` stays at a whole word, so most allocations need no padding. */
    size_t padding = align > PAR_ARENA_WORD ? align : 0;
    bytes = bytes ? (bytes + PAR_ARENA_WORD - 1) & -(size_t)PAR_ARENA_WORD : PAR_ARENA_WORD;
    if (bytes + padding > (size_t)(arena->end - arena->free) && !par_arena_grow(arena, bytes + padding)) return NULL;
    char *memory = arena->free + (padding ? -(uintptr_t)arena->free & (align - 1) : 0);
    arena->free = memory + bytes;
    if (!memory) __builtin_unreachable();
    return memory;
}

/* Frees everything, and leaves the arena empty. */
void par_arena_free(par_arena *arena);

#endif
