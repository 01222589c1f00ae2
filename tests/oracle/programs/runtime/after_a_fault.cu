// Which calls still work after a kernel has faulted (faults on purpose).
#include <cstdio>

__global__ void misaligned(char *bytes) {
    printf("printed before the fault\n");
    *(int *)(bytes + 1) = 1;
}

static void CUDART_CB never(void *) { printf("host function ran\n"); }

#define SHOW(call) printf("%-64s %s\n", #call, cudaGetErrorName(call))

int main() {
    char *bytes, *pinned;
    int value;
    size_t available, total;
    float ms;
    cudaDeviceProp prop;
    cudaEvent_t start, stop;
    cudaStream_t stream;
    cudaMalloc(&bytes, 64);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventRecord(start);
    misaligned<<<1, 1>>>(bytes);
    SHOW(cudaGetLastError());
    cudaEventRecord(stop);
    SHOW(cudaEventSynchronize(stop));
    SHOW(cudaPeekAtLastError());
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaEventQuery(start));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaStreamCreate(&stream));
    SHOW(cudaLaunchHostFunc(0, never, nullptr));
    SHOW(cudaMallocHost(&pinned, 4));
    SHOW(cudaMemset(bytes, 0, 4));
    SHOW(cudaMemGetInfo(&available, &total));
    SHOW(cudaGetDeviceCount(&value));
    SHOW(cudaGetDevice(&value));
    SHOW(cudaSetDevice(0));
    SHOW(cudaGetDeviceProperties(&prop, 0));
    SHOW(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
    SHOW(cudaRuntimeGetVersion(&value));
    SHOW(cudaEventDestroy(stop));
    SHOW(cudaFree(nullptr));
    SHOW(cudaDeviceReset());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&bytes, 64));
    SHOW(cudaDeviceSynchronize());
}
