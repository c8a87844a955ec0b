/* Helpers that par-embed took from the files in existing/. */
#include "corpus.h"
#include "existing.h"

// clang-format off
// NOLINTBEGIN
PAR_CODE(static int clip(int n) { return n & 7; });

CASE(embedded_header, { square s = {x, a}; return bits(area(s)) + sizeof(real) + steps[u % 4]; });
CASE(embedded_private_names, { return mix(bits(clipped_area((square){x, b})), second_only(a)) + clip(b); });
CASE(embedded_members_and_tags, { const int m[2][2] = {{0, 1}, {a, b}}; return first_only(2, m); });
CASE(embedded_implementation, { return tripled(a); });
// NOLINTEND
