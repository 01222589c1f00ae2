// Copies and kernels spread over streams, with events between them and a callback at the end of each.
#include "common/common.h"
#include <stdio.h>
#include <cuda_runtime.h>
#include <stdlib.h>

#define NSTREAM 4
#define BDIM 128

static int finished[NSTREAM];

void CUDART_CB onStreamDone(cudaStream_t stream, cudaError_t status, void *data)
{
    finished[*((int *)data)] = status == cudaSuccess ? 1 : -1;
}

void initialData(float *ip, int size)
{
    int i;
    for(i = 0; i < size; i++)
    {
        ip[i] = (float)(rand() & 0xFF) / 8.0f;
    }
}

__global__ void addRepeatedly(float *A, float *B, float *C, const int N)
{
    int idx = blockIdx.x * blockDim.x + threadIdx.x;
    if (idx < N)
    {
        for (int i = 0; i < 4; ++i) C[idx] = A[idx] + B[idx];
    }
}

__global__ void totalOf(const float *C, double *total, int N)
{
    double sum = 0.0;
    for (int i = threadIdx.x; i < N; i += blockDim.x) sum = sum + C[i];
    atomicAdd(total, sum);
}

int main(int argc, char **argv)
{
    const char *iname = "CUDA_DEVICE_MAX_CONNECTIONS";
    setenv (iname, "8", 1);
    char *ivalue = getenv (iname);
    printf ("> %s = %s\n", iname, ivalue);

    cudaDeviceProp deviceProp;
    CHECK(cudaGetDeviceProperties(&deviceProp, 0));
    if (deviceProp.major < 3 || (deviceProp.major == 3 && deviceProp.minor < 5) || deviceProp.concurrentKernels == 0)
    {
        printf("> kernels will be serialized\n");
    }
    printf("> Compute Capability %d.%d with %d multi-processors\n", deviceProp.major, deviceProp.minor,
           deviceProp.multiProcessorCount);

    int nElem = 1 << 14;
    size_t nBytes = nElem * sizeof(float);
    float *h_A, *h_B, *gpuRef, *d_A, *d_B, *d_C;
    double *d_total, total = 0, expected = 0;
    CHECK(cudaHostAlloc((void**)&h_A, nBytes, cudaHostAllocDefault));
    CHECK(cudaMallocHost((void**)&h_B, nBytes));
    CHECK(cudaMallocHost(&gpuRef, nBytes));
    initialData(h_A, nElem);
    initialData(h_B, nElem);
    CHECK(cudaMalloc((float**)&d_A, nBytes));
    CHECK(cudaMalloc((float**)&d_B, nBytes));
    CHECK(cudaMalloc((float**)&d_C, nBytes));
    CHECK(cudaMalloc(&d_total, sizeof total));

    int n_streams = NSTREAM, ids[n_streams], lowest, highest;
    cudaStream_t *streams = (cudaStream_t *) malloc(n_streams * sizeof(cudaStream_t)), last;
    cudaEvent_t done[NSTREAM], start, stop;
    CHECK(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
    CHECK(cudaStreamCreateWithPriority(&last, cudaStreamNonBlocking, highest));
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start, 0));
    CHECK(cudaMemsetAsync(d_total, 0, sizeof total, last));

    int iElem = nElem / NSTREAM;
    size_t iBytes = iElem * sizeof(float);
    for (int i = 0; i < n_streams; ++i)
    {
        int ioffset = i * iElem;
        ids[i] = i;
        CHECK(cudaStreamCreate(&(streams[i])));
        CHECK(cudaEventCreateWithFlags(&done[i], cudaEventDisableTiming));
        CHECK(cudaMemcpyAsync(&d_A[ioffset], &h_A[ioffset], iBytes, cudaMemcpyHostToDevice, streams[i]));
        CHECK(cudaMemcpyAsync(&d_B[ioffset], &h_B[ioffset], iBytes, cudaMemcpyHostToDevice, streams[i]));
        addRepeatedly<<<(iElem + BDIM - 1) / BDIM, BDIM, 0, streams[i]>>>(&d_A[ioffset], &d_B[ioffset], &d_C[ioffset], iElem);
        CHECK(cudaEventRecord(done[i], streams[i]));
        CHECK(cudaStreamWaitEvent(last, done[i], 0));
        CHECK(cudaMemcpyAsync(&gpuRef[ioffset], &d_C[ioffset], iBytes, cudaMemcpyDeviceToHost, streams[i]));
        CHECK(cudaStreamAddCallback(streams[i], onStreamDone, (void *)(ids + i), 0));
    }
    totalOf<<<1, 64, 0, last>>>(d_C, d_total, nElem);
    CHECK(cudaEventRecord(stop, 0));

    unsigned long int counter = 0;
    while (cudaEventQuery(stop) == cudaErrorNotReady) counter++;
    float elapsed;
    CHECK(cudaEventElapsedTime(&elapsed, start, stop));
    fprintf(stderr, "%f ms, %lu polls\n", elapsed, counter);
    CHECK(cudaStreamSynchronize(last));
    CHECK(cudaMemcpy(&total, d_total, sizeof(double), cudaMemcpyDeviceToHost));

    int wrong = 0;
    for (int i = 0; i < nElem; i++)
    {
        wrong += gpuRef[i] != h_A[i] + h_B[i];
        expected += h_A[i] + h_B[i];
    }
    for (int i = 0; i < n_streams; i++)
    {
        printf("stream %d: callback %d, query %s\n", i, finished[i], cudaGetErrorName(cudaStreamQuery(streams[i])));
        CHECK(cudaStreamDestroy(streams[i]));
    }
    printf("%d wrong, total %.3f, expected %.3f\n", wrong, total, expected);
    CHECK(cudaDeviceReset());
    return(0);
}
