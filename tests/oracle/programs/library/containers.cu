// Maps, sets, lists, deques and the adaptors, including the order of unordered containers.
#include "show.h"
#include <algorithm>
#include <deque>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
using namespace std;

template <class Map> void show_map(const Map &entries) {
    for (const auto &[key, value] : entries) cout << key << "=" << value << " ";
    cout << "\n";
}

int main() {
    map<string, int> counts{{"warp", 1}};
    unordered_map<string, int> lengths;
    for (string word : {"lane", "warp", "block", "lane", "grid", "multiprocessor", "occupancy"}) counts[word]++, lengths[word] = word.size();
    cout << counts.insert({"lane", 9}).second << counts.emplace("sm", 4).second << counts.erase("grid") << counts.count("grid")
         << counts.lower_bound("m")->first << counts.rbegin()->first << lengths.at("block") << "\n";
    show_map(counts), show_map(lengths);
    try { counts.at("none"); } catch (const exception &e) { cout << e.what() << "\n"; }

    set<int, greater<int>> ordered;
    unordered_set<int> hashed;
    multiset<int> repeated;
    for (int i = 0; i < 2000; i++) {
        int key = rand() % 70 * 7;
        if (rand() % 3) ordered.insert(key), hashed.insert(key), repeated.insert(key % 5);
        else ordered.erase(key), hashed.erase(key);
    }
    for (auto it = ordered.begin(); it != ordered.end();) it = *it % 2 ? ordered.erase(it) : next(it);
    auto copy = hashed;
    show("ordered", ordered), show("hashed", copy);
    cout << (copy == hashed) << " " << repeated.count(3) << " " << repeated.erase(2) << " " << repeated.size() << "\n";
    multimap<int, char> grades{{2, 'b'}, {1, 'a'}, {2, 'c'}};
    show_map(grades);

    list<int> chain{5, 1, 4};
    chain.push_front(9), chain.insert(next(chain.begin(), 2), 7), chain.remove(4), chain.reverse();
    show("list", chain), chain.sort(), show("sorted", chain);

    deque<int> window{0};
    int &kept = window.front();
    for (int i = 1; i < 300; i++) i % 3 ? window.push_back(i) : window.push_front(i);
    cout << kept << " " << window[150] << "\n";
    for (int i = 0; i < 1000; i++) window.push_back(window.front() + 1), window.pop_front();
    sort(window.begin(), window.end());
    window.erase(window.begin() + 4, window.end() - 4);
    window.insert(window.begin() + 1, -1);
    show("deque", window);

    queue<pair<int, int>> pending;
    stack<string> undo;
    auto by_tens = [](int a, int b) { return a / 10 > b / 10; };
    priority_queue<int, vector<int>, decltype(by_tens)> nearest(by_tens);
    for (int i = 0; i < 12; i++) pending.push({i, i * 17 % 40}), undo.emplace(i, '.');
    for (; !pending.empty(); pending.pop()) nearest.push(pending.front().second);
    for (; !nearest.empty(); nearest.pop()) cout << nearest.top() << " ";
    undo.pop();
    cout << undo.top() << undo.size() << "\n";
}
