// std::vector and std::array: growth, insertion, aliasing, bool, nesting, object lifetimes and exceptions.
#include "show.h"
#include <array>
#include <stdexcept>
#include <string>
#include <vector>

struct Counted {
    static int live;
    int id;
    Counted(int id = -1) : id(id) { ++live; }
    Counted(const Counted &other) : id(other.id) { ++live; }
    Counted &operator=(const Counted &) = default;
    ~Counted() { --live; }
};
int Counted::live = 0;

int main() {
    std::vector<int> v, capacities;
    for (int i = 0; i < 9; i++) v.push_back(i * i), capacities.push_back(v.capacity());
    show("capacities", capacities);
    v.insert(v.begin() + 2, 3, -1);
    v.insert(v.end(), {7, 8});
    v.insert(v.begin(), v.back());
    v.erase(v.begin() + 6, v.begin() + 8);
    show("edited", v);
    v.shrink_to_fit();
    v.push_back(v[0]);
    v.resize(16, v[3]);
    v.resize(18);
    show("aliased", v);
    show("reversed", std::vector<double>(v.rbegin() + 2, v.rend()));
    show("count and value", std::vector<long>(3, 5));
    show("braces", std::vector<long>{3, 5});
    v.assign(7, 2);
    std::vector<int> taken = std::move(v);
    std::cout << v.size() << " " << taken.size() << " " << (taken == std::vector<int>(7, 2)) << (taken < capacities) << "\n";

    std::vector<bool> flags(10, false);
    for (size_t i = 0; i < flags.size(); i += 3) flags[i] = 7;
    flags.push_back(true);
    flags.flip();
    show("flags", flags);

    std::vector<std::vector<float>> grid(2, std::vector<float>(3, 0.5f));
    grid.emplace_back(2, 1.5f);
    grid[1][2] = 9;
    for (auto &row : grid) show("row", row);

    std::vector<std::string> words{"warp", "lane"};
    words.insert(words.begin() + 1, "block");
    words.emplace(words.begin(), 3, 'x');
    words.insert(words.begin() + 2, {"a", "b"});
    words.erase(words.end() - 2);
    show("words", words);

    {
        std::vector<Counted> objects(3);
        for (int i = 0; i < 5; i++) objects.emplace_back(i);
        objects.erase(objects.begin());
        objects.pop_back();
        std::vector<Counted> copy;
        copy = objects;
        std::cout << "live " << Counted::live << ", last " << copy.back().id << "\n";
    }
    std::cout << "live " << Counted::live << "\n";

    std::array<int, 3> a = {1, 2, 3}, b{};
    b.fill(4);
    a.swap(b);
    auto [x, y, z] = b;
    std::cout << x << y << z << std::get<1>(a) << (a > b) << sizeof a << "\n";
    try { taken.at(7); } catch (const std::out_of_range &e) { std::cout << e.what() << "\n"; }
    try { a.at(taken.size()); } catch (const std::logic_error &e) { std::cout << e.what() << "\n"; }
    try { std::vector<int> huge(-taken[0]); } catch (const std::exception &e) { std::cout << e.what() << "\n"; }
}
