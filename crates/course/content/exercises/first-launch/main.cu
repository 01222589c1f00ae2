#include <cstdio>

__global__ void greet() {
    printf("hello from block %d, thread %d\n", blockIdx.x, threadIdx.x);
}

int main() {
    greet<<<3, 4>>>();
    printf("host: launched\n");

    cudaDeviceSynchronize();
    printf("host: finished\n");
}
