// A launch is complete only when its descendants are, and tail launches follow one another (needs -rdc=true).
#include <cstdio>

__global__ void append(int *number, int digit, int depth) {
    *number = *number * 10 + digit;
    if (depth > 0) append<<<1, 1>>>(number, digit + 1, depth - 1);
}

__global__ void show(const int *number) { printf("tail sees %d\n", *number); }

__global__ void parent(int *number) {
    show<<<1, 1, 0, cudaStreamTailLaunch>>>(number);
    append<<<1, 1, 0, cudaStreamTailLaunch>>>(number, 7, 1);
    show<<<1, 1, 0, cudaStreamTailLaunch>>>(number);
    append<<<1, 1>>>(number, 1, 2);
    append<<<1, 1>>>(number, 5, 0);
}

int main() {
    int *number;
    cudaMallocManaged(&number, sizeof(int));
    *number = 0;
    parent<<<1, 1>>>(number);
    append<<<1, 1>>>(number, 0, 0);
    cudaError_t waited = cudaDeviceSynchronize();
    printf("%s, number %d\n", cudaGetErrorName(waited), *number);
    cudaFree(number);
}
