// std::string and std::string_view: editing, searching, comparing and converting.
#include "show.h"
#include <algorithm>
#include <stdexcept>
#include <string>
#include <string_view>

template <class F> void attempt(F action) {
    try { action(); } catch (const std::exception &e) { std::cout << "threw " << e.what() << "\n"; }
}

int main() {
    std::string s = "thread", empty;
    s += "Idx";
    s += '.';
    s.append(2, 'x').insert(0, "<").push_back('>');
    std::cout << s << " " << s.size() << " " << empty.empty() << "[" << empty.c_str() << "]\n";
    s.replace(1, 6, "block").erase(s.size() - 2, 1);
    s.erase(s.begin());
    s.insert(s.end(), '!');
    s += s;
    s.append(s.c_str() + 5, 3);
    std::cout << s << " " << s.substr(5, 3) + "/" + s.substr(22) + '/' << ('(' + empty + ")") << "\n";
    std::cout << s.find("Idx") << " " << s.find('x', 8) << " " << s.rfind("block") << " " << (s.find("warp") == std::string::npos)
              << " " << s.find_first_of(".!") << " " << s.find_last_not_of("Idx") << " " << s.find("") << "\n";
    std::transform(s.begin(), s.end(), s.begin(), ::toupper);
    s.erase(std::remove(s.begin(), s.end(), 'X'), s.end());
    std::cout << std::string(s.rbegin(), s.rend()) << "\n";
    s.resize(3), s.resize(5, '-'), s.pop_back();
    show("chars", s);
    s.erase(0);
    s = 'q';
    std::string moved = std::move(s);
    std::cout << (moved == "q") << ("p" < moved) << (moved != empty) << (moved >= "qa") << (moved.compare("r") < 0) << s.size() << "\n";
    std::cout << std::string("a\0b", 3).size() << std::string{'o', 'k'} << std::string("kernel", 4) << "\n";

    std::cout << std::to_string(-7) << " " << std::to_string(2.5f) << " " << std::to_string(1ull << 63) << "\n";
    size_t used;
    std::cout << std::stoi("  42px", &used) << " " << used << " " << std::stoul("ff", nullptr, 16) << " " << std::stod("1e-3") << "\n";
    attempt([] { std::stoi("px"); });
    attempt([] { std::stoi("99999999999"); });
    attempt([&] { moved.at(4); });
    attempt([&] { moved = moved.substr(4); });
    attempt([&] { throw std::runtime_error("bad " + moved); });

    constexpr std::string_view name = "cudaMalloc";
    std::string_view rest = name;
    rest.remove_prefix(4);
    std::string owned(rest);
    owned += name.substr(0, 2);
    std::cout << name.size() << rest << owned << (rest == "Malloc") << (owned > rest) << name.find('M') << "\n";
}
