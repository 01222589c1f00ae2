#include <cstdio>

__global__ void rotate() {
    __shared__ int ring[32];
    int lane = threadIdx.x;
    int v = lane;

    for (int round = 0; round < 2; round++) {
        ring[lane] = v;
        __syncwarp();  // A
        v = ring[(lane + 1) % 32];
        __syncwarp();  // B
    }
    if (lane == 31) printf("lane 31 holds %d\n", v);
}

int main() {
    rotate<<<1, 32>>>();
    cudaDeviceSynchronize();
}
