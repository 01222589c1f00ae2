// What the library asks of the compiler: deduced class arguments, constructor and friend templates, and iterators.
#include <algorithm>
#include <array>
#include <iostream>
#include <mutex>
#include <numeric>
#include <random>
#include <stdexcept>
#include <tuple>
#include <vector>

template <class F> struct Finally {
    F action;
    explicit Finally(F action) : action(action) {}
    ~Finally() { action(); }
};

template <class T> struct Named { const char *name; T value; };
template <class T> Named(const char *, T) -> Named<T>;

template <class T> class Box {
    T content;

public:
    Box(const T &content) : content(content) {}
    template <class U> friend std::ostream &operator<<(std::ostream &, const Box<U> &);
};
template <class U> std::ostream &operator<<(std::ostream &out, const Box<U> &box) { return out << '[' << box.content << ']'; }

struct LaunchError : std::runtime_error { using std::runtime_error::runtime_error; };

const std::pair limits{1024, "threads"};

int main() {
    Finally last([] { std::cout << "last\n"; });
    std::vector v{3, 1, 2};
    std::vector halves(3, 0.5), copy{halves};
    std::vector tail(v.begin() + 1, v.end());
    std::array sizes = {1.5f, 2.0f};
    std::uniform_real_distribution unit{0.0f, 1.0f};
    static_assert(std::is_same_v<decltype(unit)::result_type, float> && std::is_same_v<decltype(copy), std::vector<double>>);
    std::cout << copy[2] << tail.size() << sizes.size() << limits.second << std::get<1>(std::tuple(1, 'c')) << Box(2.5)
              << Named{"n", 7u}.value << "\n";

    sort(v.begin(), v.end(), std::greater{});
    std::cout << accumulate(v.begin(), v.end(), 0) << *--v.end() << *++v.begin() << "\n";

    try {
        throw LaunchError("block of " + std::to_string(2 * limits.first));
    } catch (LaunchError copied) {
        std::cout << copied.what() << "\n";
    }
}
