/* Counter-based random numbers. The GPU compiler reads this file too, so it includes nothing. */
#ifndef PARALLEL_RANDOM_H
#define PARALLEL_RANDOM_H

/* These are inlined where they are called. Their addresses are those of the library's copies, which is how it knows
 * them as functors. */
#ifndef PAR_RANDOM_API_
#define PAR_RANDOM_API_ PAR_API_ __attribute__((__gnu_inline__)) extern inline
#endif

typedef struct par_philox_words_ {
    uint64_t par_low_, par_high_;
} par_philox_words_;

/* Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), with counter and key as little-endian 64-bit halves. */
PAR_RANDOM_API_ par_philox_words_ par_philox_(uint64_t par_low_, uint64_t par_high_, uint64_t par_key_) {
    uint32_t par_c0_ = (uint32_t)par_low_, par_c1_ = (uint32_t)(par_low_ >> 32);
    uint32_t par_c2_ = (uint32_t)par_high_, par_c3_ = (uint32_t)(par_high_ >> 32);
    uint32_t par_k0_ = (uint32_t)par_key_, par_k1_ = (uint32_t)(par_key_ >> 32);
#if defined __GNUC__ && !defined __CUDACC__
#pragma GCC unroll 10
#endif
    for (int par_round_ = 0; par_round_ < 10; par_round_++) {
        uint64_t par_p0_ = (uint64_t)0xD2511F53U * par_c0_, par_p1_ = (uint64_t)0xCD9E8D57U * par_c2_;
        par_c0_ = (uint32_t)(par_p1_ >> 32) ^ par_c1_ ^ par_k0_;
        par_c1_ = (uint32_t)par_p1_;
        par_c2_ = (uint32_t)(par_p0_ >> 32) ^ par_c3_ ^ par_k1_;
        par_c3_ = (uint32_t)par_p0_;
        par_k0_ += 0x9E3779B9U;
        par_k1_ += 0xBB67AE85U;
    }
    par_philox_words_ par_words_ = {(uint64_t)par_c1_ << 32 | par_c0_, (uint64_t)par_c3_ << 32 | par_c2_};
    return par_words_;
}

PAR_RANDOM_API_ uint64_t par_random_bits(uint64_t par_i_, uint64_t par_seed_) {
    return par_philox_(par_i_, 0, par_seed_).par_low_;
}

PAR_RANDOM_API_ double par_random_uniform(uint64_t par_i_, uint64_t par_seed_) {
    return (double)(int64_t)(par_random_bits(par_i_, par_seed_) >> 11) * 0x1p-53;
}

/* A double that is rounded to a float may become 1. These 24 bits need no rounding. */
PAR_RANDOM_API_ float par_random_uniformf(uint64_t par_i_, uint64_t par_seed_) {
    return (float)(int32_t)(par_random_bits(par_i_, par_seed_) >> 40) * 0x1p-24F;
}

/* Box-Muller, on a radius from (0, 1] and an angle from [0, 1). */
PAR_RANDOM_API_ double par_random_normal(uint64_t par_i_, uint64_t par_seed_) {
    par_philox_words_ par_words_ = par_philox_(par_i_, 1, par_seed_);
    double par_radius_ = (double)(int64_t)((par_words_.par_low_ >> 11) + 1) * 0x1p-53;
    double par_angle_ = (double)(int64_t)(par_words_.par_high_ >> 11) * 0x1p-53;
    return __builtin_sqrt(-2.0 * __builtin_log(par_radius_)) * __builtin_cos(6.283185307179586 * par_angle_);
}

#endif
