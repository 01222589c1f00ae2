// Text to numbers with strtol, strtod and sscanf, and the string and sorting functions.
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>

struct Item { int key; char tag; };

static int by_key(const void *a, const void *b) { return ((const Item *)a)->key - ((const Item *)b)->key; }
static void first() { puts("registered first, runs last"); }
static void second() { puts("registered second"); }

int main() {
    char *end;
    for (const char *text : {"  -42x", "0x1F", "0x", "017", "+", "9223372036854775808", "-9223372036854775809", "-1", "99999999999999999999"}) {
        errno = 0;
        long value = strtol(text, &end, 0);
        printf("%ld after %d, range %d, unsigned %lu, atoi %d\n", value, (int)(end - text), errno == ERANGE, strtoul(text, nullptr, 0), atoi(text));
    }
    for (const char *text : {" 1.5e3x", ".5", "5.", ".", "1e", "1e+", "-0x1.8p1", "0x", "-Infinity", "nan", "1e999", "1e-999", "16777217.000001"}) {
        errno = 0;
        double value = strtod(text, &end);
        int range = errno == ERANGE;
        printf("%.17g after %d, range %d, float %.9g\n", value, (int)(end - text), range, strtof(text, nullptr));
    }

    int a = 0, b = 0, used = 0;
    float f = 0;
    double d = 0;
    char word[8] = "", rest[16] = "", c = '?';
    int got = sscanf("12,0x1f 2.5 1e-3 lanes32 a-c]!", "%d,%i%f%lf %5s%*d %15[]a-c-]%c%n", &a, &b, &f, &d, word, rest, &c, &used);
    printf("%d: %d %d %g %g %s %s %c %d\n", got, a, b, f, d, word, rest, c, used);
    got = sscanf("123456", "%2d%3x", &a, &b);
    printf("%d: %d %d; %d %d %d\n", got, a, b, sscanf("", "%d", &a), sscanf("x", "%d", &a), sscanf("7 ", "%d %d", &used, &used));

    char line[32];
    strcat(strcpy(line, "a,b;;"), "grid");
    for (char *part = strtok(line, ",;"); part; part = strtok(nullptr, ",;")) printf("<%s>", part);
    const char *path = "dir/sub/file.cu";
    printf(" %s %s %s %d %d\n", strchr(path, '/'), strrchr(path, '/'), strstr(path, "file"), strcmp(path, "dis") < 0, strncmp(path, "dis", 2));

    Item items[] = {{3, 'a'}, {1, 'b'}, {3, 'c'}, {2, 'd'}, {1, 'e'}}, wanted = {2};
    qsort(items, 5, sizeof(Item), by_key);
    for (Item item : items) printf("%d%c ", item.key, item.tag);
    printf("found %c\n", ((Item *)bsearch(&wanted, items, 5, sizeof(Item), by_key))->tag);

    unsigned seed = 5;
    double unseeded = drand48();
    srand48(9);
    double fraction = drand48();
    printf("%d %.12g %.12f %ld\n", rand_r(&seed), unseeded, fraction, lrand48());
    time_t moment = 1709210096;
    printf("%s", asctime(gmtime(&moment)));
    atexit(first);
    atexit(second);
    exit(257);
}
