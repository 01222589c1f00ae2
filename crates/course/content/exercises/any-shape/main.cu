#include <cstdio>

__device__ int flatten(uint3 at, dim3 size) {
    return at.x + at.y * size.x + at.z * size.x * size.y;
}

__global__ void locate() {
    int b = flatten(blockIdx, gridDim);
    int t = flatten(threadIdx, blockDim);
    int id = b * (blockDim.x * blockDim.y * blockDim.z) + t;

    if (blockIdx.x == 1 && blockIdx.y == 1 && threadIdx.x == 3 && threadIdx.y == 0 && threadIdx.z == 1)
        printf("b = %d, t = %d, id = %d\n", b, t, id);
}

int main() {
    locate<<<dim3(3, 2), dim3(4, 2, 2)>>>();
    cudaDeviceSynchronize();
}
