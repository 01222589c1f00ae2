// Operators as function objects, which the standard library and thrust each have in their own namespace.
#pragma once
#include <utility>

#define __BINARY_FUNCTOR(name, Result, op)                                                                             \
    template <class T = void> struct name {                                                                            \
        __BOTH constexpr Result operator()(const T &a, const T &b) const { return a op b; }                            \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A, class B> __BOTH constexpr auto operator()(const A &a, const B &b) const { return a op b; }  \
    };

#define __UNARY_FUNCTOR(name, Result, op)                                                                              \
    template <class T = void> struct name {                                                                            \
        __BOTH constexpr Result operator()(const T &a) const { return op a; }                                          \
    };                                                                                                                 \
    template <> struct name<void> {                                                                                    \
        template <class A> __BOTH constexpr auto operator()(const A &a) const { return op a; }                         \
    };

#define __OPERATOR_FUNCTORS                                                                                            \
    __BINARY_FUNCTOR(plus, T, +)                                                                                       \
    __BINARY_FUNCTOR(minus, T, -)                                                                                      \
    __BINARY_FUNCTOR(multiplies, T, *)                                                                                 \
    __BINARY_FUNCTOR(divides, T, /)                                                                                    \
    __BINARY_FUNCTOR(modulus, T, %)                                                                                    \
    __BINARY_FUNCTOR(bit_and, T, &)                                                                                    \
    __BINARY_FUNCTOR(bit_or, T, |)                                                                                     \
    __BINARY_FUNCTOR(bit_xor, T, ^)                                                                                    \
    __BINARY_FUNCTOR(equal_to, bool, ==)                                                                               \
    __BINARY_FUNCTOR(not_equal_to, bool, !=)                                                                           \
    __BINARY_FUNCTOR(less, bool, <)                                                                                    \
    __BINARY_FUNCTOR(greater, bool, >)                                                                                 \
    __BINARY_FUNCTOR(less_equal, bool, <=)                                                                             \
    __BINARY_FUNCTOR(greater_equal, bool, >=)                                                                          \
    __BINARY_FUNCTOR(logical_and, bool, &&)                                                                            \
    __BINARY_FUNCTOR(logical_or, bool, ||)                                                                             \
    __UNARY_FUNCTOR(negate, T, -)                                                                                      \
    __UNARY_FUNCTOR(logical_not, bool, !)                                                                              \
    template <class Argument, class Result> struct unary_function {                                                    \
        typedef Argument argument_type;                                                                                \
        typedef Result result_type;                                                                                    \
    };                                                                                                                 \
    template <class First, class Second, class Result> struct binary_function {                                        \
        typedef First first_argument_type;                                                                             \
        typedef Second second_argument_type;                                                                           \
        typedef Result result_type;                                                                                    \
    };

namespace std {
__OPERATOR_FUNCTORS
} // namespace std
