#include <cstdio>

__global__ void rows_in_first_warp(int number) {
    int t = threadIdx.y * blockDim.x + threadIdx.x;
    if (t >= warpSize) return;
    int last_row = __shfl_sync(0xffffffff, threadIdx.y, 31);  // lane 31's y
    if (t == 0) printf("launch %d: %d x %d, rows %d\n", number, blockDim.x, blockDim.y, last_row + 1);
}

int main() {
    rows_in_first_warp<<<1, dim3(16, 16)>>>(0);
    rows_in_first_warp<<<1, dim3(32, 8)>>>(1);
    rows_in_first_warp<<<1, dim3(96, 1)>>>(2);
    rows_in_first_warp<<<1, dim3(10, 10)>>>(3);
    cudaDeviceSynchronize();
}
