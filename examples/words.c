/* Counts the words of a text file, and lists the commonest. A word is what lies between blanks, as for wc, and is known
 * by the offset at which it starts. */
#include "example.h"

#include <parallel.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\n\v\f\r"
#define NO_BREAK_SPACE "\xC2\xA0"

PAR_CODE(
    static bool is_blank(uint8_t c) { return c == 0 || c == ' ' || (c >= '\t' && c <= '\r'); }

    static int compare(const uint8_t *a, const uint8_t *b) {
        while (*a == *b && !is_blank(*a)) a++, b++;
        return (is_blank(*a) ? 0 : *a) - (is_blank(*b) ? 0 : *b);
    }
);

PAR_FUNCTION(bool, starts_word, (size_t at, const uint8_t *text), {
    bool after_blank = at == 0 || is_blank(text[at - 1]);
    return after_blank && !is_blank(text[at]);
});
PAR_FUNCTION(bool, before, (size_t a, size_t b, const uint8_t *text), { return compare(text + a, text + b) < 0; });
PAR_FUNCTION(bool, same, (size_t a, size_t b, const uint8_t *text), { return compare(text + a, text + b) == 0; });

int main(int argc, char **argv) {
    par_backend backend = example_start(argc, argv, 1, "[text file]");
    if (argc < 3) example_fail("name a backend and a text file, as in: words auto README.md");
    size_t size, words, different;
    uint8_t *file = example_read(argv[2], &size), *text = file;
    if (memchr(file, 0, size))
        example_fail("%s has zero bytes, so it is UTF-16 or not text; save it as UTF-8", argv[2]);
    if (!strncmp((char *)file, "\xEF\xBB\xBF", 3)) text += 3, size -= 3;
    for (char *at = (char *)text; (at = strstr(at, NO_BREAK_SPACE));) at[0] = at[1] = ' ';
    par_view letters = par_table(text, size + 1);

    double start = example_seconds();
    count_if_p(par_index, size, par_bind(starts_word, letters), &words, backend);
    size_t *starts = example_alloc(words, sizeof *starts), *firsts = example_alloc(words, sizeof *firsts);
    size_t *counts = example_alloc(words, sizeof *counts);
    copy_if_p(par_index, size, starts, par_bind(starts_word, letters), &words, backend);
    sort_p(starts, words, par_bind(before, letters), backend);
    reduce_by_key_p(starts, words, 1, firsts, counts, par_bind(same, letters), par_plus, &different, backend);
    sort_by_key_p(counts, different, firsts, par_greater, backend);
    example_report(start);

    printf("%zu words, %zu different\n", words, different);
    for (size_t i = 0; i < different && i < 10; i++) {
        const char *word = (const char *)text + firsts[i];
        printf("%8zu %.*s\n", counts[i], (int)strcspn(word, BLANKS), word);
    }
    free(file), free(starts), free(firsts), free(counts);
    return 0;
}
