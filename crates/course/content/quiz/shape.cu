#include <cstdio>

__global__ void nothing() {}

int main() {
    nothing<<<1, dim3(${x}, ${y}, ${z})>>>();
    printf("launch: %s\n", cudaGetErrorString(cudaGetLastError()));
    cudaDeviceSynchronize();
}
