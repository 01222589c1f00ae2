#include <cstdio>

__global__ void branch() {
    bool condition = threadIdx.x < ${k};
    bool agree = __all_sync(0xffffffff, condition)
              || __all_sync(0xffffffff, !condition);
    if (threadIdx.x % warpSize == 0)
        printf("block %d, warp %d %s\n", blockIdx.x, threadIdx.x / warpSize,
               agree ? "agrees" : "splits");
}

int main() {
    branch<<<${b}, ${n}>>>();
    cudaDeviceSynchronize();
}
