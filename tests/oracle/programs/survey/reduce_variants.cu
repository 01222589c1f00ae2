// Three versions of an integer reduction, picked from a table of kernels.
#include "common/common.h"
#include <cuda_runtime.h>
#include <stdio.h>

int recursiveSum(int *data, int const size)
{
    if (size == 1) return data[0];
    int const stride = size / 2;
    for (int i = 0; i < stride; i++) data[i] += data[i + stride];
    return recursiveSum(data, stride);
}

__global__ void sumNeighbours(int *g_in, int *g_out, unsigned int n)
{
    unsigned int tid = threadIdx.x;
    int *mine = g_in + blockIdx.x * blockDim.x;
    if (blockIdx.x * blockDim.x + tid >= n) return;

    for (int stride = 1; stride < blockDim.x; stride *= 2)
    {
        if ((tid % (2 * stride)) == 0) mine[tid] += mine[tid + stride];
        __syncthreads();
    }
    if (tid == 0) g_out[blockIdx.x] = mine[0];
}

__global__ void sumInterleaved(int *g_in, int *g_out, unsigned int n)
{
    unsigned int tid = threadIdx.x;
    int *mine = g_in + blockIdx.x * blockDim.x;

    for (int stride = blockDim.x / 2; stride > 0; stride >>= 1)
    {
        if (tid < stride) mine[tid] += mine[tid + stride];
        __syncthreads();
    }
    if (tid == 0) g_out[blockIdx.x] = mine[0];
}

template <unsigned int iBlockSize>
__global__ void sumUnrolled(int *g_in, int *g_out, unsigned int n)
{
    unsigned int tid = threadIdx.x;
    unsigned int idx = blockIdx.x * blockDim.x * 2 + threadIdx.x;
    int *mine = g_in + blockIdx.x * blockDim.x * 2;

    if (idx + blockDim.x < n) g_in[idx] += g_in[idx + blockDim.x];
    __syncthreads();
    if (iBlockSize >= 512 && tid < 256) mine[tid] += mine[tid + 256];
    __syncthreads();
    if (iBlockSize >= 256 && tid < 128) mine[tid] += mine[tid + 128];
    __syncthreads();
    if (iBlockSize >= 128 && tid < 64) mine[tid] += mine[tid + 64];
    __syncthreads();

    if (tid < 32)
    {
        volatile int *vmem = mine;
        vmem[tid] += vmem[tid + 32];
        vmem[tid] += vmem[tid + 16];
        vmem[tid] += vmem[tid +  8];
        vmem[tid] += vmem[tid +  4];
        vmem[tid] += vmem[tid +  2];
        vmem[tid] += vmem[tid +  1];
    }
    if (tid == 0) g_out[blockIdx.x] = mine[0];
}

int main(int argc, char **argv)
{
    int dev = 0;
    cudaDeviceProp deviceProp;
    CHECK(cudaGetDeviceProperties(&deviceProp, dev));
    fprintf(stderr, "%s on device %d: %s\n", argv[0], dev, deviceProp.name);
    CHECK(cudaSetDevice(dev));

    int size = 1 << 15;
    int blocksize = 256;
    if (argc > 1) blocksize = atoi(argv[1]);
    dim3 block (blocksize, 1);
    dim3 grid  ((size + block.x - 1) / block.x, 1);
    printf("array size %d, grid %d block %d\n", size, grid.x, block.x);

    size_t bytes = size * sizeof(int);
    int *h_in  = (int *) malloc(bytes);
    int *h_out = (int *) malloc(grid.x * sizeof(int));
    int *tmp   = (int *) malloc(bytes);
    for (int i = 0; i < size; i++) h_in[i] = (int)( rand() & 0xFF );
    memcpy (tmp, h_in, bytes);

    int *d_in = NULL, *d_out = NULL;
    CHECK(cudaMalloc((void **) &d_in, bytes));
    CHECK(cudaMalloc((void **) &d_out, grid.x * sizeof(int)));

    double iStart = wallSeconds();
    int cpu_sum = recursiveSum (tmp, size);
    fprintf(stderr, "cpu %f sec\n", wallSeconds() - iStart);
    printf("cpu sum: %d\n", cpu_sum);

    struct { const char *name; void (*kernel)(int *, int *, unsigned int); int fold; } versions[] = {
        { "neighbours",  sumNeighbours,     1 },
        { "interleaved", &sumInterleaved,   1 },
        { "unrolled",    sumUnrolled<256>,  2 },
    };

    bool bResult = true;
    for (int v = 0; v < sizeof versions / sizeof *versions; v++)
    {
        int blocks = grid.x / versions[v].fold, gpu_sum = 0;
        CHECK(cudaMemcpy(d_in, h_in, bytes, cudaMemcpyHostToDevice));
        iStart = wallSeconds();
        versions[v].kernel<<<blocks, block>>>(d_in, d_out, size);
        CHECK(cudaDeviceSynchronize());
        fprintf(stderr, "%s %f sec\n", versions[v].name, wallSeconds() - iStart);
        CHECK(cudaMemcpy(h_out, d_out, blocks * sizeof(int), cudaMemcpyDeviceToHost));
        for (int i = 0; i < blocks; i++) gpu_sum += h_out[i];
        printf("gpu %-12s sum: %d <<<grid %d block %d>>>\n", versions[v].name, gpu_sum, blocks, block.x);
        bResult &= (gpu_sum == cpu_sum);
    }

    free(h_in);
    free(h_out);
    CHECK(cudaFree(d_in));
    CHECK(cudaFree(d_out));
    CHECK(cudaDeviceReset());
    if(!bResult) printf("Test failed!\n");
    return EXIT_SUCCESS;
}
