// The host spins on mapped memory until a kernel sets it; a copy from pageable memory takes its bytes at the call.
#include <cstdio>

__global__ void raise_flag(const int *value, volatile int *flag) { *flag = *value; }

int main() {
    int *flag, *d, value = 41;
    cudaHostAlloc(&flag, sizeof(int), cudaHostAllocMapped);
    cudaMalloc(&d, sizeof(int));
    *flag = 0;
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMemcpyAsync(d, &value, sizeof value, cudaMemcpyHostToDevice, stream);
    value = -1;
    raise_flag<<<1, 1, 0, stream>>>(d, flag);
    while (*(volatile int *)flag == 0) {}
    printf("flag %d\n", *flag);
    cudaMemcpyAsync(&value, d, sizeof value, cudaMemcpyDeviceToHost, stream);
    printf("a copy to pageable memory waits: %d\n", value);
    cudaStreamSynchronize(stream);
    cudaStreamDestroy(stream);
    cudaFreeHost(flag);
    cudaFree(d);
}
