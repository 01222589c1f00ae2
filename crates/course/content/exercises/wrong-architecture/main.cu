#include <cstdio>

__global__ void answer(int *out) { *out = 42; }

int main() {
    int *out;
    cudaMallocManaged(&out, sizeof(int));
    *out = 0;

    answer<<<1, 1>>>(out);
    printf("launch: %s\n", cudaGetErrorString(cudaGetLastError()));
    cudaDeviceSynchronize();

    printf("value: %d\n", *out);
    cudaFree(out);
}
