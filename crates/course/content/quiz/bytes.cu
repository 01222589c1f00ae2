#include <cstdio>

int main() {
    const int N = ${n};
    int host[N], *device;
    for (int i = 0; i < N; i++) host[i] = -1;
    cudaMalloc(&device, N * sizeof(int));
    cudaMemset(device, 0, N * sizeof(int));

    cudaMemcpy(host, device, N, cudaMemcpyDeviceToHost);

    int copied = 0;
    for (int i = 0; i < N; i++) copied += host[i] == 0;
    printf("copied %d\n", copied);
    cudaFree(device);
}
