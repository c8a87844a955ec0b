/* 128-bit FNV-1a. It detects damage and change, and is not cryptographic. */
#ifndef PAR_JIT_HASH_H
#define PAR_JIT_HASH_H

#include <stddef.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 par_hash;

#define PAR_EMPTY_HASH ((par_hash)0x6c62272e07bb0142 << 64 | 0x62b821756295c58d)

static inline par_hash par_hash_more(par_hash hash, const void *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) hash = (hash ^ ((const uint8_t *)bytes)[i]) * ((par_hash)1 << 88 | 0x13b);
    return hash;
}

#endif
