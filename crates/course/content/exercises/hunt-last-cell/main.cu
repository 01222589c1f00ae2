#include <cstdio>

const int N = 100;

__global__ void twice(int *data, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) data[i] *= 2;
}

int main() {
    int *data;
    cudaMallocManaged(&data, N * sizeof(int));
    for (int i = 0; i < N; i++) data[i] = i;

    twice<<<2, 64>>>(data, N);
    cudaDeviceSynchronize();

    printf("last: %d\n", data[N - 1]);
    cudaFree(data);
}
