// What nvcc lets a program use of the C++ library without including it.
#include <cstdio>

int main() {
    int a = 3, b = 8, filled[3];
    std::swap(a, b);
    std::fill(filled, filled + 3, std::max(a, b));
    std::pair<int, float> p = std::make_pair(std::min(a, b), std::numeric_limits<float>::epsilon());
    printf("%d %d %d %g %d\n", a, filled[2], p.first, p.second, std::is_same<int, decltype(std::move(a))>::value);
}
