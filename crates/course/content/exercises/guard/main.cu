#include <cstdio>

const int N = 1000;
const int THREADS = 256;

__global__ void square(int *out, int n, int *spare) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = i * i;
    else
        atomicAdd(spare, 1);  // adds 1, safely, from many threads at once
}

int main() {
    int *out, *spare;
    cudaMallocManaged(&out, N * sizeof(int));
    cudaMallocManaged(&spare, sizeof(int));
    *spare = 0;

    int blocks = (N + THREADS - 1) / THREADS;
    square<<<blocks, THREADS>>>(out, N, spare);
    cudaDeviceSynchronize();

    printf("elements:      %d\n", N);
    printf("blocks:        %d\n", blocks);
    printf("spare threads: %d\n", *spare);
    printf("last element:  %d\n", out[N - 1]);
    cudaFree(out);
    cudaFree(spare);
}
