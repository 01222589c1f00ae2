#include <cstdio>

__global__ void pass() {
    int lane = threadIdx.x;
    int got = __shfl_down_sync(0xffffffff, lane * 10, ${d});
    printf("lane %d got %d\n", lane, got);
}

int main() {
    pass<<<1, 32>>>();
    cudaDeviceSynchronize();
}
