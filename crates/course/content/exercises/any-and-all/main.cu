#include <cstdio>

const unsigned FULL = 0xffffffff;

__global__ void vote(int *any, int *all) {
    int t = threadIdx.x;
    unsigned even = __ballot_sync(FULL, t % 2 == 0);
    unsigned odd = __ballot_sync(FULL, t % 2 == 1);
    int some = __any_sync(FULL, t < 40);
    int every = __all_sync(FULL, t < 40);

    if (t == 0) printf("union: 0x%08x, intersection: 0x%08x\n", even | odd, even & odd);
    if (t % 32 == 0) {
        any[t / 32] = some != 0;
        all[t / 32] = every != 0;
    }
}

int main() {
    int *any, *all;
    cudaMallocManaged(&any, 2 * sizeof(int));
    cudaMallocManaged(&all, 2 * sizeof(int));
    vote<<<1, 64>>>(any, all);
    cudaDeviceSynchronize();
    for (int w = 0; w < 2; w++) printf("warp %d: any %d, all %d\n", w, any[w], all[w]);
    cudaFree(any);
    cudaFree(all);
}
