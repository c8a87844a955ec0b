#include "backend_cuda/jit/entry.h"

#include "backend_cuda/jit/hash.h"

#include <stdlib.h>
#include <string.h>

void par_free_image(par_kernel_image *image) {
    free(image->code);
    free(image->symbol);
    *image = (par_kernel_image){0};
}

/* After it come the key, the kernel's symbol, the code, and the hash of all that came before. */
typedef struct {
    uint64_t oldest_driver, key_size, symbol_size, code_size;
} header;

void par_encode_entry(const char *key, int oldest_driver, const par_kernel_image *image, par_text *entry) {
    header head = {(uint64_t)oldest_driver, strlen(key), strlen(image->symbol), image->size};
    par_text_add(entry, (const char *)&head, sizeof head);
    par_text_put(entry, key);
    par_text_put(entry, image->symbol);
    par_text_add(entry, image->code, image->size);
    par_hash sum = par_hash_more(PAR_EMPTY_HASH, entry->data, entry->length);
    par_text_add(entry, (const char *)&sum, sizeof sum);
}

bool par_decode_entry(const char *bytes, size_t size, const char *key, int driver_version, par_kernel_image *image) {
    header head;
    if (size < sizeof head + sizeof(par_hash)) return false;
    size -= sizeof(par_hash);
    par_hash sum = par_hash_more(PAR_EMPTY_HASH, bytes, size);
    if (memcmp(&sum, bytes + size, sizeof sum) != 0) return false;
    memcpy(&head, bytes, sizeof head);
    bytes += sizeof head;
    if (head.key_size != strlen(key) || head.symbol_size > size || head.code_size > size || !head.code_size ||
        sizeof head + head.key_size + head.symbol_size + head.code_size != size ||
        memcmp(bytes, key, head.key_size) != 0 || (driver_version && head.oldest_driver > (uint64_t)driver_version))
        return false;
    bytes += head.key_size;
    *image = (par_kernel_image){malloc(head.code_size), head.code_size, strndup(bytes, head.symbol_size)};
    if (!image->code || !image->symbol) {
        par_free_image(image);
        return false;
    }
    memcpy(image->code, bytes + head.symbol_size, head.code_size);
    return true;
}
