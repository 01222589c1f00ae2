#include <cstdio>

__global__ void vote() {
    int lane = threadIdx.x % warpSize;

    unsigned first = __ballot_sync(0xffffffff, lane >= 16);
    unsigned second = __ballot_sync(0xffffffff, lane % 4 == 3);

    if (lane == 0)
        printf("first  = 0x%08x\nsecond = 0x%08x\n", first, second);
}

int main() {
    vote<<<1, 32>>>();
    cudaDeviceSynchronize();
}
