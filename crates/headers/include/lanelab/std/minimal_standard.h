// The Park-Miller generator, which is the default engine of both libstdc++ and thrust.
#pragma once

namespace std {

template <class Result, unsigned long Multiplier> class __minimal_standard {
    unsigned long state_;

public:
    typedef Result result_type;
    static constexpr Result multiplier = Multiplier, modulus = 2147483647, default_seed = 1;
    __BOTH static constexpr Result min() { return 1; }
    __BOTH static constexpr Result max() { return modulus - 1; }

    __BOTH __minimal_standard() { seed(); }
    __BOTH explicit __minimal_standard(Result value) { seed(value); }
    __BOTH void seed(Result value = default_seed) { state_ = value % modulus ? value % modulus : 1; }
    __BOTH Result operator()() { return state_ = state_ * Multiplier % modulus; }
    __BOTH void discard(unsigned long long count) {
        for (unsigned long power = Multiplier; count > 0; count /= 2, power = power * power % modulus)
            if (count % 2) state_ = state_ * power % modulus;
    }
};

} // namespace std
