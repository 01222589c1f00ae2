#include <cstdio>

const int N = 100;

__global__ void twice(int *data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) data[i] *= 2;
}

int main() {
    int host[N];
    for (int i = 0; i < N; i++) host[i] = i;

    int *device;
    cudaMalloc(&device, N * sizeof(int));
    cudaMemcpy(device, host, N * sizeof(int), cudaMemcpyHostToDevice);
    twice<<<2, 64>>>(device, N);
    cudaMemcpy(host, device, N * sizeof(int), cudaMemcpyDeviceToHost);

    printf("second: %d\nlast: %d\n", host[1], host[N - 1]);
    cudaFree(device);
}
