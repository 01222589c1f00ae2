// Exits through several levels, in plain code and around warp functions.
#include <cstdio>

__device__ int first_pair(int wanted) {
    for (int a = 1; a < 9; a++) {
        if (a == 4) continue;
        for (int b = a; b < 9; b++) {
            switch (b % 3) {
            case 0: continue;
            case 1: if (a * b > 40) break;
            default: if (a * b == wanted) return 10 * a + b;
            }
            if (a + b > wanted) goto next;
        }
    next:;
    }
    return -1;
}

__global__ void plain(int *out) { out[threadIdx.x] = first_pair(threadIdx.x); }

__device__ unsigned leave_one_by_one(int lane) {
    unsigned seen = 0;
    for (int round = 0;; round++) {
        if (round % 3 == lane % 3) continue;
        seen = seen * 31 + __activemask();
        for (int k = 0; k < 4; k++) {
            if (lane + k == round + 20) return seen + k;
            if (lane * k == round + 30) goto done;
        }
        if (round > lane % 7 + 2) break;
    }
    seen ^= __activemask();
done:
    return seen + __popc(__activemask());
}

__global__ void masked(unsigned *out) {
    if (threadIdx.x % 11 == 10) return;
    out[blockIdx.x * blockDim.x + threadIdx.x] = leave_one_by_one(threadIdx.x % 32);
}

// Each arm of a switch meets by itself.
__global__ void arms(unsigned *out) {
    unsigned mask = 0;
    switch (threadIdx.x % 4) {
    case 0: mask = __ballot_sync(0x11111111, threadIdx.x > 8); break;
    case 1: return;
    default: mask = __match_any_sync(0xcccccccc, threadIdx.x / 6);
    }
    out[threadIdx.x] = mask;
}

int main() {
    unsigned *out;
    cudaMalloc(&out, 256 * sizeof(unsigned));
    plain<<<1, 64>>>((int *)out);
    masked<<<2, 40>>>(out);
    arms<<<1, 32>>>(out);
    return cudaDeviceSynchronize();
}
