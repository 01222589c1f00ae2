#include <cstdio>

const int N = 100;

__global__ void claim(int *owner, int n) {
    int me = blockIdx.x * blockDim.x + threadIdx.x;
    int stride = gridDim.x * blockDim.x;
    for (int i = me; i < n; i += stride)
        owner[i] = me;
}

int main() {
    int *owner;
    cudaMallocManaged(&owner, N * sizeof(int));
    claim<<<2, 16>>>(owner, N);
    cudaDeviceSynchronize();

    printf("owner of element 70: thread %d\n", owner[70]);
    for (int thread = 2; thread <= 5; thread += 3) {
        int trips = 0;
        for (int i = 0; i < N; i++) trips += owner[i] == thread;
        printf("thread %d: trips %d\n", thread, trips);
    }
    cudaFree(owner);
}
