// Lines come out in the simulator's order, through branches, loops, calls and barriers.
#include <cstdio>

__device__ void report(const char *what, int lane) {
    for (int k = 3; k >= 0; k--)
        if (k == lane % 4) printf("%s %d\n", what, lane);
}

__global__ void talk(long long big, double fraction) {
    int lane = threadIdx.x % 32;
    if (lane < 3) printf("block %d thread %d: %lld %.3f %c\n", blockIdx.x, threadIdx.x, big + lane, fraction * lane, 'a' + lane);
    for (int round = 0; round < 2; round++) {
        if (lane < 6 && lane % 2 == round) report(round ? "odd" : "even", lane);
        if (lane == 1 - round) printf("round %d ends %d\n", round, -1);
    }
    __syncthreads();
    if (lane == 0) printf("after the barrier\n");
}

int main() {
    talk<<<2, 40>>>(-5000000000LL, 0.1);
    return cudaDeviceSynchronize();
}
