#include <cstdio>

const int BLOCKS = 4;
const int THREADS = 6;

struct Owner { int block, thread; };

__global__ void sign(Owner *owners) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    owners[i].block = blockIdx.x;
    owners[i].thread = threadIdx.x;
}

int main() {
    Owner *owners;  // managed memory: host and device can both use it
    cudaMallocManaged(&owners, BLOCKS * THREADS * sizeof(Owner));

    sign<<<BLOCKS, THREADS>>>(owners);
    cudaDeviceSynchronize();

    for (int i = 0; i < BLOCKS * THREADS; i++)
        printf("block %d, thread %d wrote element %d\n",
               owners[i].block, owners[i].thread, i);
    cudaFree(owners);
}
