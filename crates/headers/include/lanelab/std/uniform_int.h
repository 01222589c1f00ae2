// Unbiased random integers, from the same engine outputs as in libstdc++.
#pragma once

namespace std {

inline unsigned long __high_product(unsigned long a, unsigned long b) {
    unsigned long a_low = (unsigned)a, a_high = a >> 32, b_low = (unsigned)b, b_high = b >> 32;
    unsigned long middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + ((a_low * b_high + (unsigned)middle) >> 32);
}

// A number from 0 to `most`, both included.
template <class Engine> unsigned long __draw_up_to(Engine &engine, unsigned long most) {
    constexpr unsigned long least = Engine::min(), span = Engine::max() - least;
    unsigned long count = most + 1;
    if (most == span) return engine() - least;
    while (most > span) {
        unsigned long high = (span + 1) * std::__draw_up_to(engine, most / (span + 1));
        unsigned long drawn = high + (engine() - least);
        if (drawn <= most && drawn >= high) return drawn;
    }
    // Engines of whole words use Lemire's method: scale by multiplying, and reject the few uneven products.
    for (;;) {
        unsigned long drawn = engine() - least;
        if constexpr (span == 0xffffffff) {
            if (unsigned(drawn * count) >= -unsigned(count) % unsigned(count)) return drawn * count >> 32;
        } else if constexpr (span == ~0ul) {
            if (drawn * count >= -count % count) return __high_product(drawn, count);
        } else {
            if (drawn < span / count * count) return drawn / (span / count);
        }
    }
}

} // namespace std
