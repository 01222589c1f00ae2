#include <cstdio>

__global__ void light() {}

void ask(int number, int threads, int shared_kib) {
    int blocks;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, light, threads, shared_kib * 1024);
    int warps = blocks * ((threads + 31) / 32);
    printf("case %d (%d threads, %d KiB): blocks %d, warps %d\n", number, threads, shared_kib, blocks, warps);
}

int main() {
    ask(1, 32, 0);
    ask(2, 200, 0);
    ask(3, 768, 0);
    ask(4, 256, 47);
}
