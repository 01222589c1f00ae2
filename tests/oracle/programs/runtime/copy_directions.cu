// Every copy direction between every two kinds of memory, and which calls accept which kind (API errors on purpose).
#include <cstdio>
#include <cstdlib>

__device__ int on_device[4];
__constant__ int in_constant[4];
int on_host[4];

#define SHOW(call) printf("%-72s %s\n", #call, cudaGetErrorName(call))

int main() {
    const char *names[] = {"pageable", "pinned", "managed", "device"};
    int *memory[4];
    memory[0] = (int *)calloc(8, sizeof(int));
    cudaMallocHost(&memory[1], 32);
    cudaMallocManaged(&memory[2], 32);
    cudaMalloc(&memory[3], 32);
    for (int to = 0; to < 4; to++) {
        printf("to %-8s", names[to]);
        for (int from = 0; from < 4; from++) {
            printf("  from %s ", names[from]);
            for (int kind = 0; kind <= cudaMemcpyDefault; kind++)
                printf("%d", cudaMemcpy(memory[to], memory[from] + 4, 16, (cudaMemcpyKind)kind));
        }
        cudaPointerAttributes is;
        cudaError_t asked = cudaPointerGetAttributes(&is, memory[to] + 1);
        printf("\n  memset %d, attributes %d: type %d device %d pointers %d %d\n", cudaMemset(memory[to], 0, 16), asked,
               is.type, is.device, is.devicePointer == memory[to] + 1, is.hostPointer == memory[to] + 1);
    }
    int *pageable = memory[0], *pinned = memory[1], *managed = memory[2], *device = memory[3], *alias;
    size_t pitch;
    SHOW(cudaMemcpy(pinned, device, 36, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpy(pinned + 7, device, 8, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(on_host, pageable, 16));
    SHOW(cudaMemcpyToSymbol("on_device", pageable, 16));
    SHOW(cudaMemcpyToSymbol(&on_device, pageable, 16));
    SHOW(cudaMemcpyToSymbol(device, pageable, 16));
    SHOW(cudaMemcpyToSymbol(on_device, pageable, 20));
    SHOW(cudaMemcpyToSymbol(on_device[1], pageable, 4));
    SHOW(cudaMemcpyToSymbol(in_constant, pageable, 16, 0, cudaMemcpyDeviceToHost));
    SHOW(cudaMemcpyToSymbol(in_constant, device, 16, 0, cudaMemcpyDeviceToDevice));
    SHOW(cudaMemcpyToSymbol(in_constant, device, 16));
    SHOW(cudaMemcpyFromSymbol(pageable, on_device, 16, 0, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 8, pageable, 16, 16, 2, cudaMemcpyHostToDevice));
    SHOW(cudaMemcpy2D(device, 16, pageable, 8, 8, 4, cudaMemcpyHostToDevice));
    SHOW(cudaMemset2D(device, 8, 0, 16, 2));
    SHOW(cudaMemPrefetchAsync(managed, 32, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
    SHOW(cudaMemPrefetchAsync(device, 32, cudaMemLocation{cudaMemLocationTypeDevice, 0}, 0));
    SHOW(cudaHostGetDevicePointer(&alias, pinned, 0));
    SHOW(cudaHostGetDevicePointer(&alias, pageable, 0));
    SHOW(cudaHostUnregister(pageable));
    SHOW(cudaHostRegister(pageable, 32, cudaHostRegisterDefault));
    SHOW(cudaHostRegister(pageable, 32, cudaHostRegisterDefault));
    SHOW(cudaHostGetDevicePointer(&alias, pageable, 0));
    SHOW(cudaHostUnregister(pageable));
    SHOW(cudaMalloc((void **)nullptr, 4));
    SHOW(cudaMallocManaged(&alias, 0));
    SHOW(cudaMallocHost(&alias, 0));
    SHOW(cudaMallocPitch(&alias, &pitch, 0, 4));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(managed));
    SHOW(cudaFreeHost(pageable));
    SHOW(cudaFreeHost(nullptr));
    SHOW(cudaFreeHost(pinned));
    SHOW(cudaFree(managed));
    SHOW(cudaFree(device));
    free(pageable);
}
