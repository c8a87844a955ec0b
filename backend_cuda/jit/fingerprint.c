/* Refuses text from par-embed whose files have changed since. */
#include "backend_cuda/jit/hash.h"
#include "backend_cuda/jit/tokens.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

/* A file that cannot be read has not changed: the program may run far from its sources. */
static bool has_changed(const par_source *fingerprint) {
    char bytes[4096];
    par_hash hash = PAR_EMPTY_HASH;
    ssize_t count;
    int file = open(fingerprint->file, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file < 0) return false;
    while ((count = read(file, bytes, sizeof bytes)) > 0 || (count < 0 && errno == EINTR))
        if (count > 0) hash = par_hash_more(hash, bytes, (size_t)count);
    close(file);
    snprintf(bytes, sizeof bytes, "%016" PRIx64 "%016" PRIx64, (uint64_t)(hash >> 64), (uint64_t)hash);
    return count == 0 && strcmp(bytes, fingerprint->text) != 0;
}

void par_check_fingerprints(par_translation *t) {
    for (par_definition *d = par_next_definition(&t->function->source.unit->first); d;
         d = par_next_definition(&d->state.next_in_unit)) {
        /* Each is checked once, so that editing a file does not stop a program that is running. */
        if (!(d->source.flags & PAR_DEFINED_FINGERPRINT_) || __atomic_load_n(&d->state.vetted, __ATOMIC_RELAXED))
            continue;
        t->source = &t->function->source;
        if (has_changed(&d->source))
            par_refuse(t, "%.600s has changed since par-embed read it; run par-embed again, and rebuild the program",
                       d->source.file);
        __atomic_store_n(&d->state.vetted, true, __ATOMIC_RELAXED);
    }
}
