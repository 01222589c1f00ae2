// When objects are made, copied, moved and destroyed: temporaries, members, arrays, statics and exceptions.
#include <cstdio>
#include <stdexcept>
#include <utility>

struct Noisy {
    char id;
    Noisy(char id = '?') : id(id) { printf("+%c ", id); }
    Noisy(const Noisy &other) : id(other.id) { printf("copy%c ", id); }
    Noisy(Noisy &&other) : id(other.id) { other.id = '_'; printf("move%c ", id); }
    Noisy &operator=(const Noisy &other) { id = other.id; printf("=%c ", id); return *this; }
    ~Noisy() { printf("-%c ", id); }
    explicit operator bool() const { return id != 'f'; }
};

struct Base { Noisy a{'a'}; virtual ~Base() { printf("~Base(%s) ", name()); } virtual const char *name() { return "base"; } };
struct Derived : Base {
    Noisy b, rest[2];
    Derived(bool fails) : b('b') { if (fails) throw std::out_of_range("half built"); }
    const char *name() override { return "derived"; }
};

Noisy first('G');
Noisy named() { Noisy result('n'); return result; }
Noisy either(bool which) { Noisy x('x'), y('y'); if (which) return x; return y; }
void take(Noisy) { printf("taken "); }
Noisy &once() { static Noisy only('S'); return only; }
void thrower(int depth) { Noisy guard('0' + depth); if (depth == 2) throw 42; thrower(depth + 1); }

#define LINE(...) do { { __VA_ARGS__; } printf("\n"); } while (0)

int main() {
    LINE();
    LINE(Noisy kept = named(); printf("| "));
    LINE(Noisy kept = either(false); printf("| "));
    LINE(take('t'); printf("| "));
    LINE(const Noisy &held = Noisy('h'); printf("| %c ", held.id));
    LINE(if (Noisy('f') && Noisy('g')) printf("yes "); else printf("no "));
    LINE(for (int i = 0; i < 3; i++) { Noisy round('0' + i); if (i == 0) continue; if (i == 1) break; });
    LINE(Derived one(false); Derived two = one; printf("| "); two = one; printf("| "));
    LINE(Base *p = new Derived(false); printf("%d ", dynamic_cast<Derived *>(p) != nullptr); delete p);
    LINE(Noisy *many = new Noisy[3]{'p', 'q'}; delete[] many);
    LINE(once(); once());
    LINE(try { Derived broken(true); } catch (const std::logic_error &error) { printf("[%s] ", error.what()); });
    LINE(try { try { thrower(0); } catch (double) { printf("double "); } catch (...) { printf("any "); throw; } }
         catch (int code) { printf("int %d ", code); });
    LINE(try { throw Noisy('e'); } catch (Noisy &error) { printf("caught%c ", error.id); });
    printf("end ");
}
