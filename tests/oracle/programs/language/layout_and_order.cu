// Bit-fields, unions, packing, variable arguments, variable-length arrays and the order of evaluation.
#include <cstdarg>
#include <cstddef>
#include <cstdio>

struct Flags { unsigned kind : 3; int delta : 5; bool on : 1; unsigned : 0; unsigned long long wide : 40; };
union Word { float real; unsigned bits; struct { unsigned short low, high; }; };
struct Empty {};
struct Mixed : Empty { char tag; double value; short tail[3]; };
struct __align__(16) Aligned { float x, y, z; };
struct __attribute__((packed)) Packed { char a; int b; };
struct Options { int width = 4, height = width * 2; float scale; };

__host__ __device__ int next(int &counter) { return ++counter; }
__host__ __device__ int digits(int a, int b, int c) { return 100 * a + 10 * b + c; }

__global__ void kernel(Flags flags, Word word, Options options) {
    flags.kind += 6, flags.delta -= 20, flags.wide <<= 30;
    printf("flags %u %d %d %llx\n", flags.kind, flags.delta, flags.on, (unsigned long long)flags.wide);
    printf("word %x %x, options %d %d %g\n", word.high, word.low, options.width, options.height, options.scale);
    int counter = 0;
    printf("device order %d\n", digits(next(counter), next(counter), next(counter)));
}

double mean(int count, ...) {
    va_list list;
    va_start(list, count);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += i % 2 ? va_arg(list, double) : va_arg(list, int);
    va_end(list);
    return sum / count;
}

int main(int argc, char **) {
    printf("sizes %zu %zu %zu %zu %zu, tail at %zu\n", sizeof(Flags), sizeof(Word), sizeof(Mixed), sizeof(Aligned),
           sizeof(Packed), offsetof(Mixed, tail));
    kernel<<<1, 1>>>({5, -3, true, 0x12345}, Word{1.1f}, {7});
    cudaDeviceSynchronize();
    int counter = 0;
    printf("host order %d\n", digits(next(counter), next(counter), next(counter)));
    int listed[] = {next(counter), next(counter)}, grid[2][3] = {1, 2, 3, 4};
    printf("braces %d %d, grid %d %d\n", listed[0], listed[1], grid[1][0], grid[1][2]);
    printf("mean %g\n", mean(4, 1, 2.5f, 'a', 0.25));
    int length = argc + 4;
    float row[length];
    for (int i = 0; i < length; i++) row[i] = i * 1.5f;
    printf("row of %zu bytes ends in %g\n", sizeof row, row[length - 1]);
    printf("statement %d\n", ({ int square = length * length; square + 1; }));
}
