// An array of structures against a structure of arrays, with zero-copy memory for the result.
#include "common/common.h"
#include <cuda_runtime.h>
#include <stdio.h>

#define LEN 1<<13

struct innerStruct
{
    float x;
    float y;
};

typedef struct
{
    float x[LEN];
    float y[LEN];
} InnerArray;

void initialStructs(innerStruct *ip, int size)
{
    for (int i = 0; i < size; i++)
    {
        ip[i].x = (float)(rand() & 0xFF) / 100.0f;
        ip[i].y = (float)(rand() & 0xFF) / 100.0f;
    }
    return;
}

void shiftOnHost(innerStruct *A, innerStruct *C, const int n)
{
    for (int idx = 0; idx < n; idx++)
    {
        C[idx].x = A[idx].x + 10.f;
        C[idx].y = A[idx].y + 20.f;
    }
}

void checkPair(const char *what, int i, float host, float gpu, bool *match)
{
    double epsilon = 1.0E-8;
    if (*match && abs(host - gpu) > epsilon)
    {
        *match = 0;
        printf("%s differs at element %d: host %f gpu %f\n", what, i, host, gpu);
    }
}

__global__ void shiftStructs(innerStruct *data, innerStruct *result, const int n)
{
    unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
    {
        innerStruct tmp = data[i];
        tmp.x += 10.f;
        tmp.y += 20.f;
        result[i] = tmp;
    }
}

__global__ void shiftArrays(InnerArray *data, InnerArray *result, const int n)
{
    unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
    {
        result->x[i] = data->x[i] + 10.f;
        result->y[i] = data->y[i] + 20.f;
    }
}

int main(int argc, char **argv)
{
    cudaDeviceProp deviceProp;
    CHECK(cudaGetDeviceProperties(&deviceProp, 0));
    if (!deviceProp.canMapHostMemory)
    {
        printf("Device cannot map host memory\n");
        CHECK(cudaDeviceReset());
        exit(EXIT_SUCCESS);
    }
    CHECK(cudaSetDeviceFlags(cudaDeviceMapHost));

    int nElem = LEN;
    size_t nBytes = nElem * sizeof(innerStruct);
    printf("%d elements, %3.0f KB; sizeof(InnerArray) = %lu\n", nElem, (float)nBytes / 1024.0f, sizeof(InnerArray));

    srand(2024);
    innerStruct *h_A = (innerStruct *)malloc(nBytes), *hostRef = (innerStruct *)malloc(nBytes);
    innerStruct *gpuRef = (innerStruct *)calloc(nElem, sizeof(innerStruct));
    initialStructs(h_A, nElem);
    shiftOnHost(h_A, hostRef, nElem);

    InnerArray *h_in, *h_out, *d_in, *d_out;
    CHECK(cudaHostAlloc((void **)&h_in, sizeof(InnerArray), cudaHostAllocMapped | cudaHostAllocWriteCombined));
    CHECK(cudaHostAlloc((void **)&h_out, sizeof(InnerArray), cudaHostAllocMapped));
    CHECK(cudaHostGetDevicePointer((void **)&d_in, (void *)h_in, 0));
    CHECK(cudaHostGetDevicePointer((void **)&d_out, (void *)h_out, 0));
    for (int i = 0; i < nElem; i++) h_in->x[i] = h_A[i].x, h_in->y[i] = h_A[i].y;

    innerStruct *d_A, *d_C;
    CHECK(cudaMalloc((innerStruct**)&d_A, nBytes));
    CHECK(cudaMalloc((innerStruct**)&d_C, nBytes));
    CHECK(cudaMemcpy(d_A, h_A, nBytes, cudaMemcpyHostToDevice));

    dim3 block (argc > 1 ? atoi(argv[1]) : 128, 1);
    dim3 grid  ((nElem + block.x - 1) / block.x, 1);
    double iStart = wallSeconds();
    shiftStructs<<<grid, block>>>(d_A, d_C, nElem);
    shiftArrays<<<grid, block>>>(d_in, d_out, nElem);
    CHECK(cudaDeviceSynchronize());
    fprintf(stderr, "elapsed %f sec\n", wallSeconds() - iStart);
    CHECK(cudaMemcpy(gpuRef, d_C, nBytes, cudaMemcpyDeviceToHost));
    CHECK(cudaGetLastError());

    bool match = 1;
    for (int i = 0; i < nElem; i++)
    {
        checkPair("AoS x", i, hostRef[i].x, gpuRef[i].x, &match);
        checkPair("SoA y", i, hostRef[i].y, h_out->y[i], &match);
    }
    for (int i = 0; i < 4; i++) printf("%d: (%5.2f, %5.2f) -> (%5.2f, %5.2f)\n", i, h_A[i].x, h_A[i].y, h_out->x[i], gpuRef[i].y);
    printf(match ? "Arrays match.\n\n" : "Arrays do not match.\n\n");

    CHECK(cudaFree(d_A));
    CHECK(cudaFree(d_C));
    CHECK(cudaFreeHost(h_in));
    CHECK(cudaFreeHost(h_out));
    free(h_A); free(hostRef); free(gpuRef);
    CHECK(cudaDeviceReset());
    return EXIT_SUCCESS;
}
