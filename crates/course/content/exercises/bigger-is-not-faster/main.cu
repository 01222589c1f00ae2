#include <cstdio>

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

int main() {
    for (int threads = 64; threads <= 1024; threads *= 4) {
        int blocks;
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, add, threads, 0);
        printf("size %d: blocks %d, resident threads %d\n", threads, blocks, blocks * threads);
    }
}
