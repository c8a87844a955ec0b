/* From columns of words to structs of a few of them, and back. A part of move_tmpl.c. With a constant number and size
 * of words, the compiler makes shuffles of these loops. */

PAR_INLINE_ void weave_as(size_t word, size_t words, size_t n, char *out, char *const *columns) {
    const char *a = columns[0], *b = columns[1], *c = columns[words > 2 ? 2 : 0], *d = columns[words - 1];
    PAR_SIDE_BY_SIDE(i, n) {
        char *whole = out + i * words * word;
        memcpy(whole, a + i * word, word);
        memcpy(whole + word, b + i * word, word);
        if (words > 2) memcpy(whole + 2 * word, c + i * word, word);
        if (words > 3) memcpy(whole + 3 * word, d + i * word, word);
    }
}

PAR_INLINE_ void unweave_as(size_t word, size_t words, size_t n, const char *in, char *const *columns) {
    char *a = columns[0], *b = columns[1], *c = columns[words > 2 ? 2 : 0], *d = columns[words - 1];
    PAR_SIDE_BY_SIDE(i, n) {
        const char *whole = in + i * words * word;
        memcpy(a + i * word, whole, word);
        memcpy(b + i * word, whole + word, word);
        if (words > 2) memcpy(c + i * word, whole + 2 * word, word);
        if (words > 3) memcpy(d + i * word, whole + 3 * word, word);
    }
}

#define BY_WORDS(word, words, f, ...) \
    ((words) == 2 ? f(word, 2, __VA_ARGS__) : (words) == 3 ? f(word, 3, __VA_ARGS__) : f(word, 4, __VA_ARGS__))

static void weave(size_t n, size_t word, size_t words, char *out, char *const *columns) {
    word == 4 ? BY_WORDS(4, words, weave_as, n, out, columns) : BY_WORDS(8, words, weave_as, n, out, columns);
}

static void unweave(size_t n, size_t word, size_t words, const char *in, char *const *columns) {
    word == 4 ? BY_WORDS(4, words, unweave_as, n, in, columns) : BY_WORDS(8, words, unweave_as, n, in, columns);
}

#define EACH_NARROWING(X) \
    X(uint32_t, uint8_t) X(uint32_t, uint16_t) X(uint64_t, uint8_t) X(uint64_t, uint16_t) X(uint64_t, uint32_t)

#define DEPOSIT(Word, Member)                                                    \
    if (word == sizeof(Word) && size == sizeof(Member)) PAR_SIDE_BY_SIDE(i, n) { \
            Word whole;                                                          \
            Member member;                                                       \
            memcpy(&whole, column + i * sizeof whole, sizeof whole);             \
            memcpy(&member, in + i * sizeof member, sizeof member);              \
            whole = (whole & (Word)kept) | (Word)member << shift;                \
            memcpy(column + i * sizeof whole, &whole, sizeof whole);             \
        }

static void deposit(size_t n, size_t word, size_t size, size_t offset, char *column, const char *in, bool is_first) {
    const unsigned shift = 8 * (unsigned)offset;
    const uint64_t kept = is_first ? 0 : UINT64_MAX;
    EACH_NARROWING(DEPOSIT)
}

#define WITHDRAW(Word, Member)                                                   \
    if (word == sizeof(Word) && size == sizeof(Member)) PAR_SIDE_BY_SIDE(i, n) { \
            Word whole;                                                          \
            memcpy(&whole, column + i * sizeof whole, sizeof whole);             \
            const Member member = (Member)(whole >> shift);                      \
            memcpy(out + i * sizeof member, &member, sizeof member);             \
        }

static void withdraw(size_t n, size_t word, size_t size, size_t offset, const char *column, char *out) {
    const unsigned shift = 8 * (unsigned)offset;
    EACH_NARROWING(WITHDRAW)
}
