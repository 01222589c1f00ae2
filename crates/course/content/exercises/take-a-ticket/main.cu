#include <cstdio>

__global__ void collect(int *list, int *count, int *highest) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 3 == 0) {
        int ticket = atomicAdd(count, 1);
        list[ticket] = i;
        atomicMax(highest, ticket);
    }
}

int main() {
    int *list, *count, *highest;
    cudaMallocManaged(&list, 128 * sizeof(int));
    cudaMallocManaged(&count, sizeof(int));
    cudaMallocManaged(&highest, sizeof(int));
    *count = *highest = 0;

    collect<<<2, 64>>>(list, count, highest);
    cudaDeviceSynchronize();

    printf("count: %d\nhighest ticket: %d\n", *count, *highest);
    cudaFree(list);
    cudaFree(count);
    cudaFree(highest);
}
