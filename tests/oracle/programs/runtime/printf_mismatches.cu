// Device printf with conversions that do not fit their arguments, star widths, pointers and strings in memory.
#include <cstdio>

__global__ void report(const char *text, const char *none, size_t wide, int small, float real) {
    printf("size_t as %%d: %d then %d\n", wide, small);
    printf("int, size_t, int as %%d: %d %d\n", wide + (3ull << 32), wide, small);
    printf("float as %%d: %d\n", real);
    printf("two ints as %%ld: %ld\n", small, 1);
    printf("two ints as %%f: %f\n", 0, 0x40090000);
    printf("%d, then a size_t: %zu\n", small, wide);
    printf("%%hu %hu, %%hhd %hhd\n", 70000, 300ll);
    printf("stars [%*d] [%-*d] [%.*f]\n", 6, small, 6, small, 2, real);
    printf("hex float %a %A\n", real, 1.0 / 3);
    printf("pointers %p %p [%10p]\n", none, (void *)0x1234, (void *)0xab);
    printf("null string [%s]\n", none);
    printf("global string [%s]\n", text);
    char local[8] = "lane ?";
    local[5] = '0' + small % 10;
    printf("local string [%s]\n", local);
    local[0] = 'L';
    printf("changed [%s]\n", local);
    printf("unknown %y and %d\n", small);
    printf("NaN %f %f %F\n", nanf(""), real * 0 / (real * 0), -real / (real * 0));
    printf("no arguments gives %d\n", printf("100%%\n"));
    printf("bool %d char %c short %d\n", small > 0, (char)('a' + small % 26), (short)-small);
}

int main() {
    char *text;
    cudaMalloc(&text, 8);
    cudaMemcpy(text, "in HBM", 7, cudaMemcpyHostToDevice);
    report<<<1, 1>>>(text, nullptr, 5, 42, 1.1f);
    cudaDeviceSynchronize();
    cudaFree(text);
}
