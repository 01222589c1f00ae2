#include <cstdio>

__global__ void count(int n) {
    int i = threadIdx.x;
    unsigned everyone = __ballot_sync(0xffffffff, true);
    unsigned staying = __ballot_sync(everyone, i < n);
    if (i >= n) return;

    unsigned even = __ballot_sync(staying, i % 2 == 0);
    if (i == 32) printf("everyone 0x%08x\nstaying  0x%08x\neven     0x%08x\n", everyone, staying, even);
}

int main() {
    count<<<1, 40>>>(35);
    cudaDeviceSynchronize();
}
