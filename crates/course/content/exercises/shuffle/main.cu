#include <cstdio>

const unsigned FULL = 0xffffffff;

__global__ void exchange() {
    int lane = threadIdx.x;
    int v = 10 * lane;

    int fixed = __shfl_sync(FULL, v, 7);
    int down = __shfl_down_sync(FULL, v, 4);
    int partner = __shfl_xor_sync(FULL, v, 1);

    for (int shown = 5; shown <= 30; shown += 25) {
        if (lane == shown) printf("lane %d: fixed %d, down %d, partner %d\n", lane, fixed, down, partner);
        __syncwarp();
    }
}

int main() {
    exchange<<<1, 32>>>();
    cudaDeviceSynchronize();
}
