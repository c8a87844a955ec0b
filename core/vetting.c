/* Two faults of GCC's show only in the machine code, so that is where they are looked for. Functions that are free of
 * them keep all their speed, and programs that were built with an older header are put right too. The code also
 * shows which functions of a file with vector math make no call, and so use none. */
#include "core/vetting.h"

#include "core/registry.h"

#include <link.h>
#include <string.h>

enum {
    FUSES = 1,   /* vfmaddsub or vfmsubadd, which GCC before 13.4 emits in spite of fp-contract=off */
    SCATTERS = 2 /* a vector of stores, which loses the side effects of lanes that meet in one place */
};

#ifdef __x86_64__

/* The unwinder's record of the function around an address. No header declares this part of the ABI. */
struct unwind_bases {
    void *text, *data, *function;
};
const void *_Unwind_Find_FDE(void *address, struct unwind_bases *bases);

/* The size of a function's code, or 0 if it has no unwind record of the usual form. */
static size_t code_size(const uint8_t *code) {
    struct {
        uint32_t length, common_part;
        int32_t start; /* from this field's own address */
        uint32_t size;
    } record;
    struct unwind_bases bases;
    const uint8_t *found = _Unwind_Find_FDE((void *)code, &bases);
    if (!found) return 0;
    memcpy(&record, found, sizeof record);
    uintptr_t start = (uintptr_t)found + offsetof(__typeof__(record), start) + (uintptr_t)(intptr_t)record.start;
    return start == (uintptr_t)code ? record.size : 0;
}

/* The fault of the instruction that would start here. Its prefix names the opcode map 0F38 and the extension 66. */
static unsigned fault_at(const uint8_t *at) {
    enum { VEX = 0xC4, EVEX = 0x62, MAP_0F38 = 2, EXTENSION_66 = 1 };
    bool vex = at[0] == VEX && (at[1] & 0x1F) == MAP_0F38, evex = at[0] == EVEX && (at[1] & 0x0F) == MAP_0F38;
    if ((!vex && !evex) || (at[2] & 3) != EXTENSION_66) return 0;
    switch (at[vex ? 3 : 4]) {
    case 0x96 ... 0x97:
    case 0xA6 ... 0xA7:
    case 0xB6 ... 0xB7: return FUSES;
    case 0xA0 ... 0xA3: return evex ? SCATTERS : 0;
    default: return 0;
    }
}

/* Every byte is tried as the start of an instruction, since a false alarm costs only speed. Code that cannot be
 * measured is taken to have the faults that its instruction set allows. */
static unsigned faults_of(par_loop *loop, int isa) {
    enum { LONGEST_MATCH = 5 };
    const uint8_t *code = (const uint8_t *)loop;
    size_t size = code_size(code);
    if (!size) return isa == PAR_ISA_BASE_ ? 0 : FUSES | SCATTERS;
    unsigned faults = 0;
    for (size_t i = 0; i + LONGEST_MATCH <= size; i++) faults |= fault_at(code + i);
    return faults;
}

static int holds_code_at(struct dl_phdr_info *object, size_t size, void *address) {
    (void)size;
    for (const ElfW(Phdr) *p = object->dlpi_phdr; p < object->dlpi_phdr + object->dlpi_phnum; p++)
        if (p->p_type == PT_LOAD && p->p_flags & PF_X &&
            (uintptr_t)address - object->dlpi_addr - p->p_vaddr < p->p_memsz)
            return 1;
    return 0;
}

/* Whether some bytes of the loop could be a call of other code, direct or through the table of imports. */
static bool may_call(par_loop *loop) {
    enum { DIRECT = 0xE8, INDIRECT = 0xFF, BY_TABLE = 0x15, LENGTH = 5 };
    const uint8_t *code = (const uint8_t *)loop;
    size_t size = code_size(code);
    for (size_t i = 0; i + LENGTH <= size; i++) {
        int32_t distance;
        memcpy(&distance, code + i + 1, sizeof distance);
        uintptr_t target = (uintptr_t)code + i + LENGTH + (uintptr_t)(intptr_t)distance;
        if (code[i] == INDIRECT && code[i + 1] == BY_TABLE) return true;
        if (code[i] == DIRECT && target - (uintptr_t)code >= size && dl_iterate_phdr(holds_code_at, (void *)target))
            return true;
    }
    return !size;
}

#else

static bool may_call(par_loop *loop) { return loop != NULL; }

static unsigned faults_of(par_loop *loop, int isa) {
    (void)loop, (void)isa;
    return 0;
}

#endif

/* Version 1 told neither the compiler's age nor a function's side effects. Only Clang's loops were restrict. */
static unsigned possible_faults(const par_source *source) {
    if (source->version > 1) return source->flags & PAR_DEFINED_MAY_FUSE_ ? FUSES : 0;
    if (source->flags & PAR_DEFINED_RESTRICT_) return 0;
    return source->flags & PAR_DEFINED_FAST_MATH_ ? SCATTERS : FUSES | SCATTERS;
}

static void vet(const par_source *source, par_vector_loops *loops, bool keeps_order) {
    bool loses_effects = source->flags & PAR_DEFINED_SIDE_EFFECTS_ && !keeps_order;
    unsigned suspected = possible_faults(source);
    for (int isa = 0; isa < PAR_ISA_COUNT_; isa++) {
        par_loop **loop = &loops->by_isa[isa];
        if (*loop && (loses_effects || (suspected && (faults_of(*loop, isa) & suspected)))) *loop = NULL;
    }
}

void par_vet_loops(par_definition *function) {
    par_loop *plainest = function->vector[0].by_isa[PAR_ISA_BASE_];
    if (function->source.flags & PAR_DEFINED_VECTOR_MATH_ && !may_call(plainest))
        function->source.flags &= ~(uint32_t)PAR_DEFINED_VECTOR_MATH_;
    for (size_t v = 0; v < sizeof function->vector / sizeof *function->vector; v++)
        vet(&function->source, &function->vector[v], false);
    for (par_tagged_loops *tagged = par_list_of(function); tagged && tagged->kind; tagged++)
        vet(&function->source, &tagged->vector, tagged->kind == PAR_LOOPS_COUNTING_);
}
