#pragma once
#include <deque>

namespace std {

// What stacks and queues have in common.
template <class Container> class __adaptor {
protected:
    Container c;

public:
    typedef Container container_type;
    typedef typename Container::value_type value_type;
    typedef size_t size_type;

    bool empty() const { return c.empty(); }
    size_t size() const { return c.size(); }
    void push(value_type value) { c.emplace_back(__MOVE(value)); }
    template <class... Args> void emplace(Args &&...args) { c.emplace_back(__FORWARD(args)...); }
    void swap(__adaptor &other) { c.swap(other.c); }
};

} // namespace std
