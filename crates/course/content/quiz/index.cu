#include <cstdio>

__global__ void show() {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x == ${k} && threadIdx.x == ${t}) printf("index %d\n", i);
}

int main() {
    show<<<${b}, ${n}>>>();
    cudaDeviceSynchronize();
}
