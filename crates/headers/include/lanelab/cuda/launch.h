// Launching a kernel by address, its attributes, and its occupancy.
#pragma once

#define cudaOccupancyDefault 0

enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout
};
enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1,
    cudaSharedmemCarveoutMaxShared = 100
};

// The machine fills the fields in this order.
struct cudaFuncAttributes {
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
    int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes,
        preferredShmemCarveout;
};

// A kernel deduces as a pointer to a function or, after a cast, to `void`.
template <class F>
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *result, F *kernel) __BUILTIN("host.cuda.func_get_attributes");
template <class F>
cudaError_t cudaFuncSetAttribute(F *kernel, cudaFuncAttribute attribute, int value)
    __BUILTIN("host.cuda.func_set_attribute");
template <class F> cudaError_t cudaFuncSetCacheConfig(F *, cudaFuncCache) { return cudaSuccess; }
template <class F> cudaError_t cudaFuncSetSharedMemConfig(F *, cudaSharedMemConfig) { return cudaSuccess; }

cudaError_t __lanelab_launch(const void *kernel, const dim3 *grid, const dim3 *block, void **args, size_t shared_bytes,
                             cudaStream_t stream, bool cooperative) __BUILTIN("host.cuda.launch_kernel");

template <class F>
cudaError_t cudaLaunchKernel(F *kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes = 0,
                             cudaStream_t stream = 0) {
    return __lanelab_launch((const void *)kernel, &grid, &block, args, shared_bytes, stream, false);
}

template <class F>
cudaError_t cudaLaunchCooperativeKernel(F *kernel, dim3 grid, dim3 block, void **args, size_t shared_bytes = 0,
                                        cudaStream_t stream = 0) {
    return __lanelab_launch((const void *)kernel, &grid, &block, args, shared_bytes, stream, true);
}

template <class F>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, F *kernel, int threads, size_t shared_bytes)
    __BUILTIN("host.cuda.occupancy");
template <class F>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, F *kernel, int threads,
                                                                   size_t shared_bytes, unsigned flags)
    __BUILTIN("host.cuda.occupancy");

// The largest block of those that keep the most threads resident, trying the limit and then whole warps.
template <class SharedBytes, class F>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, F *kernel, SharedBytes shared_bytes,
                                                           int limit = 0) {
    cudaFuncAttributes kernel_is;
    int sms, blocks;
    if (cudaError_t error = cudaFuncGetAttributes(&kernel_is, kernel)) return error;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    if (limit == 0 || limit > kernel_is.maxThreadsPerBlock) limit = kernel_is.maxThreadsPerBlock;
    *grid = *block = 0;
    for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
        cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes(threads));
        if (blocks * sms * threads > *grid * *block) *grid = blocks * sms, *block = threads;
    }
    return cudaSuccess;
}

struct __fixed_shared_bytes {
    size_t bytes;
    size_t operator()(int) const { return bytes; }
};

template <class F>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, F *kernel, size_t shared_bytes = 0,
                                               int limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(grid, block, kernel, __fixed_shared_bytes{shared_bytes},
                                                          limit);
}
