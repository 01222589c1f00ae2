#include <cstdio>

__global__ void vote() {
    int lane = threadIdx.x % warpSize;

    unsigned low = __ballot_sync(0xffffffff, lane < 8);
    unsigned even = __ballot_sync(0xffffffff, lane % 2 == 0);

    if (threadIdx.x == 0) {
        printf("low  = 0x%08x\n", low);
        printf("even = 0x%08x\n", even);
        printf("lanes in both: %d\n", __popc(low & even));
    }
}

int main() {
    vote<<<1, 32>>>();
    cudaDeviceSynchronize();
}
