#include <cstdio>

const int N = 256;

__global__ void countEven(const int *data, int *count) {
    __shared__ int inBlock;
    if (threadIdx.x == 0) inBlock = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (data[i] % 2 == 0) atomicAdd(&inBlock, 1);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(count, inBlock);
}

int main() {
    int *data, *count;
    cudaMallocManaged(&data, N * sizeof(int));
    for (int i = 0; i < N; i++) data[i] = i;
    cudaMallocManaged(&count, sizeof(int));
    *count = 0;

    countEven<<<4, 64>>>(data, count);
    cudaDeviceSynchronize();

    printf("even: %d\n", *count);
    cudaFree(data);
    cudaFree(count);
}
