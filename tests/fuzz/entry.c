/* The reader of the disk cache's files. */
#include "backend_cuda/jit/entry.h"
#include "backend_cuda/jit/hash.h"
#include "fuzz.h"

static const char key[] = "key";

static bool decodes(const char *bytes, size_t size) {
    par_kernel_image image;
    if (!par_decode_entry(bytes, size, key, 13000, &image)) return false;
    REQUIRE(image.size && image.size + strlen(image.symbol) < size);
    par_free_image(&image);
    return true;
}

/* No fuzzer guesses a checksum, so the input gets a right one. */
static void read_with_checksum(const uint8_t *bytes, size_t size) {
    par_hash sum = par_hash_more(PAR_EMPTY_HASH, bytes, size);
    char *entry = malloc(size + sizeof sum);
    REQUIRE(entry);
    memcpy(entry, bytes, size);
    memcpy(entry + size, &sum, sizeof sum);
    decodes(entry, size + sizeof sum);
    free(entry);
}

/* The input as a kernel comes back whole, but not once its entry is cut or changed. */
static void write_and_damage(const uint8_t *bytes, size_t size) {
    par_text entry = {0};
    par_kernel_image image = {(void *)bytes, size, "symbol"};
    par_encode_entry(key, 12000, &image, &entry);
    REQUIRE(par_decode_entry(entry.data, entry.length, key, 13000, &image));
    REQUIRE(image.size == size && memcmp(image.code, bytes, size) == 0 && strcmp(image.symbol, "symbol") == 0);
    size_t at = ((size_t)bytes[0] << 8 | bytes[1]) % entry.length;
    REQUIRE(!decodes(entry.data, at));
    entry.data[at] = (char)(entry.data[at] ^ (bytes[2] ? bytes[2] : 1));
    REQUIRE(!decodes(entry.data, entry.length));
    par_free_image(&image);
    par_text_free(&entry);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    decodes((const char *)bytes, size);
    read_with_checksum(bytes, size);
    if (size >= 3) write_and_damage(bytes, size);
    return 0;
}
