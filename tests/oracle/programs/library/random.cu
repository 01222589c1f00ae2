// The engines and distributions of <random>, and std::shuffle.
#include "show.h"
#include <algorithm>
#include <functional>
#include <numeric>
#include <random>

template <class Engine, class Distribution> void draw(Engine &engine, Distribution distribution) {
    std::cout << " " << distribution(engine);
    for (int i = 0; i < 700; i++) distribution(engine);
    std::cout << " " << distribution(engine);
}

template <class Engine> void exercise(const char *name, Engine engine) {
    engine.discard(1000);
    std::cout << name << " " << engine() << "\nint";
    draw(engine, std::uniform_int_distribution<>(-5, 100));
    draw(engine, std::uniform_int_distribution<int>());
    draw(engine, std::uniform_int_distribution<unsigned>(0, 3000000000u));
    draw(engine, std::uniform_int_distribution<long long>(-1, 1ll << 50));
    draw(engine, std::uniform_int_distribution<unsigned long>());
    draw(engine, std::bernoulli_distribution(0.4));
    draw(engine, std::discrete_distribution<int>{1, 2, 3, 4});
    std::cout.precision(17);
    std::cout << "\nuniform";
    draw(engine, std::uniform_real_distribution<float>(-1, 1));
    draw(engine, std::uniform_real_distribution<>(0, 10));
    std::cout.precision(5);
    std::cout << "\nshaped";
    draw(engine, std::normal_distribution<float>(5, 2));
    draw(engine, std::normal_distribution<>());
    draw(engine, std::lognormal_distribution<>(0, 0.5));
    draw(engine, std::exponential_distribution<>(2));
    std::cout << "\n";
    for (int count : {10, 11}) {
        std::vector<int> v(count);
        std::iota(v.begin(), v.end(), 0);
        std::shuffle(v.begin(), v.end(), engine);
        show("shuffled", v);
    }
}

int main() {
    exercise("mt19937", std::mt19937(42));
    exercise("mt19937_64", std::mt19937_64());
    exercise("default", std::default_random_engine(7));
    std::seed_seq seeds{1, 2, 3};
    std::cout << std::mt19937(seeds)() << " " << std::mt19937_64(seeds)() << " " << std::minstd_rand(0)() << "\n";
    auto die = std::bind(std::uniform_int_distribution<int>(1, 6), std::mt19937{5});
    for (int i = 0; i < 8; i++) std::cout << die();
    std::random_device device;
    std::mt19937 seeded(device());
    std::cout << " " << (std::uniform_int_distribution<int>(1, 6)(seeded) <= 6) << "\n";
}
