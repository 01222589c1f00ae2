#include <cstdio>

__global__ void count(int *ran) {
    atomicAdd(ran, 1);
}

int main() {
    int *ran;
    cudaMallocManaged(&ran, sizeof(int));
    *ran = 0;

    dim3 block(32, 32, 2);
    count<<<1, block>>>(ran);

    cudaError_t launch = cudaGetLastError();
    cudaError_t wait = cudaDeviceSynchronize();
    printf("launch: %d (%s)\n", launch, cudaGetErrorString(launch));
    printf("wait:   %d (%s)\n", wait, cudaGetErrorString(wait));
    printf("threads that ran: %d\n", *ran);
    cudaFree(ran);
}
