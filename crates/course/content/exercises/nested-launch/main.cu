#include <cstdio>

// This program needs -rdc=true.
__global__ void child(int *count) { atomicAdd(count, 1); }

__global__ void parent(int *count) {
    child<<<2, 8>>>(count);
}

int main() {
    int *count;
    cudaMallocManaged(&count, sizeof(int));
    *count = 0;

    parent<<<1, 4>>>(count);
    cudaDeviceSynchronize();

    printf("child threads: %d\n", *count);
    cudaFree(count);
}
