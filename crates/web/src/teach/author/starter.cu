#include <cstdio>

__global__ void vote() {
    unsigned mask = __ballot_sync(0xffffffff, threadIdx.x % 2 == 0);
    if (threadIdx.x % 32 == 0) {
        printf("warp %d: 0x%08x\n", threadIdx.x / 32, mask);
    }
}

int main() {
    vote<<<1, 40>>>();
    cudaDeviceSynchronize();
}
