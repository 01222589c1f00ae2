#include <cstdio>

__global__ void twice(int *value) { *value *= 2; }

int main() {
    int host = 5;
    int *device;
    cudaMalloc(&device, sizeof(int));
    cudaMemcpy(device, &host, sizeof(int), cudaMemcpyHostToDevice);

    host = 7;
    twice<<<1, 1>>>(device);
    cudaDeviceSynchronize();
    printf("after the kernel: %d\n", host);

    twice<<<1, 1>>>(device);
    cudaMemcpy(&host, device, sizeof(int), cudaMemcpyDeviceToHost);
    printf("after the copy: %d\n", host);
    cudaFree(device);
}
