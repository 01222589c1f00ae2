#include <cstdio>

__device__ int working, spare;

__global__ void count(int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(i < n ? &working : &spare, 1);
}

__global__ void report() {
    printf("working %d, spare %d\n", working, spare);
}

int main() {
    int n = ${length}, threads = ${n};
    int blocks = (n + threads - 1) / threads;
    printf("blocks %d\n", blocks);
    count<<<blocks, threads>>>(n);
    report<<<1, 1>>>();
    cudaDeviceSynchronize();
}
