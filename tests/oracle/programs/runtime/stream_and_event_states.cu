// Queries, timing and flags of streams and events, around a slow kernel (API errors on purpose).
#include <cstdio>

__global__ void spin(long long cycles) {
    long long start = clock64();
    while (clock64() - start < cycles) __nanosleep(100000);
}

static void CUDART_CB finished(cudaStream_t, cudaError_t status, void *text) { printf("%s with %d\n", (char *)text, status); }

#define SHOW(call) printf("%-60s %s\n", #call, cudaGetErrorName(call))

int main() {
    cudaStream_t stream, urgent, unused;
    cudaEvent_t start, stop, untimed, never, bad;
    float ms = -1;
    int least, greatest, priority;
    unsigned flags;
    cudaStreamCreate(&stream);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventCreate(&never);
    cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);

    SHOW(cudaEventQuery(never));
    SHOW(cudaEventSynchronize(never));
    SHOW(cudaStreamWaitEvent(stream, never));
    cudaEventRecord(start, stream);
    spin<<<1, 1, 0, stream>>>(400000000);
    cudaEventRecord(stop, stream);
    cudaEventRecord(untimed, stream);
    SHOW(cudaEventQuery(stop));
    SHOW(cudaStreamQuery(stream));
    SHOW(cudaStreamQuery(0));
    SHOW(cudaGetLastError());
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    SHOW(cudaGetLastError());
    printf("ms is still %.0f\n", ms);
    cudaStreamAddCallback(stream, finished, (void *)"callback", 0);
    while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
    SHOW(cudaEventElapsedTime(&ms, start, stop));
    printf("between 150 and 1000 ms: %d\n", ms > 150 && ms < 1000);
    SHOW(cudaEventElapsedTime(&ms, stop, start));
    printf("negative: %d\n", ms < 0);
    SHOW(cudaEventElapsedTime(&ms, start, never));
    SHOW(cudaEventElapsedTime(&ms, start, untimed));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaEventDestroy(nullptr));
    SHOW(cudaStreamDestroy(0));
    SHOW(cudaEventCreateWithFlags(&bad, 64));
    SHOW(cudaStreamCreateWithFlags(&unused, 64));
    SHOW(cudaStreamSynchronize(cudaStreamPerThread));
    SHOW(cudaStreamSynchronize(cudaStreamLegacy));
    cudaDeviceGetStreamPriorityRange(&least, &greatest);
    cudaStreamCreateWithPriority(&urgent, cudaStreamNonBlocking, -100);
    cudaStreamGetPriority(urgent, &priority);
    cudaStreamGetFlags(urgent, &flags);
    printf("priorities %d to %d; asked for -100, got %d with flags %u\n", least, greatest, priority, flags);
    cudaStreamDestroy(urgent);
    cudaStreamDestroy(stream);
}
