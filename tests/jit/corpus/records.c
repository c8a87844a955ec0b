/* Structs, unions, enums and bit-fields. */
#include "corpus.h"

// clang-format off
// NOLINTBEGIN
PAR_CODE(
    struct outer { struct inner { short lo, hi; } in; enum { IDLE, BUSY = 5 } state; };
    typedef struct { int tag; union { struct { float re, im; }; uint64_t both; }; } variant;
    typedef enum { NORTH, EAST, SOUTH, WEST } heading;
    enum sign { MINUS = -1, PLUS = 1 };
    enum { FIRST = 1 << 2, SECOND, THIRD = SECOND * 3 + sizeof(variant), TOP = 0x80000000 };
    enum __attribute__((packed)) tiny { NONE, MOST = 200 };
    typedef struct { unsigned low : 3, : 2, mid : 11; int wide : 9; bool flag : 1; heading way : 2; } flags;
    typedef struct { uint8_t p : 5, q : 5; uint16_t r : 9; unsigned : 0; char c; uint64_t s : 40, t : 20; } mixed;
    struct __attribute__((packed)) wire { char kind; uint32_t length; int16_t v[2]; };
    typedef struct { _Alignas(16) float v[3]; char c; } aligned;
    typedef struct { char c; double d; short s; } padded;
    typedef struct { int v[3]; } triple;
    struct node;
    typedef struct node node;
    struct node { node *next; int node; };

    static triple count_from(int n) { return (triple){{n, n + 1, n + 2}}; }
    static int spoil(triple t) { return t.v[0] = -1; }
    static heading turn(heading h) { return (h + 1) % 4; }
);

CASE(inner_tag_is_visible, { struct inner i = {a, b}; struct outer o = {i, BUSY}; return o.in.hi + o.state + IDLE; });
CASE(anonymous_members, { variant v = {.im = x, .re = a, .tag = 1}; return v.both + v.tag; });
CASE(type_punning, { union { float f; uint32_t w; uint8_t c[4]; } p = {x}; p.c[0] ^= 1; return p.w; });
CASE(punning_by_memcpy, { uint32_t w; padded p; memset(&p, 0, sizeof p); memcpy(&w, &x, 4); return w + p.s; });
CASE(local_struct, { struct inner { long only; } i = {a}; return sizeof i + i.only; });
CASE(struct_in_a_cast, { return sizeof(struct { char c[3]; int n; }) + ((struct { int n; }){a}).n; });
CASE(struct_copies_its_array, { triple t = count_from(a), s = t; s.v[1] = b; spoil(t); return mix(t.v[0] + t.v[1], s.v[1]); });
CASE(member_of_a_result, { return count_from(a).v[u % 3] + (b > 0 ? count_from(1) : count_from(5)).v[0]; });
CASE(linked_list, { node c = {NULL, 3}, d = {&c, b}, e = {&d, a}; int n = 0; for (node *p = &e; p; p = p->next) n = 3 * n + p->node; return n; });
CASE(offsets, { return mix(offsetof(padded, s), offsetof(struct outer, in.hi)) + offsetof(triple, v[2]) + offsetof(variant, im); });
CASE(alignments, { _Alignas(32) char c[4]; return mix(_Alignof(aligned), sizeof(aligned)) + _Alignof(padded) + (uintptr_t)c % 32; });
CASE(packed_struct, { struct wire w[2] = {{1, u, {a, b}}, {2, ~u}}; uint8_t c[18]; memcpy(c, w, sizeof w); return c[u % 18] + w[u & 1].length; });
CASE(enum_from_an_int, { heading h = u % 4; h = turn(h); h++; h |= 8; return h; });
CASE(enum_is_unsigned, { heading h = NORTH; enum sign s = MINUS; return (h - 1 > 0) + 2 * (s < 0) + 4 * (NORTH - 1 < 0); });
CASE(enumerators_are_ints, { return mix(THIRD + sizeof MOST, sizeof(enum tiny)) + TOP; });
CASE(loop_over_an_enum, { int n = 0; for (heading h = NORTH; h <= WEST; ++h) n += h * a; return n; });
CASE(local_enum, { enum { NORTH = 9, NEXT }; return NEXT + EAST; });
CASE(bit_fields_wrap, { flags f = {u, u >> 3, a * 5, b, u % 4}; f.low += 7; f.wide--; return mix(f.low + f.mid, f.wide) + f.flag + f.way; });
CASE(bit_fields_promote_to_int, { flags f = {.low = u}; return (f.low - 8 < 0) + f.low / -1 + sizeof(f.low + 0); });
CASE(bit_field_assignment_value, { flags f; return mix(f.low = u, f.wide = u); });
CASE(bit_field_layout, { union { uint32_t w; flags f; } p = {u}; return mix(p.f.low + 8 * p.f.mid, p.f.wide) + p.f.way + sizeof(flags); });
CASE(mixed_bit_field_layout, {
    union { uint64_t w[2]; mixed m; } p = {{mix(u, ~u) * u, mix(~u, u) * ~u}};
    return mix(mix(p.m.p, p.m.q), mix(p.m.r, p.m.c)) + mix(p.m.s, p.m.t) + sizeof(mixed);
});
CASE(volatile_objects, { volatile int n = a; n += b; n++; return n; });
// NOLINTEND
