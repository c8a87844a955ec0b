/* The loop with which a sample sort finds each key's bucket. It is compiled around each of the user's comparators. */
#ifndef PARALLEL_DESCEND_LOOP_H
#define PARALLEL_DESCEND_LOOP_H

#include "merge_loop.h"

enum { PAR_KEYS_ABREAST_ = 8 };

/* Each key starts at place 1 of a tree, and goes so many levels down: from place p to 2 * p + (splitters[p] < key).
 * With `has_ties`, it takes one more step, to 2 * p + !(key < splitters[p]). The low byte of where it ends is stored.
 */
struct par_descend_task {
    const char *keys, *splitters;
    unsigned char *places;
    size_t count; /* a multiple of PAR_KEYS_ABREAST_ */
    int levels;
    bool has_ties;
};

PAR_BEGIN_USER_CODE_

/* The doubled place is hidden, so that the answer is added to it as a carry. It also serves as the index. */
PAR_INLINE_ size_t par_one_down_(par_once *par_less_, size_t par_size_, void **par_args_, const char *par_splitters_,
                                 size_t par_at_, const char *par_key_) {
    const size_t par_left_ = par_hidden_(2 * par_at_);
    const size_t par_offset_ = par_size_ % 2 ? par_at_ * par_size_ : par_left_ * (par_size_ / 2);
    return par_left_ + par_is_less_(par_less_, par_args_, par_splitters_ + par_offset_, par_key_);
}

/* No step branches, and several keys go abreast so that theirs overlap. `par_less_`, `par_size_` and `par_arity_` are
 * constants once this is inlined. */
PAR_INLINE_ void par_descend_with_(par_once *par_less_, size_t par_size_, size_t par_arity_,
                                   const struct par_descend_task par_task_, void *const *par_bound_) {
    void *par_args_[PAR_MOST_ARGUMENTS_];
    __builtin_memcpy(par_args_, par_bound_, par_arity_ * sizeof(void *));
    for (size_t par_i_ = 0; par_i_ < par_task_.count; par_i_ += PAR_KEYS_ABREAST_) {
        size_t par_at_[PAR_KEYS_ABREAST_] = {1, 1, 1, 1, 1, 1, 1, 1};
        const char *par_keys_ = par_task_.keys + par_i_ * par_size_;
        for (int par_level_ = par_task_.levels; par_level_; par_level_--) {
            PAR_UNROLL_FULLY_ for (size_t par_k_ = 0; par_k_ < PAR_KEYS_ABREAST_; par_k_++) {
                par_at_[par_k_] = par_one_down_(par_less_, par_size_, par_args_, par_task_.splitters, par_at_[par_k_],
                                                par_keys_ + par_k_ * par_size_);
            }
        }
        PAR_UNROLL_FULLY_ for (size_t par_k_ = 0; par_k_ < PAR_KEYS_ABREAST_; par_k_++) {
            par_task_.places[par_i_ + par_k_] = (unsigned char)par_at_[par_k_];
        }
    }
    for (size_t par_i_ = 0; par_task_.has_ties && par_i_ < par_task_.count; par_i_++) {
        size_t par_at_ = par_task_.places[par_i_];
        par_task_.places[par_i_] =
            (unsigned char)(2 * par_at_ + 1 -
                            par_is_less_(par_less_, par_args_, par_task_.keys + par_i_ * par_size_,
                                         par_task_.splitters + par_at_ * par_size_));
    }
}

PAR_END_USER_CODE_

#endif
