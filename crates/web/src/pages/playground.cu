#include <cstdio>

__global__ void square(int *values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned inRange = __ballot_sync(0xffffffff, i < n);
    if (threadIdx.x % warpSize == 0)
        printf("from index %3d: %2d lanes have work\n", i, __popc(inRange));
    if (i < n) values[i] = i * i;
}

int main() {
    const int n = 100;
    int *values;
    cudaMallocManaged(&values, n * sizeof(int));

    square<<<2, 64>>>(values, n);
    cudaError_t error = cudaGetLastError();
    if (error == cudaSuccess) error = cudaDeviceSynchronize();
    if (error != cudaSuccess) {
        printf("CUDA error: %s\n", cudaGetErrorString(error));
        return 1;
    }

    printf("values[%d] = %d\n", n - 1, values[n - 1]);
    cudaFree(values);
}
