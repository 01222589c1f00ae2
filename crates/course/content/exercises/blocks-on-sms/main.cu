#include <cstdio>

const int BLOCKS = 100;
const int THREADS = 1024;

__global__ void noteSm(int *smOf) {
    int sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    if (threadIdx.x == 0) smOf[blockIdx.x] = sm;
}

int main() {
    int *smOf;
    cudaMallocManaged(&smOf, BLOCKS * sizeof(int));
    for (int b = 0; b < BLOCKS; b++) smOf[b] = -1;

    noteSm<<<BLOCKS, THREADS>>>(smOf);
    cudaDeviceSynchronize();

    int ran = 0, perSm;
    for (int b = 0; b < BLOCKS; b++) ran += smOf[b] >= 0;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perSm, noteSm, THREADS, 0);
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);

    printf("room for %d blocks at once\n", perSm * p.multiProcessorCount);
    printf("blocks that ran: %d\n", ran);
    for (int b = 0; b < BLOCKS && b < 4; b++)
        printf("in this run, block %d was on SM %d\n", b, smOf[b]);
    cudaFree(smOf);
}
