#include <cstdio>

__global__ void findSeat() {
    int lane;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    // Ask lane 0 of this warp which thread it is.
    int thread = threadIdx.y * blockDim.x + threadIdx.x;
    int first = __shfl_sync(0xffffffff, thread, 0);

    if (blockIdx.x == ${k} && threadIdx.x == ${x} && threadIdx.y == ${y})
        printf("warp %d, lane %d\n", first / warpSize, lane);
}

int main() {
    findSeat<<<${k + 1}, dim3(${w}, ${h})>>>();
    cudaDeviceSynchronize();
}
