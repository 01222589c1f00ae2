// thrust's own distributions, which differ from the standard library's and work on the device.
#pragma once
#include <lanelab/std/minimal_standard.h>

namespace thrust {
namespace random {

typedef std::__minimal_standard<unsigned, 16807> minstd_rand0;
typedef std::__minimal_standard<unsigned, 48271> minstd_rand, default_random_engine;
class __UNSUPPORTED("thrust::taus88") taus88 {};
class __UNSUPPORTED("thrust::ranlux24") ranlux24 {};
class __UNSUPPORTED("thrust::ranlux48") ranlux48 {};

template <class Real = double> class uniform_real_distribution {
    Real low_, high_;

public:
    typedef Real result_type;
    __BOTH explicit uniform_real_distribution(Real low = 0, Real high = 1) : low_(low), high_(high) {}
    template <class Engine> __BOTH Real operator()(Engine &engine) const {
        Real fraction = Real(engine() - engine.min()) / (1 + Real(engine.max() - engine.min()));
        return fraction * (high_ - low_) + low_;
    }
};

template <class Int = int> class uniform_int_distribution {
    uniform_real_distribution<double> real_;

public:
    typedef Int result_type;
    __BOTH explicit uniform_int_distribution(Int low = 0, Int high = ~0ull >> (64 - 8 * sizeof(Int) + (Int(-1) < 0)))
        : real_(low, high + 1.0) {}
    template <class Engine> __BOTH Int operator()(Engine &engine) const { return Int(real_(engine)); }
};

// Inverts the cumulative distribution, in the half where that is most precise.
template <class Real = double> class normal_distribution {
    Real mean_, deviation_;

public:
    typedef Real result_type;
    __BOTH explicit normal_distribution(Real mean = 0, Real deviation = 1) : mean_(mean), deviation_(deviation) {}
    template <class Engine> __BOTH Real operator()(Engine &engine) const {
        unsigned span = engine.max() - engine.min(), drawn = engine() - engine.min();
        bool upper = drawn > span / 2;
        Real step = 1.0 / span, chance = Real(upper ? span - drawn : drawn) * step + step / 2,
             root_two = 1.4142135623730951;
        return mean_ + deviation_ * (upper ? root_two : -root_two) * erfcinv(2 * chance);
    }
};

} // namespace random
using namespace random;
} // namespace thrust
