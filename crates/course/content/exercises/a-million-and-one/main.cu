#include <cstdio>

__global__ void count_spare(int n, int *spare) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) atomicAdd(spare, 1);
}

void run(int number, int n) {
    int *spare;
    cudaMallocManaged(&spare, sizeof(int));
    *spare = 0;
    int blocks = (n + 255) / 256;
    count_spare<<<blocks, 256>>>(n, spare);
    cudaDeviceSynchronize();
    printf("run %d: elements %d, blocks %d, spare %d\n", number, n, blocks, *spare);
    cudaFree(spare);
}

int main() {
    run(1, 1000000);
    run(2, 1000001);
}
