// The part of <iterator> that every container brings.
#pragma once
#include <utility>

namespace std {

struct input_iterator_tag {};
struct output_iterator_tag {};
struct forward_iterator_tag : input_iterator_tag {};
struct bidirectional_iterator_tag : forward_iterator_tag {};
struct random_access_iterator_tag : bidirectional_iterator_tag {};

#define __ITERATOR_TYPES(tag, Value, Reference)                                                                        \
    typedef tag iterator_category;                                                                                     \
    typedef Value value_type;                                                                                          \
    typedef Reference reference;                                                                                       \
    typedef std::remove_reference_t<reference> *pointer;                                                               \
    typedef ptrdiff_t difference_type;

// The rest of a random-access iterator, from its `*`, `+=` and `a - b`.
#define __RANDOM_ACCESS_OPERATORS(type)                                                                                \
    __BOTH type &operator-=(ptrdiff_t n) { return *this += -n; }                                                       \
    __BOTH type &operator++() { return *this += 1; }                                                                   \
    __BOTH type &operator--() { return *this += -1; }                                                                  \
    __BOTH type operator++(int) { return (*this += 1) + -1; }                                                          \
    __BOTH type operator--(int) { return (*this += -1) + 1; }                                                          \
    __BOTH type operator+(ptrdiff_t n) const {                                                                         \
        type moved = *this;                                                                                            \
        return moved += n;                                                                                             \
    }                                                                                                                  \
    __BOTH type operator-(ptrdiff_t n) const { return *this + -n; }                                                    \
    friend __BOTH type operator+(ptrdiff_t n, const type &it) { return it + n; }                                       \
    friend __BOTH bool operator==(const type &a, const type &b) { return a - b == 0; }                                 \
    friend __BOTH bool operator<(const type &a, const type &b) { return a - b < 0; }                                   \
    __DERIVED_COMPARISONS(friend __BOTH, type)

template <class Tag, class T, class Difference = ptrdiff_t, class Pointer = T *, class Reference = T &>
struct iterator {
    __ITERATOR_TYPES(Tag, T, Reference)
};

template <class It> struct iterator_traits {
    typedef typename It::iterator_category iterator_category;
    typedef typename It::value_type value_type;
    typedef typename It::reference reference;
    typedef typename It::pointer pointer;
    typedef typename It::difference_type difference_type;
};
template <class T> struct iterator_traits<T *> {
    __ITERATOR_TYPES(random_access_iterator_tag, remove_cv_t<T>, T &)
};

template <class It> using __value_of = typename iterator_traits<It>::value_type;
template <class It, class Tag>
constexpr bool __iterator_is = __is_base_of(Tag, typename iterator_traits<It>::iterator_category);
// Tells `(first, last)` from `(count, value)`.
template <class It> using __if_iterator = decltype(*declval<It &>());

template <class It> constexpr ptrdiff_t distance(It first, It last) {
    if constexpr (__iterator_is<It, random_access_iterator_tag>) {
        return last - first;
    } else {
        ptrdiff_t count = 0;
        for (; first != last; ++first) ++count;
        return count;
    }
}
template <class It> constexpr void advance(It &it, ptrdiff_t n) {
    if constexpr (__iterator_is<It, random_access_iterator_tag>) {
        it += n;
    } else {
        for (; n > 0; --n) ++it;
        if constexpr (__iterator_is<It, bidirectional_iterator_tag>)
            for (; n < 0; ++n) --it;
    }
}
template <class It> constexpr It next(It it, ptrdiff_t n = 1) {
    std::advance(it, n);
    return it;
}
template <class It> constexpr It prev(It it, ptrdiff_t n = 1) { return std::next(it, -n); }

template <class It> class reverse_iterator {
    It after_;

public:
    __ITERATOR_TYPES(typename iterator_traits<It>::iterator_category, __value_of<It>,
                     typename iterator_traits<It>::reference)

    __BOTH reverse_iterator() : after_() {}
    __BOTH explicit reverse_iterator(It after) : after_(after) {}
    template <class Other, class = enable_if_t<__is_convertible(Other, It)>>
    __BOTH reverse_iterator(const reverse_iterator<Other> &other) : after_(other.base()) {}

    __BOTH It base() const { return after_; }
    __BOTH reference operator*() const {
        It it = after_;
        return *--it;
    }
    __BOTH pointer operator->() const { return &**this; }
    __BOTH reference operator[](ptrdiff_t n) const { return after_[-n - 1]; }
    __BOTH reverse_iterator &operator++() { return --after_, *this; }
    __BOTH reverse_iterator &operator--() { return ++after_, *this; }
    __BOTH reverse_iterator operator++(int) { return reverse_iterator(after_--); }
    __BOTH reverse_iterator operator--(int) { return reverse_iterator(after_++); }
    __BOTH reverse_iterator &operator+=(ptrdiff_t n) { return after_ -= n, *this; }
    __BOTH reverse_iterator &operator-=(ptrdiff_t n) { return after_ += n, *this; }
    __BOTH reverse_iterator operator+(ptrdiff_t n) const { return reverse_iterator(after_ - n); }
    __BOTH reverse_iterator operator-(ptrdiff_t n) const { return reverse_iterator(after_ + n); }
    __BOTH ptrdiff_t operator-(const reverse_iterator &other) const { return other.after_ - after_; }
    friend __BOTH bool operator==(const reverse_iterator &a, const reverse_iterator &b) { return a.after_ == b.after_; }
    friend __BOTH bool operator<(const reverse_iterator &a, const reverse_iterator &b) { return b.after_ < a.after_; }
    __DERIVED_COMPARISONS(friend __BOTH, reverse_iterator)
};
template <class It> __BOTH reverse_iterator<It> make_reverse_iterator(It it) { return reverse_iterator<It>(it); }

// The rest of a container's types and iterators, from its `iterator`, `const_iterator`, `begin` and `end`.
#define __CONTAINER_MEMBERS(Value)                                                                                     \
    typedef Value value_type;                                                                                          \
    typedef size_t size_type;                                                                                          \
    typedef ptrdiff_t difference_type;                                                                                 \
    typedef typename std::iterator_traits<iterator>::reference reference;                                              \
    typedef typename std::iterator_traits<const_iterator>::reference const_reference;                                  \
    typedef std::reverse_iterator<iterator> reverse_iterator;                                                          \
    typedef std::reverse_iterator<const_iterator> const_reverse_iterator;                                              \
    const_iterator cbegin() const { return begin(); }                                                                  \
    const_iterator cend() const { return end(); }                                                                      \
    reverse_iterator rbegin() { return reverse_iterator(end()); }                                                      \
    reverse_iterator rend() { return reverse_iterator(begin()); }                                                      \
    const_reverse_iterator rbegin() const { return const_reverse_iterator(end()); }                                    \
    const_reverse_iterator rend() const { return const_reverse_iterator(begin()); }                                    \
    const_reverse_iterator crbegin() const { return rbegin(); }                                                        \
    const_reverse_iterator crend() const { return rend(); }

// What the iterators that can only be assigned through have in common.
#define __OUTPUT_ITERATOR(type)                                                                                        \
    typedef output_iterator_tag iterator_category;                                                                     \
    typedef void value_type, reference, pointer, difference_type;                                                      \
    type &operator*() { return *this; }                                                                                \
    type &operator++() { return *this; }                                                                               \
    type &operator++(int) { return *this; }

template <class Container> class back_insert_iterator {
    Container *container_;

public:
    __OUTPUT_ITERATOR(back_insert_iterator)
    explicit back_insert_iterator(Container &container) : container_(&container) {}
    back_insert_iterator &operator=(typename Container::value_type value) {
        container_->push_back(__MOVE(value));
        return *this;
    }
};
template <class Container> class insert_iterator {
    Container *container_;
    typename Container::iterator place_;

public:
    __OUTPUT_ITERATOR(insert_iterator)
    insert_iterator(Container &container, typename Container::iterator place) : container_(&container), place_(place) {}
    insert_iterator &operator=(typename Container::value_type value) {
        place_ = container_->insert(place_, __MOVE(value));
        ++place_;
        return *this;
    }
};
template <class C> back_insert_iterator<C> back_inserter(C &container) { return back_insert_iterator<C>(container); }
template <class C> insert_iterator<C> inserter(C &container, typename C::iterator place) { return {container, place}; }

#define __RANGE_ACCESS(name)                                                                                           \
    template <class C> constexpr auto name(C &range) -> decltype(range.name()) { return range.name(); }                \
    template <class C> constexpr auto name(const C &range) -> decltype(range.name()) { return range.name(); }
__RANGE_ACCESS(begin) __RANGE_ACCESS(end) __RANGE_ACCESS(cbegin) __RANGE_ACCESS(cend) __RANGE_ACCESS(rbegin)
__RANGE_ACCESS(rend) __RANGE_ACCESS(data) __RANGE_ACCESS(size) __RANGE_ACCESS(empty)
#undef __RANGE_ACCESS
template <class T, size_t N> constexpr T *begin(T (&items)[N]) { return items; }
template <class T, size_t N> constexpr T *end(T (&items)[N]) { return items + N; }
template <class T, size_t N> constexpr const T *cbegin(T (&items)[N]) { return items; }
template <class T, size_t N> constexpr const T *cend(T (&items)[N]) { return items + N; }
template <class T, size_t N> reverse_iterator<T *> rbegin(T (&items)[N]) { return reverse_iterator<T *>(items + N); }
template <class T, size_t N> reverse_iterator<T *> rend(T (&items)[N]) { return reverse_iterator<T *>(items); }
template <class T, size_t N> constexpr T *data(T (&items)[N]) { return items; }
template <class T, size_t N> constexpr size_t size(T (&)[N]) { return N; }

} // namespace std
