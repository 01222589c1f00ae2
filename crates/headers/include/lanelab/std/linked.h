// The ring of nodes that lists, maps and sets keep their elements in, and iterate over.
#pragma once
#include <lanelab/std/allocator.h>
#include <lanelab/std/basic_algorithms.h>

namespace std {

struct __link {
    __link *previous, *next;

    void link_before(__link *place) {
        previous = place->previous, next = place;
        previous->next = place->previous = this;
    }
    void unlink() { previous->next = next, next->previous = previous; }
};

// `Link` is `__link`, or derives from it to add what an index needs.
template <class T, class Link> struct __node : Link {
    T value;
    template <class... Args> explicit __node(Args &&...args) : Link(), value(__FORWARD(args)...) {}
};

template <class T, class Node> struct __linked_iterator {
    __ITERATOR_TYPES(bidirectional_iterator_tag, remove_const_t<T>, T &)
    __link *__at = nullptr;

    __linked_iterator() {}
    explicit __linked_iterator(const __link *at) : __at(const_cast<__link *>(at)) {}
    template <class U, class = enable_if_t<__is_same(const U, T)>>
    __linked_iterator(const __linked_iterator<U, Node> &other) : __at(other.__at) {}

    T &operator*() const { return static_cast<Node *>(__at)->value; }
    T *operator->() const { return &static_cast<Node *>(__at)->value; }
    __linked_iterator &operator++() { return __at = __at->next, *this; }
    __linked_iterator &operator--() { return __at = __at->previous, *this; }
    __linked_iterator operator++(int) { return __linked_iterator((__at = __at->next)->previous); }
    __linked_iterator operator--(int) { return __linked_iterator((__at = __at->previous)->next); }
    template <class U> bool operator==(const __linked_iterator<U, Node> &other) const { return __at == other.__at; }
    template <class U> bool operator!=(const __linked_iterator<U, Node> &other) const { return __at != other.__at; }
};

template <class T, class Link> class __ring {
protected:
    typedef __node<remove_const_t<T>, Link> Node;
    __link end_;
    size_t size_ = 0;

    __ring() { end_.previous = end_.next = &end_; }
    ~__ring() { delete_nodes(); }

    void link(Node *node, __link *place) { node->link_before(place), ++size_; }
    // Returns the next link.
    __link *delete_node(__link *link) {
        __link *next = link->next;
        link->unlink(), --size_;
        delete static_cast<Node *>(link);
        return next;
    }
    void delete_nodes() {
        while (size_ > 0) delete_node(end_.next);
    }
    void swap_nodes(__ring &other) {
        std::swap(end_, other.end_);
        std::swap(size_, other.size_);
        close(), other.close();
    }

public:
    typedef __linked_iterator<T, Node> iterator;
    typedef __linked_iterator<const T, Node> const_iterator;
    __CONTAINER_MEMBERS(remove_const_t<T>)

    iterator begin() { return iterator(end_.next); }
    iterator end() { return iterator(&end_); }
    const_iterator begin() const { return const_iterator(end_.next); }
    const_iterator end() const { return const_iterator(&end_); }
    size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }

private:
    void close() {
        if (size_ == 0) end_.previous = end_.next = &end_;
        else end_.previous->next = end_.next->previous = &end_;
    }
};

} // namespace std
