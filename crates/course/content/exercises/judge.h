// Runs a puzzle's kernel on random inputs, smallest case first, and shows the first cell that is wrong.
#include <cstdio>
#include <cstdlib>

struct Case { int n, m; dim3 grid, block; };
struct Lengths { int a, b, out; };

// Each puzzle defines these three.
Lengths lengths(Case c);
void launch(Case c, const int *a, const int *b, int *out);
int expected(Case c, const int *a, const int *b, int i);

int *randomDigits(int length) {
    int *cells;
    cudaMallocManaged(&cells, (length ? length : 1) * sizeof(int));
    for (int i = 0; i < length; i++) cells[i] = 1 + rand() % 9;
    return cells;
}

void show(const char *name, const int *cells, int length) {
    if (length == 0) return;
    printf("  %-3s =", name);
    for (int i = 0; i < length && i < 16; i++) printf(" %d", cells[i]);
    printf(length > 16 ? " ...\n" : "\n");
}

bool passes(Case c) {
    Lengths length = lengths(c);
    int *a = randomDigits(length.a), *b = randomDigits(length.b), *out;
    int *want = (int *)malloc(length.out * sizeof(int));
    cudaMallocManaged(&out, length.out * sizeof(int));
    for (int i = 0; i < length.out; i++) {
        want[i] = expected(c, a, b, i);
        out[i] = 0;
    }

    launch(c, a, b, out);
    cudaError_t error = cudaDeviceSynchronize();

    printf("n = %d", c.n);
    if (c.m) printf(", m = %d", c.m);
    printf(", grid %u x %u, block %u x %u: ", c.grid.x, c.grid.y, c.block.x, c.block.y);
    int i = 0;
    while (error == cudaSuccess && i < length.out && out[i] == want[i]) i++;
    if (error != cudaSuccess) {
        printf("%s\n", cudaGetErrorString(error));
    } else if (i < length.out) {
        printf("out[%d] is %d, but should be %d\n", i, out[i], want[i]);
        show("a", a, length.a);
        show("b", b, length.b);
        show("out", out, length.out);
    } else {
        printf("right\n");
    }
    cudaFree(a);
    cudaFree(b);
    cudaFree(out);
    free(want);
    return i == length.out;
}

template <int COUNT>
void judge(const Case (&cases)[COUNT]) {
    int passed = 0;
    while (passed < COUNT && passes(cases[passed])) passed++;
    printf("cases still to pass: %d\n", COUNT - passed);
}
