/* Packing a group of 1-, 2-, 4- or 8-byte elements in vector registers. A part of move_tmpl.c. */
#if PAR_ISA_LEVEL > 0

enum { FLAG_GROUP = 16 };

static inline unsigned flag_bits(const bool *flags, bool wanted) {
    return (unsigned)_mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)flags), _mm_set1_epi8(wanted)));
}

#if PAR_ISA_LEVEL == 2

static inline unsigned vector_lanes(size_t size) { return size == 8 ? 8 : 16; }

/* Compressing straight to memory is many times slower on Zen 4, and the narrow forms need VBMI2. */
PAR_INLINE_ void compress_vector(size_t size, char *out, const char *in, unsigned bits) {
    __mmask16 mask = (__mmask16)bits;
    if (size == 1) {
        __m512i wide = _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)in));
        _mm_storeu_si128((__m128i *)out, _mm512_cvtepi32_epi8(_mm512_maskz_compress_epi32(mask, wide)));
    } else if (size == 2) {
        __m512i wide = _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)in));
        _mm256_storeu_si256((__m256i *)out, _mm512_cvtepi32_epi16(_mm512_maskz_compress_epi32(mask, wide)));
    } else if (size == 4) {
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(mask, _mm512_loadu_si512(in)));
    } else {
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi64((__mmask8)bits, _mm512_loadu_si512(in)));
    }
}

#else

static inline unsigned vector_lanes(size_t size) { return size == 8 ? 4 : 8; }

/* The places of the ones among 8 bits, a byte for each. pext would do, but takes hundreds of cycles before Zen 3. */
static inline __m128i places_of_ones(unsigned bits) {
    static const uint32_t of_nibble[16] = {0x00, 0x00,   0x01,   0x0100,   0x02,   0x0200,   0x0201,   0x020100,
                                           0x03, 0x0300, 0x0301, 0x030100, 0x0302, 0x030200, 0x030201, 0x03020100};
    uint64_t high = of_nibble[bits >> 4] + 0x04040404;
    return _mm_cvtsi64_si128((long long)(of_nibble[bits & 15] | high << 8 * __builtin_popcount(bits & 15)));
}

/* The places of the elements' halves. */
static inline __m128i halves(__m128i places) {
    __m128i low = _mm_add_epi8(places, places);
    return _mm_unpacklo_epi8(low, _mm_add_epi8(low, _mm_set1_epi8(1)));
}

PAR_INLINE_ void compress_vector(size_t size, char *out, const char *in, unsigned bits) {
    __m128i places = places_of_ones(bits);
    if (size == 1) {
        _mm_storel_epi64((__m128i *)out, _mm_shuffle_epi8(_mm_loadl_epi64((const __m128i *)in), places));
    } else if (size == 2) {
        _mm_storeu_si128((__m128i *)out, _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)in), halves(places)));
    } else {
        __m256i words = _mm256_cvtepu8_epi32(size == 4 ? places : halves(places));
        _mm256_storeu_si256((__m256i *)out,
                            _mm256_permutevar8x32_epi32(_mm256_loadu_si256((const __m256i *)in), words));
    }
}

#endif

PAR_INLINE_ size_t compress_group(size_t size, char *out, const char *in, unsigned bits) {
    size_t kept = 0;
    unsigned lanes = vector_lanes(size);
    for (unsigned i = 0; i < FLAG_GROUP; i += lanes) {
        unsigned part = bits >> i & ((1U << lanes) - 1);
        compress_vector(size, out + kept * size, in + i * size, part);
        kept += (size_t)__builtin_popcount(part);
    }
    return kept;
}

#endif
