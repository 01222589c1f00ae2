#include <cstdio>

const int N = 6000;
const int THREADS = 1000;

__global__ void work(int *done) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) atomicAdd(done, 1);
}

int main() {
    int *done;
    cudaMallocManaged(&done, sizeof(int));
    *done = 0;

    int blocks = (N + THREADS - 1) / THREADS;
    work<<<blocks, THREADS>>>(done);
    cudaError_t error = cudaGetLastError();
    cudaDeviceSynchronize();

    printf("%d blocks of %d: %s\n", blocks, THREADS, cudaGetErrorString(error));
    printf("done: %d\n", *done);
    cudaFree(done);
}
