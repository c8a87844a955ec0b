/* This file is built with -funsigned-char. */
#include "corpus.h"

// clang-format off
// NOLINTBEGIN
CASE(char_is_unsigned, { char c = a; return mix(c, CHAR_MAX) + (c < 0); });
CASE(unsigned_character_constants, { return mix('\xff', "\x80\xfe"[u & 1]); });
CASE(unsigned_char_is_another_type, { return _Generic((char)a, unsigned char: 1, char: 2) + (signed char)a; });
// NOLINTEND
