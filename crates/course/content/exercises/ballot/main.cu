#include <cstdio>

__global__ void vote(unsigned *masks) {
    int lane = threadIdx.x % warpSize;

    unsigned first = __ballot_sync(0xffffffff, lane % 2 == 0);
    unsigned second = __ballot_sync(0xffffffff, lane % 2 == 1);

    // Every lane holds the same masks, so one thread reports them.
    if (blockIdx.x == 0 && threadIdx.x == 0) {
        masks[0] = first;
        masks[1] = second;
    }
}

int main() {
    unsigned masks[2] = {}, *onDevice;
    cudaMalloc(&onDevice, sizeof masks);
    cudaMemset(onDevice, 0, sizeof masks);

    vote<<<1, 32>>>(onDevice);

    cudaMemcpy(masks, onDevice, sizeof masks, cudaMemcpyDeviceToHost);
    printf("first  = 0x%08x\n", masks[0]);
    printf("second = 0x%08x\n", masks[1]);
    cudaFree(onDevice);
}
