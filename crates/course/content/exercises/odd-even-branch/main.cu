#include <cstdio>

__device__ int step(int x, bool condition, int *splits) {
    unsigned yes = __ballot_sync(0xffffffff, condition);
    unsigned no = __ballot_sync(0xffffffff, !condition);
    if (threadIdx.x % warpSize == 0 && yes != 0 && no != 0)
        atomicAdd(splits, 1);

    if (condition) return x * 3;
    else return x + 1;
}

__global__ void branches(int *splits) {
    int x = threadIdx.x;
    x = step(x, threadIdx.x % 2 == 0, &splits[0]);  // A
    x = step(x, blockIdx.x == 0, &splits[1]);       // B
    x = step(x, threadIdx.x < 40, &splits[2]);      // C
}

int main() {
    int *splits;
    cudaMallocManaged(&splits, 3 * sizeof(int));
    for (int b = 0; b < 3; b++) splits[b] = 0;

    branches<<<2, 64>>>(splits);
    cudaDeviceSynchronize();

    for (int b = 0; b < 3; b++)
        printf("branch %c: warps that split: %d\n", 'A' + b, splits[b]);
    cudaFree(splits);
}
