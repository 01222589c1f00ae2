// The corners of the host's printf.
#include <cfloat>
#include <cstdarg>
#include <cstdio>

static void say(const char *format, ...) {
    va_list args;
    va_start(args, format);
    vprintf(format, args);
    va_end(args);
}

int main() {
    printf("[%.0d] [%+.0d] [%#.0o] [%#o] [%#x] [%#5x] [%-#6o] [%08.3d] [%-08d] [% +d]\n", 0, 0, 0, 8, 0, 255, 8, -5, 5, 5);
    printf("[%hhd] [%hhu] [%hd] [%hu] [%zu] [%zd] [%td] [%jd] [%'d]\n", 200, -1, 40000, -1, sizeof(int), -1L, -2L, -3L, 1234567);
    printf("[%d] [%lld] [%llo] [%+u] [%lX]\n", INT_MIN, LLONG_MIN, ULLONG_MAX, 7u, 0xabcdef012345L);
    printf("[%*d] [%*d] [%.*f] [%.*f] [%*.*s]\n", 5, 1, -5, 2, 2, 3.14159, -1, 3.14159, 6, 2, "warp");
    printf("[%2$s %1$d %2$.2s] [%3$*1$d]\n", 4, "lane", 7);
    printf("[%p] [%p] [%12p] [%-8p] [%5c] [%-3c] [%%] [%5%]\n", nullptr, (void *)0xbeef, (void *)255, nullptr, 'x', 'y');
    const double values[] = {0, -0.0, 1, 0.5, 2.5, 9.9999995, 0.0001, 0.00001234, 999999.5, 1e15, 123456789, 0.1, DBL_MIN, 5e-324, -INFINITY, NAN};
    for (double v : values) printf("[%g] [%#g] [%.0g] [%10.3G] [%.0e] [%#.0e] [%+012.3e] [%#.0f] [%08.2F] [%a] [%.1a] [%#.0A]\n", v, v, v, v, v, v, v, v, v, v, v, v);
    printf("%.60f\n%.17g %.30e\n%.0f\n", 0.1, 1.0 / 3, DBL_MAX, 1e100);
    printf("[%020a] [%.15a] [%.0a] [%.0a] [%Lf]\n", 1.5, 1.0 / 3, 1.5, 1.96875, 2.25L);
    char small[6];
    int length = snprintf(small, sizeof small, "%s%d", "grid", 1234), counted;
    printf("%s %d %d%n", small, length, snprintf(nullptr, 0, "%5.1f", 2.0), &counted);
    printf(", %d so far\n", counted);
    say("%d %.2f %s %lld %c\n", -1, 1.5f, "list", 1LL << 40, 'z');
    printf("%f and %d are passed apart\n", 3, 4.5);
    int put = puts("puts"), character = putchar('!');
    printf(" %d %d\n", put, character);
}
