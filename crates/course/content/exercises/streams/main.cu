#include <cstdio>

__global__ void add(int *x, int n) { *x += n; }
__global__ void times(int *x, int n) { *x *= n; }

int main() {
    int *x, result = 1;
    cudaMalloc(&x, sizeof(int));
    cudaMemcpy(x, &result, sizeof(int), cudaMemcpyHostToDevice);
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaEvent_t added;
    cudaEventCreate(&added);

    add<<<1, 1, 0, a>>>(x, 3);
    cudaEventRecord(added, a);
    cudaStreamWaitEvent(b, added);
    times<<<1, 1, 0, b>>>(x, 10);
    add<<<1, 1>>>(x, 2);

    cudaMemcpy(&result, x, sizeof(int), cudaMemcpyDeviceToHost);
    printf("result: %d\n", result);
    cudaEventDestroy(added);
    cudaStreamDestroy(a);
    cudaStreamDestroy(b);
    cudaFree(x);
}
