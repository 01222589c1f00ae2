// The index of unordered maps and sets. It keeps libstdc++'s order: a new element goes ahead of its bucket's others,
// or ahead of everything if its bucket is empty.
#pragma once
#include <lanelab/std/associative.h>
#include <lanelab/std/hash.h>
#include <vector>

namespace std {

struct __hashed_link : __link {
    size_t hash;
};

// The first of the sizes that a growing libstdc++ table goes through that is at least `count`.
inline size_t __bucket_count_for(size_t count) {
    static const unsigned sizes[] = {13,    29,    59,    127,    257,    541,    1109,    2357,    5087,    10273,
                                     20753, 42043, 85229, 172933, 351061, 712697, 1447153, 2938679, 5967347, 12117689};
    for (size_t size : sizes)
        if (size >= count) return size;
    return 2 * count + 1;
}

template <class Key, class Element, class Hash, class Equal>
class __hash_table : public __ring<Element, __hashed_link> {
    // The first node of each bucket. A bucket's nodes are neighbours in the ring.
    vector<__link *> buckets_;

public:
    typedef Key key_type;
    typedef size_t Setting;
    typedef __node<remove_const_t<Element>, __hashed_link> Node;

    size_t bucket_count() const { return buckets_.empty() ? 1 : buckets_.size(); }
    void reserve(size_t count) {
        if (count <= buckets_.size()) return;
        buckets_.assign(__bucket_count_for(count), nullptr);
        __link *link = this->end_.next;
        this->end_.previous = this->end_.next = &this->end_;
        for (size_t left = std::exchange(this->size_, 0); left > 0; --left)
            place(static_cast<Node *>(std::exchange(link, link->next)));
    }

protected:
    explicit __hash_table(size_t buckets = 0) { reserve(buckets); }
    size_t setting() const { return buckets_.size(); }

    const __link *find_link(const Key &key) const {
        if (this->size_ == 0) return &this->end_;
        size_t bucket = Hash()(key) % buckets_.size();
        for (__link *link = buckets_[bucket]; link && is_in(link, bucket); link = link->next)
            if (Equal()(key, std::__key_of<Key>(static_cast<Node *>(link)->value))) return link;
        return &this->end_;
    }
    Node *add(Node *node) {
        node->hash = Hash()(std::__key_of<Key>(node->value));
        reserve(this->size_ + 1);
        place(node);
        return node;
    }
    void remove(Node *node) {
        size_t bucket = node->hash % buckets_.size();
        if (buckets_[bucket] == node) buckets_[bucket] = is_in(node->next, bucket) ? node->next : nullptr;
    }
    void forget_nodes() { buckets_.assign(buckets_.size(), nullptr); }
    void swap_index(__hash_table &other) { buckets_.swap(other.buckets_); }
    void copy_from(const __hash_table &other) {
        for (auto it = other.rbegin(); it != other.rend(); ++it) add(new Node(*it));
    }

private:
    bool is_in(const __link *link, size_t bucket) const {
        return link != &this->end_ && static_cast<const Node *>(link)->hash % buckets_.size() == bucket;
    }
    void place(Node *node) {
        __link *&first = buckets_[node->hash % buckets_.size()];
        this->link(node, first ? first : this->end_.next);
        first = node;
    }
};

} // namespace std
