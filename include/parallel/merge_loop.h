/* The merge loop that is compiled around each of the user's comparators. The library builds its sorts from it. */
#ifndef PARALLEL_MERGE_LOOP_H
#define PARALLEL_MERGE_LOOP_H

#include "abi.h"
#include "compiler.h"

/* Dense keys, and the dense values that move with them. */
struct par_items {
    char *keys, *values;
};

/* `repeat` stable merges. Each starts count[0] + count[1] elements after the last, in all three arrays. */
struct par_merge_task {
    struct par_items from[2], to;
    size_t count[2], repeat;
    size_t value_size;   /* 0, 4 or 8 */
    const char *records; /* if set, there are no keys: the values are indices of the records to compare */
};

PAR_BEGIN_USER_CODE_

PAR_INLINE_ size_t par_is_less_(par_once *par_less_, void **par_args_, const char *par_x_, const char *par_y_) {
    bool par_answer_ = false;
    par_args_[0] = (void *)par_x_, par_args_[1] = (void *)par_y_;
    par_less_(&par_answer_, par_args_);
    return par_answer_;
}

/* The same number, but the compiler does not learn where it came from. It would branch on a comparator's answer. */
PAR_INLINE_ size_t par_hidden_(size_t par_x_) {
    __asm__("" : "+r"(par_x_));
    return par_x_;
}

/* Whether element j of the second run goes before element i of the first. Copies the one that goes first to place k,
 * or the one that goes last if `par_back_`. Only the keys are looked after if `par_plain_`. */
PAR_INLINE_ size_t par_merge_step_(par_once *par_less_, size_t par_size_, void **par_args_, bool par_plain_,
                                   bool par_back_, const struct par_merge_task *par_task_, size_t par_i_, size_t par_j_,
                                   size_t par_k_) {
    bool par_wide_ = par_task_->value_size == 8, par_indirect_ = !par_plain_ && par_task_->records;
    uint64_t par_u_ = 0, par_v_ = 0;
    if (!par_plain_ && par_wide_) {
        __builtin_memcpy(&par_u_, par_task_->from[0].values + par_i_ * 8, 8);
        __builtin_memcpy(&par_v_, par_task_->from[1].values + par_j_ * 8, 8);
    } else if (!par_plain_) {
        uint32_t par_halves_[2];
        __builtin_memcpy(&par_halves_[0], par_task_->from[0].values + par_i_ * 4, 4);
        __builtin_memcpy(&par_halves_[1], par_task_->from[1].values + par_j_ * 4, 4);
        par_u_ = par_halves_[0], par_v_ = par_halves_[1];
    }
    const char *par_x_ =
        par_indirect_ ? par_task_->records + par_u_ * par_size_ : par_task_->from[0].keys + par_i_ * par_size_;
    const char *par_y_ =
        par_indirect_ ? par_task_->records + par_v_ * par_size_ : par_task_->from[1].keys + par_j_ * par_size_;
    size_t par_second_ = par_hidden_(par_is_less_(par_less_, par_args_, par_y_, par_x_));
    bool par_take_ = (par_second_ != 0) != par_back_;
    if (!par_indirect_)
        __builtin_memcpy(par_task_->to.keys + par_k_ * par_size_, par_take_ ? par_y_ : par_x_, par_size_);
    uint64_t par_value_ = par_u_ ^ ((par_u_ ^ par_v_) & (par_back_ ? par_second_ - 1 : 0 - par_second_));
    uint32_t par_half_ = (uint32_t)par_value_;
    if (!par_plain_ && par_wide_) __builtin_memcpy(par_task_->to.values + par_k_ * 8, &par_value_, 8);
    if (!par_plain_ && !par_wide_) __builtin_memcpy(par_task_->to.values + par_k_ * 4, &par_half_, 4);
    return par_second_;
}

/* Copies elements [first, last) of one run to place k and onwards. */
__attribute__((__noinline__, __unused__)) static void par_merge_rest_(const struct par_merge_task *par_task_,
                                                                      size_t par_size_, int par_side_,
                                                                      size_t par_first_, size_t par_last_,
                                                                      size_t par_k_) {
    size_t par_n_ = par_last_ - par_first_, par_value_size_ = par_task_->value_size;
    if (par_n_ && !par_task_->records)
        __builtin_memcpy(par_task_->to.keys + par_k_ * par_size_,
                         par_task_->from[par_side_].keys + par_first_ * par_size_, par_n_ * par_size_);
    if (par_n_ && par_value_size_)
        __builtin_memcpy(par_task_->to.values + par_k_ * par_value_size_,
                         par_task_->from[par_side_].values + par_first_ * par_value_size_, par_n_ * par_value_size_);
}

/* Each step of a merge waits for the one before, so this works from both ends at once. Neither end can leave the runs
 * in as many steps as the shorter run has elements, which spares all bounds checks. The ends cross only if the runs are
 * unsorted or the order is inconsistent; that round is then undone, and what is left is copied as it lies. */
PAR_INLINE_ void par_merge_runs_(par_once *par_less_, size_t par_size_, void **par_args_, bool par_plain_,
                                 const struct par_merge_task *par_given_) {
    const struct par_merge_task par_task_ = *par_given_; /* a copy, which no store can change */
    size_t par_base_ = 0;
    for (size_t par_left_ = par_task_.repeat; par_left_; par_left_--) {
        size_t par_i_ = par_base_, par_i_end_ = par_base_ + par_task_.count[0];
        size_t par_j_ = par_base_, par_j_end_ = par_base_ + par_task_.count[1];
        size_t par_k_ = par_base_, par_k_end_ = par_i_end_ + par_task_.count[1];
        par_base_ = par_k_end_;
        while (par_i_ < par_i_end_ && par_j_ < par_j_end_) {
            size_t par_steps_ = par_i_end_ - par_i_ < par_j_end_ - par_j_ ? par_i_end_ - par_i_ : par_j_end_ - par_j_;
            size_t par_a_ = par_i_, par_a_end_ = par_i_end_, par_b_ = par_j_, par_b_end_ = par_j_end_;
            size_t par_front_ = par_k_, par_stop_ = par_k_ + par_steps_;
            do {
                size_t par_second_ = par_merge_step_(par_less_, par_size_, par_args_, par_plain_, false, &par_task_,
                                                     par_a_, par_b_, par_front_++);
                par_a_ += 1 - par_second_, par_b_ += par_second_;
                par_second_ = par_merge_step_(par_less_, par_size_, par_args_, par_plain_, true, &par_task_,
                                              par_a_end_ - 1, par_b_end_ - 1, --par_k_end_);
                par_a_end_ -= par_second_, par_b_end_ -= 1 - par_second_;
            } while (par_front_ != par_stop_);
            if (par_a_ > par_a_end_ || par_b_ > par_b_end_) break;
            par_i_ = par_a_, par_i_end_ = par_a_end_, par_j_ = par_b_, par_j_end_ = par_b_end_, par_k_ = par_stop_;
        }
        if (par_i_ < par_i_end_) par_merge_rest_(par_given_, par_size_, 0, par_i_, par_i_end_, par_k_);
        if (par_j_ < par_j_end_)
            par_merge_rest_(par_given_, par_size_, 1, par_j_, par_j_end_, par_k_ + (par_i_end_ - par_i_));
    }
}

/* Runs of keys that are equally long take just one such round, with so little around it that runs of one are quick. */
PAR_INLINE_ void par_merge_twins_(par_once *par_less_, size_t par_size_, void **par_args_,
                                  const struct par_merge_task *par_given_) {
    const size_t par_bytes_ = par_given_->count[0] * par_size_;
    const char *par_first_ = par_given_->from[0].keys, *par_second_ = par_given_->from[1].keys;
    char *par_out_ = par_given_->to.keys, *const par_stop_ = par_out_ + par_given_->repeat * 2 * par_bytes_;
    for (size_t par_at_ = 0; par_out_ + par_at_ != par_stop_; par_at_ += 2 * par_bytes_) {
        const char *par_a_ = par_first_ + par_at_, *par_a_end_ = par_a_ + par_bytes_;
        const char *par_b_ = par_second_ + par_at_, *par_b_end_ = par_b_ + par_bytes_;
        char *par_front_ = par_out_ + par_at_, *par_back_ = par_front_ + 2 * par_bytes_;
        do {
            size_t par_step_ = par_hidden_(par_is_less_(par_less_, par_args_, par_b_, par_a_)) * par_size_;
            __builtin_memcpy(par_front_, par_step_ ? par_b_ : par_a_, par_size_);
            par_front_ += par_size_, par_a_ += par_size_ - par_step_, par_b_ += par_step_;
            par_a_end_ -= par_size_, par_b_end_ -= par_size_, par_back_ -= par_size_;
            par_step_ = par_hidden_(par_is_less_(par_less_, par_args_, par_b_end_, par_a_end_)) * par_size_;
            __builtin_memcpy(par_back_, par_step_ ? par_a_end_ : par_b_end_, par_size_);
            par_a_end_ += par_size_ - par_step_, par_b_end_ += par_step_;
        } while (par_front_ != par_back_);
        if (__builtin_expect(par_a_ == par_a_end_, 1)) continue;
        __builtin_memcpy(par_out_ + par_at_, par_first_ + par_at_, par_bytes_);
        __builtin_memcpy(par_out_ + par_at_ + par_bytes_, par_second_ + par_at_, par_bytes_);
    }
}

/* `par_less_`, `par_size_` and `par_arity_` are constants once this is inlined. */
PAR_INLINE_ void par_merge_with_(par_once *par_less_, size_t par_size_, size_t par_arity_,
                                 const struct par_merge_task *par_task_, void *const *par_bound_) {
    void *par_args_[PAR_MOST_ARGUMENTS_];
    __builtin_memcpy(par_args_, par_bound_, par_arity_ * sizeof(void *));
    if (par_task_->value_size)
        par_merge_runs_(par_less_, par_size_, par_args_, false, par_task_);
    else if (par_task_->repeat > 1 && par_task_->count[0] == par_task_->count[1])
        par_merge_twins_(par_less_, par_size_, par_args_, par_task_);
    else
        par_merge_runs_(par_less_, par_size_, par_args_, true, par_task_);
}

PAR_END_USER_CODE_

#endif
