/* The built-in orders on zips, for the primitives that take an `order`.
 *
 * The ranks of a zip's numbers are packed into one little-endian integer, the first number highest. Up to 8 bytes, that
 * is a plain number, which sorts by radix. A longer one is a struct of 64-bit words, with a comparator of its own. */
#ifndef PAR_PACKED_KEY_H
#define PAR_PACKED_KEY_H

#include "dispatch/tuple.h"

/* The ascending order of the keys for a zip's type. Converting a zip to its operand's type packs it. Zeros of both
 * signs have one rank, and so do all NaNs; with `keep`, a key then carries the zip as well, so that it always converts
 * back. */
par_expr *par_packed_order(par_frame *f, par_type zip, bool descending, bool keep);

/* Whether a type is a packed key that converts back. */
bool par_key_unpacks(const par_frame *f, par_type key);

/* The 64-bit words of a long key that hold ranks, the least significant first. */
par_range par_ranked_words(const par_frame *f, par_type key);

par_expr *par_pack_key(par_frame *f, par_expr *zip, par_type key, const char *role);
par_expr *par_unpack_key(par_frame *f, par_expr *key);

#endif
