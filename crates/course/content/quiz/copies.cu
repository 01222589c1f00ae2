#include <cstdio>

__global__ void count() {
    __shared__ int arrived;
    if (threadIdx.x == 0) arrived = 0;
    __syncthreads();
    atomicAdd(&arrived, 1);
    __syncthreads();
    if (threadIdx.x == 0) printf("block %d: arrived %d\n", blockIdx.x, arrived);
}

int main() {
    count<<<${b}, ${n}>>>();
    cudaDeviceSynchronize();
}
