#include <cstdio>

int main() {
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);

    printf("%s\n", p.name);
    printf("compute capability: %d.%d\n", p.major, p.minor);
    printf("SMs:                %d\n", p.multiProcessorCount);
    printf("warp size:          %d\n", p.warpSize);
    printf("threads per block:  %d\n", p.maxThreadsPerBlock);
    printf("threads per SM:     %d\n", p.maxThreadsPerMultiProcessor);
    printf("registers per SM:   %d\n", p.regsPerMultiprocessor);
    printf("shared per block:   %zu bytes\n", p.sharedMemPerBlock);
    printf("memory bus:         %d bits\n", p.memoryBusWidth);

    int warps = p.maxThreadsPerMultiProcessor / p.warpSize;
    int threads = p.maxThreadsPerMultiProcessor * p.multiProcessorCount;
    printf("\nwarps per SM:       %d\n", warps);
    printf("threads at once:    %d\n", threads);
}
