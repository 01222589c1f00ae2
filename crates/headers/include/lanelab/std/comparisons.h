#pragma once

// `!=`, `>`, `<=` and `>=` from `==` and `<`. `head` is what goes before `bool`; the rest is the operands' type.
#define __DERIVED_COMPARISONS(head, ...)                                                                               \
    head bool operator!=(const __VA_ARGS__ &a, const __VA_ARGS__ &b) { return !(a == b); }                             \
    head bool operator>(const __VA_ARGS__ &a, const __VA_ARGS__ &b) { return b < a; }                                  \
    head bool operator<=(const __VA_ARGS__ &a, const __VA_ARGS__ &b) { return !(b < a); }                              \
    head bool operator>=(const __VA_ARGS__ &a, const __VA_ARGS__ &b) { return !(a < b); }

// All six comparisons of a container, inside its class.
#define __CONTAINER_COMPARISONS(type)                                                                                  \
    friend bool operator==(const type &a, const type &b) {                                                             \
        return a.size() == b.size() && std::equal(a.begin(), a.end(), b.begin());                                      \
    }                                                                                                                  \
    friend bool operator<(const type &a, const type &b) {                                                              \
        return std::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end());                                   \
    }                                                                                                                  \
    __DERIVED_COMPARISONS(friend, type)
