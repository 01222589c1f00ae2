// Smart pointers, std::function, std::bind and std::optional.
#include <functional>
#include <iostream>
#include <memory>
#include <optional>
#include <string>
#include <vector>

struct Layer {
    std::string name;
    explicit Layer(std::string name) : name(std::move(name)) {}
    virtual ~Layer() { std::cout << "~" << name << "\n"; }
    virtual int width() const { return 1; }
};
struct Dense : Layer {
    int units;
    Dense(const char *name, int units) : Layer(name), units(units) {}
    int width() const override { return units; }
};

int subtract(int a, int b) { return a - b; }
std::optional<std::string> name_of(int lane) {
    if (lane > 31) return std::nullopt;
    return "lane " + std::to_string(lane);
}

int main() {
    std::vector<std::unique_ptr<Layer>> layers;
    layers.push_back(std::make_unique<Dense>("a", 8));
    layers.emplace_back(new Layer("b"));
    layers.push_back(nullptr);
    layers[2] = std::move(layers[0]);
    std::cout << (layers[0] == nullptr) << layers[2]->width() << (*layers[1]).width() << "\n";
    layers.erase(layers.begin() + 1);

    std::weak_ptr<Layer> watcher;
    {
        std::shared_ptr<Layer> first = std::make_shared<Dense>("c", 3), second = first;
        watcher = second;
        std::cout << first.use_count() << std::static_pointer_cast<Dense>(watcher.lock())->units << "\n";
        first.reset();
        std::cout << watcher.expired() << second.use_count() << "\n";
    }
    std::cout << watcher.expired() << "\n";
    std::shared_ptr<int>(new int(5), [](int *p) { std::cout << "deleting " << *p << "\n", delete p; });
    std::unique_ptr<void, void (*)(void *)> raw(malloc(4), free);
    std::shared_ptr<float[]> floats(new float[2]{1.5f, 2.5f});
    std::cout << bool(raw) << floats[1] << "\n";

    std::function<int(int, int)> op;
    try { op(1, 2); } catch (const std::bad_function_call &e) { std::cout << e.what() << "\n"; }
    int calls = 0;
    std::vector<std::function<int(int, int)>> ops{subtract, std::multiplies<int>(), [&](int a, int) { return a + ++calls; },
                                                   std::bind(subtract, std::placeholders::_2, 100)};
    for (auto each : ops) std::cout << each(7, 3) << " ";
    std::function<long(int)> factorial = [&](int n) { return n < 2 ? 1 : n * factorial(n - 1); };
    std::function<void()> bump = std::bind([](int &n, int by) { return n += by; }, std::ref(calls), 10);
    bump();
    std::cout << factorial(15) << " " << calls << "\n";

    auto name = name_of(3);
    std::cout << *name << name->size() << name_of(40).value_or("none") << (name == "lane 3") << (name != std::nullopt) << "\n";
    name.reset();
    try { name.value(); } catch (const std::exception &e) { std::cout << e.what() << "\n"; }
}
