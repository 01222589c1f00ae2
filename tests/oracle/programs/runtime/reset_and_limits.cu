// cudaDeviceReset frees memory and restores variables; limits, cache settings and function attributes (API errors on purpose).
#include <cstdio>

__device__ int counter = 7;

__global__ void bump() { printf("counter %d\n", ++counter); }

__global__ void __launch_bounds__(128) bounded(int *out) {
    __shared__ int tile[100];
    tile[threadIdx.x % 100] = 1;
    __syncthreads();
    *out = tile[blockIdx.x];
}

__global__ void mixed(char c, double d, short s, int *out) { *out = c + (int)d + s; }

#define SHOW(call) printf("%s: %s\n", #call, cudaGetErrorName(call))

int main() {
    int *d, blocks, size, h = 0;
    cudaMalloc(&d, 4);
    bump<<<1, 1>>>();
    bump<<<1, 1>>>();
    cudaDeviceSynchronize();
    bump<<<1, 2000>>>();
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
    SHOW(cudaFree(d));
    bump<<<1, 1>>>();
    cudaDeviceSynchronize();
    cudaGetLastError();

    cudaMalloc(&d, 4);
    bounded<<<1, 129>>>(d);
    SHOW(cudaGetLastError());
    bounded<<<1, 1, 48 * 1024 - 399>>>(d);
    SHOW(cudaGetLastError());
    cudaFuncAttributes is;
    cudaFuncGetAttributes(&is, bounded);
    printf("threads %d shared %zu dynamic %d local %zu ptx %d binary %d carveout %d\n", is.maxThreadsPerBlock, is.sharedSizeBytes,
           is.maxDynamicSharedSizeBytes, is.localSizeBytes, is.ptxVersion, is.binaryVersion, is.preferredShmemCarveout);
    SHOW(cudaFuncSetAttribute(bounded, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
    SHOW(cudaFuncSetAttribute(mixed, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
    mixed<<<1, 1, 101>>>(1, 2, 3, d);
    SHOW(cudaGetLastError());
    SHOW(cudaFuncSetAttribute(mixed, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    SHOW(cudaFuncSetCacheConfig(mixed, cudaFuncCachePreferL1));
    cudaOccupancyMaxPotentialBlockSize(&blocks, &size, bump);
    printf("best launch %d x %d", blocks, size);
    cudaOccupancyMaxPotentialBlockSize(&blocks, &size, bounded);
    printf(", bounded %d x %d", blocks, size);
    cudaOccupancyMaxPotentialBlockSize(&blocks, &size, bump, 0, 200);
    printf(", at most 200: %d x %d", blocks, size);
    cudaOccupancyMaxPotentialBlockSize(&blocks, &size, bump, 40000, 300);
    printf(", with shared memory %d x %d\n", blocks, size);
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bump, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bump, 2048, 0));
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&size, bounded, 256, 0);
    printf("blocks of 2048: %d, past the launch bounds: %d\n", blocks, size);

    char c = 1;
    double wide = 20.5;
    short s = 300;
    void *args[] = {&c, &wide, &s, &d};
    SHOW(cudaLaunchKernel((void *)mixed, dim3(1), dim3(1), args, 0, 0));
    cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost);
    printf("sum %d\n", h);
    SHOW(cudaLaunchKernel((void *)&h, dim3(1), dim3(1), args, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void *)mixed, dim3(265), dim3(1024), args, 0, 0));

    size_t limit;
    SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20));
    cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize);
    printf("heap %zu", limit);
    cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount);
    printf(", pending launches %zu\n", limit);
    cudaFuncCache cache;
    cudaDeviceSetCacheConfig(cudaFuncCachePreferShared);
    cudaDeviceGetCacheConfig(&cache);
    printf("cache %d\n", cache);
    cudaDeviceProp prop;
    SHOW(cudaGetDeviceProperties(&prop, 1));
    SHOW(cudaDeviceGetAttribute(&h, (cudaDeviceAttr)9999, 0));
    SHOW(cudaSetDeviceFlags(cudaDeviceMapHost));
    SHOW(cudaDeviceCanAccessPeer(&h, 0, 0));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    printf("%s: %s\n", cudaGetErrorName((cudaError_t)12345), cudaGetErrorString((cudaError_t)12345));
    cudaFree(d);
}
