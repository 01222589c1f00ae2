#include <cstdio>

__host__ __device__ int price() {
#ifdef __CUDA_ARCH__
    return 10;
#else
    return 1;
#endif
}

__device__ int two_of_them() { return 2 * price(); }

__global__ void shop(int *total) { atomicAdd(total, two_of_them()); }

int main() {
    int *total;
    cudaMallocManaged(&total, sizeof(int));
    *total = price();

    shop<<<1, 3>>>(total);
    cudaDeviceSynchronize();

    printf("total: %d\n", *total);
    cudaFree(total);
}
