#include <cstdio>

__device__ int in_global;

__global__ void count() {
    int in_register = 0;
    __shared__ int in_shared;
    if (threadIdx.x == 0) in_shared = 0;
    __syncthreads();

    in_register += 1;
    atomicAdd(&in_shared, 1);
    atomicAdd(&in_global, 1);
    __syncthreads();

    if (blockIdx.x == 0 && threadIdx.x == 0) printf("register: %d\nshared: %d\n", in_register, in_shared);
}

int main() {
    count<<<3, 64>>>();
    cudaDeviceSynchronize();

    int total;
    cudaMemcpyFromSymbol(&total, in_global, sizeof total);
    printf("global: %d\n", total);
}
