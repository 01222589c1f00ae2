// The index of ordered maps and sets: a treap, whose pseudo-random priorities keep it balanced.
#pragma once
#include <lanelab/std/associative.h>

namespace std {

struct __branch : __link {
    __branch *parent, *children[2];
    unsigned priority;
};

class __treap {
    unsigned random_ = 1;

    __branch *&slot_of(__branch *node) {
        return node->parent ? node->parent->children[node->parent->children[1] == node] : root;
    }
    void rotate_up(__branch *node) {
        __branch *parent = node->parent;
        bool side = parent->children[1] == node;
        __branch *inner = node->children[!side];
        slot_of(parent) = node, node->parent = parent->parent;
        node->children[!side] = parent, parent->parent = node;
        parent->children[side] = inner;
        if (inner) inner->parent = parent;
    }

public:
    __branch *root = nullptr;

    void attach(__branch *node, __branch *parent, bool side) {
        node->parent = parent;
        node->priority = random_ = random_ * 1664525u + 1013904223u;
        (parent ? parent->children[side] : root) = node;
        while (node->parent && node->parent->priority < node->priority) rotate_up(node);
    }
    void detach(__branch *node) {
        while (node->children[0] || node->children[1]) {
            __branch *left = node->children[0], *right = node->children[1];
            rotate_up(!right || (left && left->priority > right->priority) ? left : right);
        }
        slot_of(node) = nullptr;
    }
};

template <class Key, class Element, class Less> class __tree : public __ring<Element, __branch> {
    __treap treap_;
    mutable Less less_;

public:
    typedef Key key_type;
    typedef Less key_compare, Setting;
    typedef __node<remove_const_t<Element>, __branch> Node;
    typedef __linked_iterator<Element, Node> iterator;

    iterator lower_bound(const Key &key) const { return iterator(bound(key, false)); }
    iterator upper_bound(const Key &key) const { return iterator(bound(key, true)); }
    pair<iterator, iterator> equal_range(const Key &key) const { return {lower_bound(key), upper_bound(key)}; }

protected:
    explicit __tree(const Less &less = Less()) : less_(less) {}
    const Less &setting() const { return less_; }

    const __link *find_link(const Key &key) const {
        const __link *link = bound(key, false);
        return link == &this->end_ || less_(key, key_at(link)) ? &this->end_ : link;
    }
    Node *add(Node *node) {
        __branch *parent = nullptr;
        bool after = false;
        for (__branch *at = treap_.root; at; at = at->children[after])
            parent = at, after = !less_(key_at(node), key_at(at));
        this->link(node, !parent ? &this->end_ : after ? parent->next : parent);
        treap_.attach(node, parent, after);
        return node;
    }
    void remove(Node *node) { treap_.detach(node); }
    void forget_nodes() { treap_.root = nullptr; }
    void swap_index(__tree &other) {
        std::swap(treap_, other.treap_);
        if constexpr (__is_assignable(Less &, Less)) std::swap(less_, other.less_);
    }
    void copy_from(const __tree &other) {
        for (const Element &element : other) add(new Node(element));
    }

private:
    static const Key &key_at(const __link *link) { return std::__key_of<Key>(static_cast<const Node *>(link)->value); }
    // The first element that is not less than `key` or, if `past_equal`, is greater.
    const __link *bound(const Key &key, bool past_equal) const {
        const __link *found = &this->end_;
        for (__branch *at = treap_.root; at;) {
            bool too_early = past_equal ? !less_(key, key_at(at)) : less_(key_at(at), key);
            if (!too_early) found = at;
            at = at->children[too_early];
        }
        return found;
    }
};

} // namespace std
