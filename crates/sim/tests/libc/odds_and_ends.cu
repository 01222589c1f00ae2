#include <cstdio>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <string_view>

static void show(const char *name) { printf("%s=%s\n", name, getenv(name) ? getenv(name) : "(unset)"); }

int main() {
    show("LAB_SIZE");
    setenv("LAB_SIZE", "1", 0);
    setenv("LAB_SIZE", "2", 0);
    show("LAB_SIZE");
    setenv("LAB_SIZE", "a=b", 1);
    putenv((char *)"LAB=");
    show("LAB_SIZE"), show("LAB");
    unsetenv("LAB_SIZE");
    show("LAB_SIZE");
    printf("%d\n", setenv("A=B", "1", 1));

    FILE *first = tmpfile(), *second = tmpfile();
    fputs("one", first), fputs("2", second);
    rewind(first), rewind(second);
    char line[8];
    puts(fgets(line, sizeof line, first));
    puts(fgets(line, sizeof line, second));

    printf("%x %x %lx\n", __builtin_bswap16(0x01f2), __builtin_bswap32(0x010203f4), __builtin_bswap64(0x01020304050607f8));
    printf("%d %d %ld %ld\n", __builtin_parity(7), __builtin_parityll(3ull << 40), ldiv(-7, 2).quot, ldiv(-7, 2).rem);

    using namespace std::literals;
    std::stringstream text;
    text << std::quoted("say \"hi\"") << " bare" << std::setw(8) << std::quoted("a'b"sv, '\'', '!');
    std::string a, b, c;
    text >> std::quoted(a) >> std::quoted(b) >> std::quoted(c, '\'', '!');
    std::cout << text.str() << '|' << a << '|' << b << '|' << std::quoted(c) << '|' << "a\0b"sv.size() << '\n';
}
