#include <cstdio>

const int N = 256;

__global__ void shift(const int *from, int *to) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int next = i + 1 < N ? from[i + 1] : 0;
    __syncthreads();
    to[i] = next;
}

int main() {
    int *data;
    cudaMallocManaged(&data, N * sizeof(int));
    for (int i = 0; i < N; i++) data[i] = i;

    int *result = data;
    shift<<<4, 64>>>(data, result);
    cudaDeviceSynchronize();

    int sum = 0;
    for (int i = 0; i < N; i++) sum += result[i];
    printf("sum: %d\n", sum);
    cudaFree(data);
}
