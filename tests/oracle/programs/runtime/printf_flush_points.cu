// The runtime calls that make a finished kernel's printf appear; the end of main is not one of them.
#include <cstdio>
#include <unistd.h>

__global__ void speak(int step) { printf("  kernel %d\n", step); }

static int step = 0;

// The pause lets the kernel finish, so only the call decides where its line goes.
#define TRY(call)                   \
    speak<<<1, 1>>>(++step);        \
    usleep(20000);                  \
    call;                           \
    printf("after %s\n", #call);    \
    cudaDeviceSynchronize()

int main() {
    int h = 0, *d, *more, *pinned;
    cudaStream_t other;
    cudaEvent_t event;
    cudaMalloc(&d, 4);
    cudaMalloc(&more, 4);
    cudaMallocHost(&pinned, 4);
    cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    cudaEventCreate(&event);

    TRY(cudaMemcpy(&h, d, 4, cudaMemcpyDeviceToHost));
    TRY(cudaMemcpy(d, &h, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(d, pinned, 4, cudaMemcpyHostToDevice));
    TRY(cudaMemcpy(d + 0, d, 4, cudaMemcpyDeviceToDevice));
    TRY(cudaFree(more));
    TRY(cudaFreeHost(pinned));
    TRY((cudaEventRecord(event), cudaEventSynchronize(event)));
    TRY(cudaStreamSynchronize(0));
    TRY(cudaStreamSynchronize(other));
    TRY(cudaDeviceReset());
    speak<<<1, 1>>>(99);
}
